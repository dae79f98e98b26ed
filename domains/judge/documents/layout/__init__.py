"""From lines placed on a page to headings, paragraphs and table rows."""

from .blocks import Pages
from .grids import Rule, Rules
from .hyphens import mend_hyphens
from .lines import Box, Line, upright
from .margins import mark_margins

__all__ = ["Box", "Line", "Pages", "Rule", "Rules", "mark_margins", "mend_hyphens", "upright"]
