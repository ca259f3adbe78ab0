"""Every option of the kernels and their HMM, in one table."""

from typing import Any

import param

from .. import limits
from ..options import Options

HMM_OPTIONS = ("em_steps", "n_states", "topology")


def _whole(default: int | None, bounds: tuple[int, int], label: str, doc: str) -> Any:
    return param.Integer(default, bounds=bounds, label=label, doc=doc)


class KernelOptions(Options):
    """Each kernel heeds some of them; see `KERNELS`."""

    noun = "kernel option"

    k = _whole(1, (1, 32), "Word length", "How many adjacent symbols are counted as one word.")
    em_steps = _whole(
        None, (0, limits.EPOCHS), "EM steps", "Steps of Baum-Welch. Empty is the usual number."
    )
    n_states = _whole(None, (1, 256), "States", "Hidden states of the HMM. Empty suits the data.")
    topology = param.Selector(
        objects=["auto", "ergodic", "left-right", "anchored"],
        doc="Ergodic allows every transition; the others go left to right. Auto suits the data.",
    )
    information = param.Selector(
        objects=["diagonal", "full", "identity"],
        doc="How much of the Fisher information matrix weighs the scores.",
    )
    ridge = param.Number(
        1.0, bounds=(1e-9, 1e9), doc="Added to the information, in mean eigenvalues."
    )
    trust = param.Number(
        None,
        bounds=(0, limits.ROWS),
        doc="From 0, the prior alone, to the number of sequences. Empty puts most values near ½.",
    )
    order = _whole(1, (0, 31), "Order", "How many symbols the Markov chain remembers.")
    prior = param.Number(1.0, bounds=(0.1, 1e6), doc="The pseudocount of the Dirichlet prior.")
    n_samples = _whole(256, (1, 100_000), "Samples", "How many HMMs are drawn.")
    sampler = param.Selector(
        objects=["mean-field", "exact"],
        doc="Mean-field is quick; exact is Hamiltonian Monte Carlo, and slow.",
    )


class KernelArguments(KernelOptions):
    """With those that only Python sets. The constructors take defaults and checks from here."""

    model = param.Selector(objects=["markov", "hmm"])
    scale = param.Number(1.0, bounds=(1e-100, 1e100))
    n_iter = param.Integer(None, bounds=KernelOptions.param.em_steps.bounds)
    max_skip = param.Integer(2, bounds=(0, 6))
    tol = param.Number(1e-5, bounds=(0, float("inf")))
    pseudocount = param.Number(0.1, bounds=(1e-30, 1e9))


DEFAULT = KernelArguments()
