"""What kind a criterion is, by a linear probe on its words and its meaning. benchmarks/probes fits it."""

import re
import zlib
from itertools import pairwise
from typing import TYPE_CHECKING

from .models import embedder, probe
from .negations import opposite
from .statements import reported

if TYPE_CHECKING:
    from .runtime.networks import Vector

KINDS = ("says", "avoids", "throughout", "looks", "picture", "sources", "reference")
BUCKETS, STEM, OPENING = 4096, 6, 3


async def kind_odds(criterion: str) -> list[float]:
    """The logit of each of KINDS."""
    return [float(logit) for logit in await features(criterion) @ probe("kinds")]


async def features(criterion: str) -> Vector:
    import numpy as np

    stems = [word[:STEM] for word in re.findall(r"\w+", criterion.lower())]
    terms = [*stems, *(f"^{stem}" for stem in stems[:OPENING]), *map(" ".join, pairwise(stems))]
    words = np.zeros(BUCKETS)
    words[[zlib.crc32(term.encode()) % BUCKETS for term in terms]] = 1
    [meaning] = await embedder()([criterion])
    form = np.array([bool(reported(criterion)), bool(opposite(criterion)), 1]) / 2
    return np.concatenate([meaning, words / np.sqrt(words.sum() or 1), form], dtype=np.float32)
