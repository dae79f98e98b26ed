"""What the model can do next for a rubric item. Each choice puts parts in the item's queue."""

from functools import cache

from switch_tasks import ChoiceType, join

from ..case import Case
from ..state import Progress
from .facts import Changes, Compare, Count, Files
from .look import Look
from .neighbours import Neighbours
from .read import Read
from .search import Search
from .showing import AT_ONCE
from .stop import STOP, Stop

_ALL = (Read(), Neighbours(), Search(), Look(), Count(), Files(), Changes(), Compare(), Stop())
__all__ = ["AT_ONCE", "STOP", "choice_types"]


@cache
def choice_types(names: tuple[str, ...]) -> ChoiceType[Case, Progress]:
    return join(*(type for type in _ALL if type.name in names))
