"""From lines placed on a page to headings, paragraphs and table rows."""

from .blocks import page_blocks
from .lines import Box, Line, upright
from .margins import mark_margins

__all__ = ["Box", "Line", "mark_margins", "page_blocks", "upright"]
