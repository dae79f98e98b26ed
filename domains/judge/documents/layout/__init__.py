"""From lines placed on a page to headings, paragraphs and table rows."""

from .blocks import page_blocks
from .lines import Box, Line, upright

__all__ = ["Box", "Line", "page_blocks", "upright"]
