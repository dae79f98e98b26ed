"""Whose fault it is that a file was not read: the file's, or the machine's."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from switch_tasks import SwitchTasksError

from .contents import MachineError, UnreadableError

_OF_THE_FILE = (errno.ENOENT, errno.EACCES, errno.EPERM, errno.ELOOP, errno.ENOTDIR, errno.ENAMETOOLONG, errno.EINVAL)


@contextmanager
def blaming() -> Iterator[None]:
    """Turns whatever a parser raises into `UnreadableError` or `MachineError`."""
    try:
        yield
    except (UnreadableError, SwitchTasksError, ImportError):
        raise
    except MemoryError:
        raise MachineError("The machine ran out of memory. Run fewer cases at once.") from None
    except RecursionError:
        raise UnreadableError("its content is nested too deeply") from None
    except Exception as error:
        if not (isinstance(error, OSError) and error.errno):
            raise UnreadableError(f"it is damaged ({type(error).__name__}: {str(error)[:200]})") from None
        if error.errno in _OF_THE_FILE:
            raise UnreadableError(f"it cannot be opened ({error.strerror})") from None
        raise MachineError(f"The machine failed: {error.strerror}.") from None
