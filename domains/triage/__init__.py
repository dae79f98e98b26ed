"""The tutorial's domain: read a ticket's logs until the cause is clear, then pick a team."""

from .domain import Triage

__all__ = ["Triage"]
