"""corrections.json: what reviewers said of a case's items, and when."""

from datetime import UTC, datetime
from typing import Any, NamedTuple

from pydantic import AwareDatetime, BaseModel, ValidationError

from ..errors import InputError
from .formats import FORMAT
from .storage import Folder

CORRECTIONS = "corrections.json"
UNDATED = datetime.min.replace(tzinfo=UTC)


class Correction(NamedTuple):
    label: Any
    """None once it is withdrawn, so that an older one does not come back from another run."""
    made: datetime


class _Stored(BaseModel):
    format: int = FORMAT
    items: dict[str, Any]
    made: dict[str, AwareDatetime] = {}


def read_corrections(folder: Folder) -> dict[str, Correction]:
    if (data := folder.read(CORRECTIONS)) is None:
        return {}
    try:
        stored = _Stored.model_validate_json(data)
    except ValidationError:
        raise InputError(f"{folder.location}/{CORRECTIONS} is damaged. Repair it or delete it.") from None
    items = dict.fromkeys([*stored.items, *stored.made])
    return {item: Correction(stored.items.get(item), stored.made.get(item, UNDATED)) for item in items}


def store_corrections(folder: Folder, offered: dict[str, Correction]) -> None:
    """Of two corrections of one item, the later stands."""
    with folder.locked():
        before = read_corrections(folder)
        later = {item: new for item, new in offered.items() if item not in before or new.made > before[item].made}
        if later:
            after = before | later
            items = {item: each.label for item, each in after.items() if each.label is not None}
            stored = _Stored(items=items, made={item: each.made for item, each in after.items()})
            folder.write(CORRECTIONS, stored.model_dump_json(indent=2).encode(), sync=True)
