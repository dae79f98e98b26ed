"""Decision models behind an HTTP API."""

from .decider import ServiceDecider

__all__ = ["ServiceDecider"]
