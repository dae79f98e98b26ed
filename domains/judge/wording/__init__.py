"""What a criterion's wording tells about how to settle it."""

from .demands import Ban, Demands, demands_of, is_ban
from .languages import is_foreign
from .lengths import Length
from .phrases import SUBJECT, WORK

__all__ = ["SUBJECT", "WORK", "Ban", "Demands", "Length", "demands_of", "is_ban", "is_foreign"]
