"""Whose fault it is that a file was not read: the file's, or the machine's."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager

from switch_tasks import SwitchTasksError

from .contents import MachineError, UnreadableError

_OF_THE_FILE = (errno.ENOENT, errno.EACCES, errno.EPERM, errno.ELOOP, errno.ENOTDIR, errno.ENAMETOOLONG, errno.EINVAL)
# How MuPDF, libxml2 and threads say it.
_NO_MEMORY = re.compile(r"code=\d+: (m|c|re)alloc |std::bad_alloc|Memory allocation failed|can't start new thread")


def is_out_of_memory(error: Exception) -> bool:
    return isinstance(error, MemoryError) or _NO_MEMORY.match(str(error)) is not None


@contextmanager
def blaming() -> Iterator[None]:
    """Turns whatever a parser raises into `UnreadableError` or `MachineError`."""
    try:
        yield
    except UnreadableError, SwitchTasksError, ImportError:
        raise
    except RecursionError:
        raise UnreadableError("its content is nested too deeply") from None
    except Exception as error:
        if is_out_of_memory(error):
            raise MachineError("The machine ran out of memory. Run fewer cases at once.") from None
        if not (isinstance(error, OSError) and error.errno):
            raise UnreadableError(f"it is damaged ({type(error).__name__}: {str(error)[:200]})") from None
        if error.errno in _OF_THE_FILE:
            raise UnreadableError(f"it cannot be opened ({error.strerror})") from None
        raise MachineError(f"The machine failed: {error.strerror}.") from None
