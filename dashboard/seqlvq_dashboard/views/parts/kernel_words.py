"""How kernels are named and coloured on the page."""

from seqlvq.kernels import KERNELS
from seqlvq.layout import round_limits
from seqlvq.palette import KERNEL_PALETTE as KERNEL_PALETTE

from ...session.kernel_bench import Measures

SVM_HELP = "The test accuracy of an SVM trained on this matrix."
_SHORT = {
    "marginalized": "Marginalized",
    "marginalized-pairs": "Marginalized pairs",
    "mi-markov": "Mutual info, Markov",
    "mi-hmm": "Mutual info, HMM",
}


def short_name(name: str) -> str:
    return _SHORT.get(name, KERNELS[name].title)


def kernel_limits(measures: Measures) -> tuple[float, float]:
    """A mutual-information kernel keeps its whole range, or the effect of trust would not show."""
    return round_limits(measures.matrix) if measures.trust is None else (0, 1)
