"""The kernels that a blend adds to alignment. Each is the cosine of two feature vectors."""

import copy
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..data.alphabet import Alphabet, Encoded, Symbols
from ..progress import as_part
from .base import FeatureKernel
from .features import Features, count_words, positions
from .fisher import FisherKernel
from .hmm import HMM
from .marginalized import MarginalizedCountKernel
from .topology import ERGODIC_STATES

SHORT, LONG = (1, 2), (3, 8)  # lengths of k-mers, from and to
BATCH_SYMBOLS = 200_000  # of new sequences, whose features are held at once
_BATCH_ROWS = 1024
_MIX = np.uint64(0x9E3779B97F4A7C15)  # odd, with its bits well spread


class BlendedKernels:
    """Short k-mers, long k-mers, marginalized pairs and Fisher scores, fitted on `landmarks`."""

    def __init__(self, landmarks: list[Symbols], hmm: HMM, n_jobs: int | None = None) -> None:
        self.hmm = hmm
        kernels = (
            _Kmers(SHORT, n_jobs),
            _Kmers(LONG, n_jobs),
            _UnitPairs(2, hmm=hmm, scale=1, n_jobs=n_jobs),
            _UnitScores(hmm=hmm, scale=1, n_jobs=n_jobs),
        )
        self._kernels = []
        for part, kernel in enumerate(kernels):
            with as_part("Fitting kernels", part, len(kernels)):
                self._kernels.append(kernel.fit(landmarks))

    def tables(self, xs: list[Symbols], ys: list[Symbols], n_jobs: int | None) -> np.ndarray:
        """(kernels, len(xs), len(ys)): 1 - cosine, which is half a squared distance."""
        out = np.empty((len(self._kernels), len(xs), len(ys)), np.float32)
        batches = [slice(None)] if xs == ys else _batches(xs)
        for part, fitted in enumerate(self._kernels):
            kernel = copy.copy(fitted)
            kernel.n_jobs = n_jobs
            for done, rows in enumerate(batches):
                with as_part("Kernel matrix", part * len(batches) + done, len(out) * len(batches)):
                    np.subtract(1, kernel.matrix(xs[rows], ys), out=out[part, rows])
        return np.maximum(out, 0, out=out)


def fit_hmm(landmarks: list[Symbols], most: int, n_jobs: int | None) -> HMM:
    """The usual HMM, with fewer states where the features would be more than `most` values."""
    hmm = HMM(n_jobs=n_jobs).fit(landmarks)
    symbols = len(hmm.alphabet_)
    a_state = sum(4 * min(len(one), symbols**2) + 3 * symbols for one in landmarks)
    affordable = max(most // a_state, ERGODIC_STATES)
    if hmm.n_states_ <= affordable:
        return hmm
    return HMM(affordable, hmm.topology_, n_jobs=n_jobs).fit(landmarks)


def _batches(sequences: list[Symbols]) -> list[slice]:
    sizes = np.maximum([len(one) for one in sequences], BATCH_SYMBOLS // _BATCH_ROWS)
    cuts = np.flatnonzero(np.diff(np.cumsum(sizes) // BATCH_SYMBOLS)) + 1
    return [slice(*ends) for ends in pairwise([0, *cuts.tolist(), len(sequences)])]


def _unit(features: Features) -> Features:
    """Each sequence's vector at length 1; one without features stays 0."""
    lengths = np.sqrt(features.diagonal())
    features.values[:] /= np.where(lengths > 0, lengths, 1)[features.owners, None]
    return features


class _UnitPairs(MarginalizedCountKernel):
    def _embed(self, sequences: list[Symbols]) -> Features:
        return _unit(super()._embed(sequences))


class _UnitScores(FisherKernel):
    def _embed(self, sequences: list[Symbols]) -> Features:
        return _unit(super()._embed(sequences))


class _Kmers(FeatureKernel):
    """tf-idf: a k-mer that occurs c times, and in m of the n fitted sequences, has the value

        (1 + log c) (1 + log((1 + n) / (1 + m)))

    A mark before and after each sequence counts as a symbol, so prefixes and suffixes are k-mers.
    """

    scale = 1.0

    def __init__(self, lengths: tuple[int, int], n_jobs: int | None = None) -> None:
        self.lengths = lengths
        self.n_jobs = n_jobs

    def _learn(self, pool: list[Symbols]) -> None:
        self.alphabet_ = Alphabet.of(pool)
        self._keys, holders = np.unique(self._count(pool).keys, return_counts=True)
        self._rarities = 1 + np.log((1 + len(pool)) / (1 + np.append(holders, 0)))

    def _embed(self, sequences: list[Symbols]) -> Features:
        counts = self._count(sequences)
        at = np.searchsorted(self._keys, counts.keys)
        seen = np.append(self._keys, -1)[at] == counts.keys
        rarities = self._rarities[np.where(seen, at, -1)]
        return _unit(replace(counts, values=(1 + np.log(counts.values)) * rarities[:, None]))

    def _count(self, sequences: list[Symbols]) -> Features:
        """Keys are hashes, as long words of many symbols do not fit a number; the length leads."""
        data = _marked(self.alphabet_.encode(sequences, unknown=True), len(self.alphabet_) + 1)
        digits, where = data.codes.astype(np.uint64) + np.uint64(1), positions(data)
        hashes, parts = np.zeros_like(digits), []
        for length in range(1, self.lengths[1] + 1):
            hashes = (np.roll(hashes, 1) + digits) * _MIX
            if length >= self.lengths[0]:
                keys = (hashes >> np.uint64(5)).astype(np.int64) | length << 59
                parts.append(count_words(data, keys, where >= length - 1)[0])
        columns = zip(*((part.keys, part.owners, part.values) for part in parts), strict=True)
        return Features(len(data), *map(np.concatenate, columns))


def _marked(data: Encoded, mark: int) -> Encoded:
    """Each sequence between the codes `mark` and `mark + 1`."""
    places = np.repeat(data.offsets, 2)[1:-1]
    codes = np.insert(data.codes, places, np.tile([mark, mark + 1], len(data)))
    return Encoded(codes, data.offsets + 2 * np.arange(len(data) + 1))
