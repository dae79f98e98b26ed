"""Chat models as decision models."""

from .decider import ChatDecider

__all__ = ["ChatDecider"]
