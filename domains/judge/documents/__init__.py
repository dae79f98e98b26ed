"""Any ordinary file as blocks of text, pictures, and an account of what could not be read."""

from .contents import Block, Change, Gap, MachineError, Picture, UnreadableError
from .document import Document
from .folders import read_folder
from .reading import is_secret, programs_for, read_document, text_document
from .spans import without_struck_out

__all__ = [
    "Block",
    "Change",
    "Document",
    "Gap",
    "MachineError",
    "Picture",
    "UnreadableError",
    "is_secret",
    "programs_for",
    "read_document",
    "read_folder",
    "text_document",
    "without_struck_out",
]
