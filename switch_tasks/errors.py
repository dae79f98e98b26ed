"""Every error that switch-tasks raises on purpose.

SwitchTasksError
├── InputError            a wrong path, file or option; the message names the mend
├── DomainError           a domain broke a rule of the loop
├── ModelError            a request failed for good, so its case fails
│   ├── TransientError    worth sending again
│   ├── TooLongError      worth sending smaller
│   ├── InvalidReplyError the answers do not fit the questions
│   └── AccessError       a bad key or spent credit, so the whole batch stops
└── Stopped               work ended early and can be resumed; no case failed
    ├── StorageError      the run folder cannot be written
    └── LeaseError        another process holds this case or run
"""

INTERRUPTED = "Interrupted."
"""Why a batch stopped, after Ctrl-C."""


class SwitchTasksError(Exception):
    pass


class InputError(SwitchTasksError):
    pass


class DomainError(SwitchTasksError):
    pass


class ModelError(SwitchTasksError):
    cost: float | None = None
    """The dollars billed for the failed call: 0 if the service refused it, None if that is unknown."""


class TransientError(ModelError):
    """`overloaded` (429, 529) slows the whole batch; `retry_after`, in seconds, pauses it."""

    def __init__(self, message: str, *, retry_after: float | None = None, overloaded: bool = False) -> None:
        super().__init__(message)
        self.retry_after = retry_after
        self.overloaded = overloaded


class TooLongError(ModelError):
    pass


class InvalidReplyError(ModelError):
    pass


class AccessError(ModelError):
    pass


class Stopped(SwitchTasksError):
    pass


class StorageError(Stopped):
    pass


class LeaseError(Stopped):
    pass


def describe(error: BaseException) -> str:
    """Our own errors explain themselves; others need their type to make sense."""
    return str(error) if isinstance(error, SwitchTasksError) else f"{type(error).__name__}: {error}"
