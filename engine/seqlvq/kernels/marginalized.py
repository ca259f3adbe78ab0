"""Marginalized count kernels (Tsuda, Kin and Asai, 2002): counts in their hidden context."""

from dataclasses import replace

from ..data.alphabet import Symbols
from ..limits import whole_number
from .base import FeatureKernel, OnHMM
from .features import Features, count_words, positions, word_keys
from .hmm import HMM


class MarginalizedCountKernel(OnHMM, FeatureKernel):
    """K(x, x') = sum_kl gamma_kl(x) gamma_kl(x'), the count kernel averaged over hidden paths.

    With `order` 1, gamma_kl is the expected share of positions with symbol k in state l. With
    `order` 2 it is that of adjacent positions with the symbol pair k on the transition l.
    `scale` multiplies the kernel: 1 gives the formula, and "auto" suits an SVM's default C.
    """

    def __init__(
        self,
        order: int = 1,
        *,
        hmm: HMM | None = None,
        scale: float | str = "auto",
        n_jobs: int | None = None,
    ) -> None:
        self.order = order
        self.hmm = hmm
        self.scale = scale
        self.n_jobs = n_jobs

    def _learn(self, pool: list[Symbols]) -> None:
        whole_number("order", self.order, 1, 2)
        self.hmm_ = self._fit_hmm(pool)

    def _embed(self, sequences: list[Symbols]) -> Features:
        data, model = self.hmm_.encode(sequences), self.hmm_.model_
        keys = word_keys(data, self.order, len(self.hmm_.alphabet_) + 2)
        words, entries = count_words(data, keys, positions(data) >= self.order - 1)
        tally = (entries, len(words.keys))
        if self.order == 1:
            gamma = model.expect(data, self.n_jobs, states=tally).states
        else:
            gamma = model.expect(data, self.n_jobs, moves=tally).moves
            gamma = gamma.reshape(-1, len(model.moves) * model.width)
        gamma /= data.lengths[words.owners, None] - (self.order - 1)
        return replace(words, values=gamma)
