"""What all kernels share: the scikit-learn contract, kernel matrices and induced distances."""

import copy
from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin, clone
from sklearn.utils.validation import check_is_fitted

from ..compiled import compiled
from ..data.alphabet import Symbols, as_sequences
from ..errors import InputError
from ..progress import as_part, tracked_map
from ..threads import serial_blas
from .checks import Configured, check_matrix
from .features import Features, Representation
from .hmm import HMM

BLOCK = 128  # rows of one task; fixed, so that no sum depends on the number of threads
BATCH = 2048  # new sequences whose features are held at once
SVM_VARIANCE = 8.0


class Kernel(TransformerMixin, Configured):
    """A positive semi-definite similarity of sequences, fitted without labels."""

    n_jobs: int | None
    unlabelled_: list[Symbols]
    _choices: dict[str, np.ndarray]

    def _learn(self, pool: list[Symbols]) -> None:
        """Fit the model on the training and the unlabelled sequences."""
        raise NotImplementedError

    def _embed(self, sequences: list[Symbols]) -> Representation:
        raise NotImplementedError

    def _scale_of(self, train: Any) -> float:
        return 1.0

    def choices(self) -> dict[str, np.ndarray]:
        """What `fit` found by search or by chance, beyond the HMM; `restore` takes it back."""
        return {}

    def fit(self, sequences: Any, y: Any = None, unlabelled: Any = None) -> Self:
        """Learn from `sequences` and `unlabelled`; only the former are columns of `transform`."""
        return self.restore(sequences, [] if unlabelled is None else unlabelled, {})

    def restore(self, sequences: Any, unlabelled: Any, choices: dict[str, np.ndarray]) -> Self:
        """`fit`, with the `choices` that an earlier one made."""
        self.check_parameters()
        train = as_sequences(sequences)
        if not train:
            raise InputError("A kernel needs at least one training sequence.")
        draft = copy.copy(self)  # so that a refused or cancelled fit leaves the last one intact
        draft.unlabelled_, draft._choices = as_sequences(unlabelled), choices
        with serial_blas():
            draft._learn(train + draft.unlabelled_)
            draft._embed_train(train)
        self.__dict__ = draft.__dict__
        return self

    def unfitted(self) -> Self:
        """A copy that knows no data at all: unlike after `clone`, nor does its HMM."""
        return clone(self)

    def for_size(self, count: int) -> Self:
        """A copy whose options suit a fit on `count` sequences."""
        return clone(self)

    def _embed_train(self, train: list[Symbols]) -> None:
        self.sequences_, self._train = train, self._embed(train)
        self.scale_ = self._scale_of(self._train)

    def transform(self, sequences: Any) -> np.ndarray:
        """len(sequences) x len(training sequences), as `SVC(kernel="precomputed")` takes it."""
        check_is_fitted(self)
        return self.matrix(sequences, self.sequences_)

    def matrix(self, xs: Any, ys: Any = None) -> np.ndarray:
        """k(x, y) for all pairs; without `ys`, for all pairs of `xs`."""
        return self._pairs(xs, ys, as_distances=False)

    def distances(self, xs: Any, ys: Any = None) -> np.ndarray:
        """The induced distance sqrt(k(x, x) + k(y, y) - 2 k(x, y)) for all pairs."""
        return self._pairs(xs, ys, as_distances=True)

    def _pairs(self, xs: Any, ys: Any, as_distances: bool) -> np.ndarray:
        check_is_fitted(self)
        xs = as_sequences(xs)
        ys = xs if ys is None else as_sequences(ys)
        check_matrix(len(xs), len(ys))
        out = np.zeros((len(xs), len(ys)))
        if not out.size:
            return out
        with serial_blas():
            columns = self._train if ys == self.sequences_ else self._embed(ys)
            if xs == ys:
                self._fill(out, columns, columns, as_distances)
                return out
            for first in range(0, len(xs), BATCH):
                with as_part("Kernel matrix", first // BATCH, -(-len(xs) // BATCH)):
                    rows = self._embed(xs[first : first + BATCH])
                    self._fill(out[first : first + BATCH], rows, columns, as_distances)
        return out

    def _fill(
        self, out: np.ndarray, xs: Representation, ys: Representation, as_distances: bool
    ) -> None:
        fill, x_squares, y_squares = xs.against(ys), xs.diagonal(), ys.diagonal()

        def block(first: int) -> None:
            rows, column = slice(first, min(first + BLOCK, len(out))), first if xs is ys else 0
            fill(out, rows, column)
            part = out[rows, column:]
            if xs is ys:
                np.fill_diagonal(part, x_squares[rows])
            if as_distances:
                squares = x_squares[rows, None] + y_squares[column:]
                gaps = squares - 2 * part
                gaps[gaps < 1e-12 * squares] = 0  # the root would make much of this rounding
                np.sqrt(gaps * self.scale_, out=part)
            else:
                part *= self.scale_
            if xs is ys:
                _mirror(out, rows.start, rows.stop)

        tracked_map("Kernel matrix", block, range(0, len(out), BLOCK), self.n_jobs)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.one_d_array = True, True
        return tags


class FeatureKernel(Kernel):
    """`scale` times an inner product of feature vectors."""

    scale: float | str

    def _scale_of(self, train: Features) -> float:
        if self.scale != "auto":
            return float(self.scale)
        variance = train.variance()
        # Sequences that are all alike differ by rounding alone, which must not be blown up.
        return SVM_VARIANCE / variance if variance > 1e-9 * train.diagonal().mean() + 1e-20 else 1.0


class OnHMM(Kernel):
    """A kernel that takes an `hmm`: a fitted one is used as it is, any other is fitted here."""

    hmm: HMM | None

    def _fit_hmm(self, pool: list[Symbols]) -> HMM:
        if not isinstance(self.hmm, HMM | None):
            raise InputError(f"hmm must be a seqlvq.kernels.HMM, not {self.hmm!r:.60}.")
        if hasattr(self.hmm, "model_"):
            return copy.copy(self.hmm)  # type: ignore[return-value]  # its owner may step on
        return (HMM(n_jobs=self.n_jobs) if self.hmm is None else clone(self.hmm)).fit(pool)

    def unfitted(self) -> Self:
        twin = clone(self)
        twin.hmm = self.hmm.unfitted() if isinstance(self.hmm, HMM) else self.hmm
        return twin

    def __sklearn_clone__(self) -> Self:
        twin = super().__sklearn_clone__()
        twin.hmm = copy.copy(self.hmm)  # cloning would throw its fit away
        return twin

    def set_params(self, **params: Any) -> Self:
        if any(name.startswith("hmm__") for name in params):
            # Its old fit no longer applies, and other kernels may share it.
            hmm = params.get("hmm", self.hmm)
            params["hmm"] = HMM(n_jobs=self.n_jobs) if hmm is None else clone(hmm)
        return super().set_params(**params)


@compiled
def _mirror(out: np.ndarray, first: int, last: int) -> None:
    """Copy the part of rows first:last that is above the diagonal to below it."""
    for column in range(first + 1, len(out)):
        for row in range(first, min(last, column)):
            out[column, row] = out[row, column]
