"""The embedded model. Importing this loads no runtime, nor numpy."""

from .decider import local_decider
from .hub import has_local_extra
from .models import similarities
from .statements import statements_in

__all__ = ["has_local_extra", "local_decider", "similarities", "statements_in"]
