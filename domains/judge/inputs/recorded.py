"""A finished case's materials again, for showing them beside its verdicts."""

from switch_tasks import CaseRecord, InputError

from ..rubric import rubric_from
from .folder import read_case
from .materials import Materials
from .rows import read_row


def recorded_materials(record: CaseRecord) -> Materials:
    """Files are read as they are now: compare their hashes with the result's. The outcome has the graded rubric."""
    row, no_rubric = record.case_row(), rubric_from(["Not read"], "")
    try:
        return read_row(row.row, record.id, no_rubric) if row else read_case(record.case_folder(), no_rubric)
    except OSError as error:
        raise InputError(f"The files of the case {record.id} cannot be read: {error.strerror}.") from None
