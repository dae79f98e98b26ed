"""List the answer's files, for items about what was handed in."""

from .showing import Telling


class Files(Telling):
    name = "files"
    text = "List the answer's files and their types"
