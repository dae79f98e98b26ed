"""The results of a workbook's formulas, by IronCalc. Scripts write formulas without them."""

import re
import tempfile
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import ironcalc

from ...contents import MachineError

_QUOTED = re.compile(r'"[^"]*"|\'[^\']*\'')
_CALL = re.compile(r"([A-Z_][\w.]*)\(", re.IGNORECASE)
_CLOCK = re.compile(rf"({_QUOTED.pattern})|\b(?:TODAY|NOW)\(\)")
_CHANGING = {"NOW", "TODAY", "RAND", "RANDBETWEEN", "RANDARRAY", "INFO"}
_PASS_OVER_ERRORS = {
    *("IFERROR", "IFNA", "ISERR", "ISERROR", "ISNUMBER", "ISTEXT", "ERROR.TYPE", "AGGREGATE"),
    *("COUNT", "COUNTIF", "COUNTIFS", "SUMIF", "SUMIFS", "AVERAGEIF", "AVERAGEIFS", "MATCH"),
}
_NO_RESULT = ("#NAME?", "#ERROR!", "#N/IMPL", "#N/IMPL!", "#CIRC!")  # Excel itself might do better
_UNKNOWN = "=UNKNOWN()"


class Stored(NamedTuple):
    """A value as a file stores it, with the letter for its type."""

    text: str
    kind: str | None


class Results:
    def __init__(self, workbook: bytes, saved: str) -> None:
        """`saved` is when, as ISO 8601. That is today for `TODAY()`, so that the file reads the same tomorrow."""
        try:
            self._model: ironcalc.Model | None = _calculated(workbook, saved)
        except OSError as error:
            raise MachineError(f"A temporary file could not be written: {error.strerror}. Check TMPDIR.") from None
        except BaseException as error:
            if type(error).__name__ not in ("WorkbookError", "PanicException"):  # the second cannot be imported
                raise
            self._model = None

    def get(self, sheet: str, row: int, column: int) -> Stored | None:
        """None where the result is not known for sure."""
        if self._model is None or sheet not in self._sheets:
            return None
        value = self._model.get_cell_value(self._sheets[sheet], row, column)
        if isinstance(value, bool):
            return Stored(str(int(value)), "b")
        if isinstance(value, float):
            return Stored(repr(value), None)
        return None if value is None or value in _NO_RESULT else Stored(value, "str")

    @cached_property
    def _sheets(self) -> dict[str, int]:
        sheets = self._model.get_worksheets_properties() if self._model else ()
        return {sheet["name"]: index for index, sheet in enumerate(sheets)}


def _calculated(workbook: bytes, saved: str) -> ironcalc.Model:
    with tempfile.TemporaryDirectory(prefix="switch-tasks-") as folder:
        (path := Path(folder, "book.xlsx")).write_bytes(workbook)
        model = ironcalc.load_from_xlsx(str(path))
    formulas = {place: text for place in model.get_all_cells() if (text := model.get_cell_formula(*place))}
    for place, text in formulas.items():
        if (dated := _on_date(text, saved)) != text:
            formulas[place] = dated
            model.update_cell_with_formula(*place, dated)
    calls = {place: set(_CALL.findall(_QUOTED.sub("", text.upper()))) for place, text in formulas.items()}
    for place, names in calls.items():
        if names & _CHANGING or not all(map(_is_known, names)):
            model.set_user_input(*place, _UNKNOWN)
    model.evaluate()
    if any(model.get_cell_value(*place) in _NO_RESULT for place in calls):
        # Otherwise a formula such as IFERROR would turn what we do not know into a wrong figure.
        for place, names in calls.items():
            if names & _PASS_OVER_ERRORS:
                model.set_user_input(*place, _UNKNOWN)
        model.evaluate()
    return model


def _on_date(formula: str, saved: str) -> str:
    day = re.match(r"(\d{4})-(\d\d)-(\d\d)", saved)
    return _CLOCK.sub(lambda found: found[1] or f"DATE({','.join(day.groups())})", formula) if day else formula


@cache
def _is_known(function: str) -> bool:
    model = ironcalc.create("trial")
    model.set_user_input(0, 1, 1, f"={function}()")
    model.evaluate()
    return model.get_cell_value(0, 1, 1) != "#NAME?"
