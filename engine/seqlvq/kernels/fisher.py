"""The Fisher kernel: sequences are alike if they would change the model in the same way."""

from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from .. import limits
from ..data.alphabet import Symbols, as_sequences
from .base import FeatureKernel, OnHMM
from .features import Features
from .hmm import HMM
from .options import DEFAULT

FULL_RANK = 5_000


class FisherKernel(OnHMM, FeatureKernel):
    """K(x, x') = s(x)' Z^-1 s(x'), with s the Fisher score under an HMM.

    The information Z is the mean of s s' over the sequences given to `fit`: its "diagonal" or
    the "full" matrix, plus `ridge` times its mean eigenvalue. "identity" leaves Z out.
    `scale` multiplies the kernel: 1 gives the formula, and "auto" suits an SVM's default C.
    """

    def __init__(
        self,
        information: str = DEFAULT.information,
        *,
        ridge: float = DEFAULT.ridge,
        hmm: HMM | None = None,
        scale: float | str = "auto",
        n_jobs: int | None = None,
    ) -> None:
        self.information = information
        self.ridge = ridge
        self.hmm = hmm
        self.scale = scale
        self.n_jobs = n_jobs

    def scores(self, sequences: Any) -> np.ndarray:
        """s(x), the gradient of log p(x) by the softmax weights of each of the HMM's distributions.

        For an emission it is n_lk - e_lk sum_k n_lk, with n the expected counts. The columns are
        the allowed starts, then moves x states, then symbols x states.
        """
        check_is_fitted(self)
        model = self.hmm_.model_
        counts = model.own_counts(self.hmm_.encode(as_sequences(sequences)), self.n_jobs)
        return model.gradient(counts)

    def _learn(self, pool: list[Symbols]) -> None:
        self.hmm_ = self._fit_hmm(pool)
        self._weights: Any = 1.0
        self._axes: np.ndarray | None = None
        if self.information == "identity":
            return
        scores = self.scores(pool) / np.sqrt(len(pool))
        diagonal = (scores**2).sum(axis=0)
        ridge = self.ridge * max(diagonal.mean(), 1e-9)
        if self.information == "diagonal":
            self._weights = (diagonal + ridge) ** -0.5
        else:
            ridge *= max(scores.shape[1] / len(scores), 1)  # the mean of the non-zero eigenvalues
            self._weights, self._axes = ridge**-0.5, _shrinking_axes(scores / np.sqrt(ridge))

    def _embed(self, sequences: list[Symbols]) -> Features:
        scores = self.scores(sequences)
        if self._axes is not None:
            scores -= scores @ self._axes @ self._axes.T
        scores *= self._weights
        return Features.dense(scores)


def _shrinking_axes(scores: np.ndarray) -> np.ndarray:
    """A such that (I + S'S)^(-1/2) = I - A A', from the smaller of S'S and S S'."""
    advice = 'Use information="diagonal".'
    limits.check(min(scores.shape), FULL_RANK, "dimensions of the information matrix", advice)
    tall = len(scores) >= scores.shape[1]
    values, axes = np.linalg.eigh(scores.T @ scores if tall else scores @ scores.T)
    values = np.maximum(values, 0)
    roots = np.sqrt(1 + values)
    return (axes * np.sqrt(values) if tall else scores.T @ axes) / np.sqrt(roots * (1 + roots))
