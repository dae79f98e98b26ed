"""Pydantic's complaints, as one line for a user."""

from dataclasses import dataclass

from pydantic import ValidationError


@dataclass(frozen=True)
class Fault:
    field: str
    message: str
    is_unknown_field: bool

    def __str__(self) -> str:
        return f"{self.field}: {self.message}" if self.field else self.message

    @property
    def for_option(self) -> str:
        """With the field named as a command-line option."""
        return f"--{self.field.partition('.')[0].replace('_', '-')}: {self.message}"


def first_fault(error: ValidationError) -> Fault:
    first = error.errors()[0]
    return Fault(".".join(map(str, first["loc"])), first["msg"][:200], first["type"] == "extra_forbidden")
