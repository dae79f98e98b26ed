"""Any ordinary file as blocks of text, pictures, and an account of what could not be read."""

from .contents import Block, Change, Gap, Picture, UnreadableError
from .document import Document
from .folders import read_folder
from .reading import read_document

__all__ = [
    "Block",
    "Change",
    "Document",
    "Gap",
    "Picture",
    "UnreadableError",
    "read_document",
    "read_folder",
]
