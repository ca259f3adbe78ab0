"""The kernels by name, for menus and tables. Reading it imports none of them."""

from dataclasses import dataclass, field
from typing import Any

import seqlvq

from ..progress import reporting as reporting  # offered with the kernels, whose work it watches
from .options import HMM_OPTIONS, KernelOptions


@dataclass(frozen=True)
class KernelKind:
    title: str
    help: str
    class_name: str
    options: tuple[str, ...]  # those of `KernelOptions` that have an effect
    fixed: dict[str, Any] = field(default_factory=dict)

    def make(
        self,
        hmm: seqlvq.kernels.HMM | None = None,
        random_state: int | None = 0,
        n_jobs: int | None = None,
        **options: Any,
    ) -> seqlvq.kernels.Kernel:
        """An unfitted kernel. Options of other kinds are left out, so one set can serve all."""
        given = KernelOptions(**options)
        own = {name: getattr(given, name) for name in self.options if name not in HMM_OPTIONS}
        if "em_steps" in self.options:
            own["hmm"] = hmm or _hmm(given, n_jobs)
        if "sampler" in self.options:
            own["random_state"] = random_state
        return getattr(seqlvq.kernels, self.class_name)(**self.fixed, **own, n_jobs=n_jobs)


def _hmm(options: KernelOptions, n_jobs: int | None) -> seqlvq.kernels.HMM | None:
    if not options.changed().keys() & set(HMM_OPTIONS):
        return None
    steps = {} if options.em_steps is None else {"n_iter": options.em_steps, "tol": 0}
    return seqlvq.kernels.HMM(options.n_states, options.topology, n_jobs=n_jobs, **steps)


def recognise(kernel: seqlvq.kernels.Kernel) -> tuple[str, KernelOptions]:
    """A kernel's name in `KERNELS`, and its options."""
    given = kernel.unfitted().get_params()
    name, kind = next(
        (name, kind)
        for name, kind in KERNELS.items()
        if kind.class_name == type(kernel).__name__ and kind.fixed.items() <= given.items()
    )
    given |= {"em_steps": given.get("hmm__n_iter"), "n_states": given.get("hmm__n_states")}
    given["topology"] = given.get("hmm__topology", KernelOptions.topology)
    return name, KernelOptions(**{option: given[option] for option in kind.options})


KERNELS = {
    "count": KernelKind(
        "Counts",
        "Alike if they use the same symbols, or words of k symbols, equally often.",
        "CountKernel",
        ("k",),
    ),
    "marginalized": KernelKind(
        "Marginalized counts",
        "Alike if they use the same symbols in the same hidden states.",
        "MarginalizedCountKernel",
        HMM_OPTIONS,
        {"order": 1},
    ),
    "marginalized-pairs": KernelKind(
        "Marginalized pair counts",
        "Alike if they use the same pairs of symbols on the same hidden transitions.",
        "MarginalizedCountKernel",
        HMM_OPTIONS,
        {"order": 2},
    ),
    "fisher": KernelKind(
        "Fisher",
        "Alike if they would change the hidden Markov model in the same way.",
        "FisherKernel",
        (*HMM_OPTIONS, "information", "ridge"),
    ),
    "mi-markov": KernelKind(
        "Mutual information, Markov chain",
        "Alike if the same Markov chains explain both; trust says how far the data narrow them.",
        "MutualInformationKernel",
        ("trust", "order", "prior"),
        {"model": "markov"},
    ),
    "mi-hmm": KernelKind(
        "Mutual information, HMM",
        "Alike if the same sampled HMMs explain both; trust says how far the data narrow them.",
        "MutualInformationKernel",
        (*HMM_OPTIONS, "trust", "prior", "n_samples", "sampler"),
        {"model": "hmm"},
    ),
}
