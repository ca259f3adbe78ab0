"""The kernels by name, for menus and tables. Reading it imports none of them."""

from dataclasses import dataclass, field
from typing import Any

import seqlvq


@dataclass(frozen=True)
class KernelKind:
    title: str
    help: str
    class_name: str
    settings: tuple[str, ...]  # the constructor's arguments that have an effect
    fixed: dict[str, Any] = field(default_factory=dict)

    def make(self, **settings: Any) -> "seqlvq.kernels.Kernel":
        """An unfitted kernel. Settings of other kinds are left out, so one set can serve all."""
        if unknown := settings.keys() - _ALL_SETTINGS:
            raise seqlvq.InputError(f"No kernel has the setting {min(unknown)!r}.")
        own = {name: settings[name] for name in (*self.settings, "n_jobs") if name in settings}
        return getattr(seqlvq.kernels, self.class_name)(**self.fixed, **own)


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
        ("hmm",),
        {"order": 1},
    ),
    "marginalized-pairs": KernelKind(
        "Marginalized pair counts",
        "Alike if they use the same pairs of symbols on the same hidden transitions.",
        "MarginalizedCountKernel",
        ("hmm",),
        {"order": 2},
    ),
    "fisher": KernelKind(
        "Fisher",
        "Alike if they would change the hidden Markov model in the same way.",
        "FisherKernel",
        ("hmm", "information", "ridge"),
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
        ("hmm", "trust", "prior", "n_samples", "sampler", "random_state"),
        {"model": "hmm"},
    ),
}

_ALL_SETTINGS = {"n_jobs"}.union(*(kind.settings for kind in KERNELS.values()))
