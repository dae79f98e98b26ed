"""Decision models behind an HTTP API."""

from .address import may_hold_credentials
from .decider import ServiceDecider

__all__ = ["ServiceDecider", "may_hold_credentials"]
