"""Which kernel is shown, with the settings of all kernels, and whether LVQ runs on it."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

from seqlvq import InputError, limits
from seqlvq.kernels import KERNELS

ALIGNMENT = "alignment"
HMM_OPTIONS = ("em_steps", "n_states", "topology")


@dataclass(frozen=True)
class Option:
    """`allowed` holds the choices, or a number's bounds, whose type is the number's."""

    label: str
    help: str
    allowed: tuple[Any, ...]

    def parse(self, name: str, text: str) -> Any:
        first, last = self.allowed[0], self.allowed[-1]
        if isinstance(first, str):
            if text in self.allowed:
                return text
            expected = f"one of {', '.join(self.allowed)}"
        else:
            try:
                value = type(first)(text)
            except ValueError:
                value = math.nan
            if first <= value <= last:
                return value
            kind = "a whole number" if isinstance(first, int) else "a number"
            expected = f"{kind} from {first:g} to {last:g}"
        raise InputError(f"{name} must be {expected}, not {text!r:.40}.")


OPTIONS = {
    "k": Option("Word length", "How many adjacent symbols are counted as one word.", (1, 12)),
    "em_steps": Option("EM steps", "Steps of Baum-Welch. Empty is the usual number.", (0, 500)),
    "n_states": Option("States", "Hidden states of the HMM. Empty suits the data.", (1, 128)),
    "topology": Option(
        "Topology",
        "Ergodic allows every transition; the others go left to right. Auto suits the data.",
        ("auto", "ergodic", "left-right", "anchored"),
    ),
    "information": Option(
        "Information",
        "How much of the Fisher information matrix weighs the scores.",
        ("diagonal", "full", "identity"),
    ),
    "ridge": Option("Ridge", "Added to the information, in mean eigenvalues.", (1e-6, 1e6)),
    "trust": Option(
        "Trust",
        "From 0, the prior alone, to the number of sequences. Empty puts typical values near ½.",
        (0.0, float(limits.ROWS)),
    ),
    "order": Option("Order", "How many symbols the Markov chain remembers.", (0, 8)),
    "prior": Option("Prior", "The pseudocount of the Dirichlet prior.", (0.1, 1e6)),
    "n_samples": Option("Samples", "How many HMMs are drawn.", (1, 4096)),
    "sampler": Option(
        "Sampler",
        "Mean-field is quick; exact is Hamiltonian Monte Carlo, and slow.",
        ("mean-field", "exact"),
    ),
}


@dataclass(frozen=True)
class KernelChoice:
    name: str = ALIGNMENT  # or one of `KERNELS`
    drives: bool = False  # LVQ runs on this kernel
    k: int = 1
    em_steps: int | None = None
    n_states: int | None = None
    topology: str = "auto"
    information: str = "diagonal"
    ridge: float = 1.0
    trust: float | None = None
    order: int = 1
    prior: float = 1.0
    n_samples: int = 256
    sampler: str = "mean-field"

    @property
    def title(self) -> str:
        return "Alignment" if self.name == ALIGNMENT else KERNELS[self.name].title

    @property
    def options(self) -> list[str]:
        """Those that have an effect on this kernel."""
        own = () if self.name == ALIGNMENT else KERNELS[self.name].settings
        return [o for o in OPTIONS if o in own or (o in HMM_OPTIONS and "hmm" in own)]

    @property
    def driver(self) -> KernelChoice | None:
        """The kernel on which LVQ is to run; None for alignment."""
        return self.only(self.name) if self.drives and self.name != ALIGNMENT else None

    def only(self, name: str) -> KernelChoice:
        """Kernel `name` with just the options that bear on it, so that equal kernels are equal."""
        return KernelChoice(name, **{o: getattr(self, o) for o in KernelChoice(name).options})

    def named(self, name: str) -> KernelChoice:
        name = Option("", "", (ALIGNMENT, *KERNELS)).parse("kernel", name)
        return replace(self, name=name, drives=self.drives and name != ALIGNMENT)

    def with_text(self, option: str, text: str) -> KernelChoice:
        """A copy with an option as it is written in a link or a field; empty is the default."""
        value = OPTIONS[option].parse(option, text) if text else getattr(KernelChoice, option)
        return replace(self, **{option: value})

    def changed(self) -> dict[str, Any]:
        """The options that differ from the defaults."""
        return {
            o: getattr(self, o) for o in OPTIONS if getattr(self, o) != getattr(KernelChoice, o)
        }
