"""The embedded model. Importing this loads no runtime, nor numpy."""

from .decider import LocalDecider
from .hub import has_local_extra
from .models import similarities
from .statements import statements_in

__all__ = ["LocalDecider", "has_local_extra", "similarities", "statements_in"]
