"""The rubric judge."""

from .domain import Judge

__all__ = ["Judge"]
