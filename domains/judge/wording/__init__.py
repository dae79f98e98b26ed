"""What a criterion's wording tells about how to settle it."""

from .demands import Ban, Demands, demands_of
from .languages import is_foreign
from .lengths import Length
from .phrases import WORK

__all__ = ["WORK", "Ban", "Demands", "Length", "demands_of", "is_foreign"]
