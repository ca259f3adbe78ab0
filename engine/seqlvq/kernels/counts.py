"""The count kernel: sequences are alike if they use symbols, or words, equally often."""

from ..data.alphabet import Alphabet, Symbols
from .base import FeatureKernel
from .features import Features, count_words, positions, word_keys
from .options import DEFAULT


class CountKernel(FeatureKernel):
    """K(x, x') = sum_w c_w(x) c_w(x'), where c_w is the share of a sequence's k-mers that are w.

    `scale` multiplies the kernel: 1 gives the formula, and "auto" suits an SVM's default C.

    >>> CountKernel(scale=1).fit(["AB", "BB"]).transform(["ABBB"])
    array([[0.5 , 0.75]])
    """

    def __init__(
        self, k: int = DEFAULT.k, *, scale: float | str = "auto", n_jobs: int | None = None
    ):
        self.k = k
        self.scale = scale
        self.n_jobs = n_jobs

    def _learn(self, pool: list[Symbols]) -> None:
        self.alphabet_ = Alphabet.of(pool)

    def _embed(self, sequences: list[Symbols]) -> Features:
        data = self.alphabet_.encode(sequences, unknown=True)
        keys = word_keys(data, self.k, len(self.alphabet_) + 2)
        counts, _ = count_words(data, keys, positions(data) >= self.k - 1)
        counts.values[:, 0] /= data.lengths[counts.owners] - (self.k - 1)
        return counts
