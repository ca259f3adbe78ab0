"""The figures that the Export menu offers, each of what the page shows at that moment."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import seqlvq
from seqlvq import InputError

from ...session.downloads import Download, shown_history, shown_kernel, slug
from ...session.kernel_choice import ALIGNMENT, NAMES
from ...session.kernel_worker import is_current, outcome_of
from ...session.state import State
from ...session.tuning_state import COMPARE, FIND, SWEEP
from ..cards import stability
from ..tabs.hidden_states import SOURCE, states_of
from ..tabs.inspection import inspect

ENDINGS = "svg", "pdf", "png"


@dataclass(frozen=True)
class Figure:
    title: str
    help: str
    draw: Callable[[State], Any]
    is_ready: Callable[[State], object] = lambda state: True

    def download(self, ending: str) -> Download:
        return Download(
            f"{self.title} as {ending.upper()}",
            f"-{slug(self.title).lower()}.{ending}",
            self.help,
            self.draw,
        )


def _has_costs(state: State) -> bool:
    return state.snapshot.model.kernel is None


def _costs(state: State) -> Any:
    """Grouped as on the page, unless the figure must choose among too many symbols."""
    order = state.symbol_order if len(state.symbol_order) <= seqlvq.layout.MOST_SYMBOLS else ()
    return seqlvq.plot.costs(shown_history(state), label=state.cost_class, symbols=order or None)


def _kernel_matrix(state: State) -> Any:
    if state.kernel.name != ALIGNMENT:
        return seqlvq.plot.kernel_matrix(shown_kernel(state), state.train)
    return seqlvq.plot.kernel_matrix(state.snapshot, distances=state.matrix_mode == "distances")


def _alignment(state: State) -> Any:
    if not ((pair := inspect(state).pair) and pair.alignment):
        raise InputError("These sequences are too long to draw their alignment.")
    return seqlvq.plot.alignment(pair.alignment, cloud=pair.cloud, data=state.train)


def _hmm(state: State) -> Any:
    states = states_of(state)
    assert states
    return seqlvq.plot.hmm(states.hmm, states.sequence or None, data=state.train)


def _svm_scores(state: State) -> dict[str, float]:
    """Of the kernels that the Kernels tab has measured with the present options and costs."""
    outcomes = (outcome_of(state, name) for name in NAMES if is_current(state, name))
    return {
        state.kernel.named(outcome.name).title: outcome.measures.accuracy
        for outcome in outcomes
        if outcome and outcome.measures and outcome.measures.accuracy is not None
    }


def _kernels(state: State) -> Any:
    scores = {f"SVM on {name}": score for name, score in _svm_scores(state).items()}
    return seqlvq.plot.comparison(scores, data=state.train)


def _has_hmm(state: State) -> bool:
    outcome = outcome_of(state, SOURCE)
    return bool(outcome and outcome.measures)


def _tuning_figure(title: str, help: str, kind: str, draw: Callable[[Any], Any]) -> Figure:
    def result(state: State) -> Any:
        """The file is named after the data on the page, so a result of others must not get in."""
        kept = state.tuning.shown(kind)
        return kept.result if kept and kept.recipe.data == state.recipe.data else None

    return Figure(title, help, lambda state: draw(result(state)), result)


FIGURES = (
    Figure("Scoring matrix", "The costs at the start and now.", _costs, _has_costs),
    Figure(
        "Accuracy",
        "Accuracy and the loss up to this epoch.",
        lambda state: seqlvq.plot.curves(shown_history(state)),
    ),
    Figure(
        "Blend",
        "The weights of a blend up to this epoch.",
        lambda state: seqlvq.plot.blend(shown_history(state)),
        lambda state: state.snapshot.model.blend,
    ),
    Figure("Kernel matrix", "The matrix that is chosen in its card.", _kernel_matrix),
    Figure(
        "Map", "The sequences and the prototypes.", lambda state: seqlvq.plot.map(state.snapshot)
    ),
    Figure("Alignment", "The pair in the Alignment tab, with its table.", _alignment, _has_costs),
    Figure(
        "Confusion",
        "The confusion matrix of the Mistakes tab.",
        lambda state: seqlvq.plot.confusion(state.snapshot, part=state.part),
    ),
    Figure(
        "Stability",
        "The costs that hold, once the scoring matrix has checked its stability.",
        lambda state: seqlvq.plot.costs(stability.result(state), data=state.train),
        stability.result,
    ),
    Figure("HMM", "The hidden states, once the Kernels tab has fitted them.", _hmm, _has_hmm),
    Figure("Kernels", "The SVM accuracies that the Kernels tab has found.", _kernels, _svm_scores),
    _tuning_figure(
        "Comparison",
        "What Compare found in the Tuning tab.",
        COMPARE,
        lambda found: seqlvq.plot.comparison(found),
    ),
    _tuning_figure(
        "Search",
        "What Find good settings found in the Tuning tab.",
        FIND,
        lambda found: seqlvq.plot.tuning(found),
    ),
    _tuning_figure(
        "Sweep", "The Tuning tab's sweep.", SWEEP, lambda found: seqlvq.plot.sweep(found)
    ),
)
