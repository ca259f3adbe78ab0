"""How kernels are named and coloured on the page."""

import numpy as np

from seqlvq import written
from seqlvq.kernels import KERNELS, KernelOptions
from seqlvq.layout import round_limits

from ...session.kernel_bench import Measures, Outcome

SVM_HELP = "The test accuracy of an SVM that is trained on this similarity."
_CHIEF = "k", "n_states", "trust", "order"
_SHORT = {
    "marginalized": "Marginalized",
    "marginalized-pairs": "Marginalized pairs",
    "mi-markov": "Mutual info, Markov",
    "mi-hmm": "Mutual info, HMM",
}


def short_name(name: str) -> str:
    return _SHORT.get(name, KERNELS[name].title)


def settings_behind(outcome: Outcome) -> tuple[list[str], list[str]]:
    """What was measured, with the values that the data chose: the chief settings, and the rest."""
    if snapshot := outcome.snapshot:
        settings = snapshot.settings
        learned = snapshot.epoch and (settings.rule != "fixed" or settings.blend)
        soft = [f"β {written(settings.beta)}"] if settings.beta else []
        costs = f"epoch {snapshot.epoch}" if learned else "starting costs"
        return [costs, f"locality {written(settings.locality)}", *soft], []

    values, measures = outcome.key.heeded_values(), outcome.measures
    if measures and (hmm := measures.hmm):
        values |= {"n_states": hmm.n_states_, "em_steps": hmm.n_iter_}
    if measures and measures.trust is not None:
        values["trust"] = float(f"{measures.trust:.3g}")
    words = {name: _worded(name, value) for name, value in values.items()}
    chief = [name for name in words if name in _CHIEF or name in outcome.key.options.changed()]
    return [words[name] for name in chief], [words[name] for name in words if name not in chief]


def _worded(name: str, value: object) -> str:
    label = KernelOptions.declared(name).label
    return f"{label if name == 'em_steps' else label.lower()} {written(value)}"


def kernel_limits(measures: Measures) -> tuple[float, float]:
    """A mutual-information kernel keeps its whole range, or the effect of trust would not show."""
    if measures.trust is not None:
        return 0, 1
    return round_limits(measures.matrix[~np.eye(len(measures.matrix), dtype=bool)])
