"""List a Word file's tracked changes, which its text shows as accepted."""

from .showing import Telling


class Changes(Telling):
    name = "changes"
    text = "List the tracked changes"
