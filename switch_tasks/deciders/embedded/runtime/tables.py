"""A vector for each token of a vocabulary. Such tables are large and little of them is used, so they stay on disk."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

STORED = np.dtype(np.float16)


def read_rows(path: Path, ids: Array, width: int) -> Array:
    """Read and not mapped, since the system maps megabytes around each row that is touched."""
    distinct, places = np.unique(ids, return_inverse=True)
    rows = np.empty((len(distinct), width), STORED)
    with path.open("rb", buffering=0) as file:
        for id, row in zip(distinct.tolist(), rows, strict=True):
            file.seek(id * row.nbytes)
            file.readinto(row.data)
    return rows.astype(np.float32)[places.reshape(ids.shape)]
