"""The distances within the sample that the matrix and the map show."""

from __future__ import annotations

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

if TYPE_CHECKING:
    from seqlvq import Dissimilarity, Snapshot
    from seqlvq.layout import Sample

_latest: WeakKeyDictionary[Sample, tuple[Dissimilarity, np.ndarray]] = WeakKeyDictionary()


def sample_distances(sample: Sample, snapshot: Snapshot) -> np.ndarray:
    """The distances within `sample`; worked out once for the views that share them."""
    if sample not in _latest or _latest[sample][0] is not snapshot.model.dissimilarity:
        _latest[sample] = snapshot.model.dissimilarity, snapshot.distances(sample.data)
    return _latest[sample][1]
