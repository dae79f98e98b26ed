"""The rubric judge."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .domain import Judge

if TYPE_CHECKING:
    from .grader import Grade, Grader, ItemGrade, grade, grade_async, grade_many

__all__ = ["Grade", "Grader", "ItemGrade", "Judge", "grade", "grade_async", "grade_many"]


def __getattr__(name: str) -> Any:
    # Imported late, because every command imports this package.
    if name in __all__:
        return getattr(import_module(".grader", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
