"""The files that the Export menu offers. Each is of the epoch that is shown."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import seqlvq
from seqlvq import export, limits

from .kernel_bench import Fits
from .kernel_choice import ALIGNMENT
from .script import script

if TYPE_CHECKING:
    from .state import State

SQUARE_ROWS = 2_500  # about 100 MB of text, which passes through the page


@dataclass(frozen=True)
class Download:
    title: str
    ending: str
    help: str
    make: Callable[[State], Any]  # text, bytes, or a figure in the format of the `ending`
    needs_costs: bool = False

    def content(self, state: State, on_loop: Callable[..., Any]) -> str | bytes:
        made = self.make(state)
        if isinstance(made, str | bytes):
            return made
        return seqlvq.plot.render(made, seqlvq.plot.file_format(self.ending), via=on_loop)


def file_name(state: State, ending: str) -> str:
    stem = file_stem(state.recipe.data.name, state.train.simulated)
    return f"{stem}-epoch-{state.snapshot.epoch}{ending}"


def file_stem(data: str, simulated: bool) -> str:
    mark = "-simulated" if simulated and "simulated" not in data else ""
    return f"{slug(data) or 'data'}{mark}"


def slug(text: object) -> str:
    return re.sub(r"\W+", "-", str(text)).strip("-")[:40]


def variant(state: State, download: Download) -> str:
    """For a file's name: which kernel it holds, or which class's matrix."""
    if download is KERNEL:
        return f"-{state.kernel.name}"
    if download not in MATRICES or not state.history.start_settings.per_class_costs:
        return ""
    return "-mean" if state.cost_class is None else f"-class-{slug(state.cost_class)}"


def shown_history(state: State) -> seqlvq.History:
    return state.history.until(state.snapshot.epoch)


def shown_kernel(state: State) -> seqlvq.kernels.Kernel:
    return Fits(state.bench).kernel(state.kernel.only(state.kernel.name))


def _methods(state: State) -> str:
    data = state.recipe.data
    credit = seqlvq.data.DATASETS[data.name].credit if data.own is None else ""
    return seqlvq.methods(shown_history(state), credit)


def model_file(state: State) -> bytes:
    run = seqlvq.Run.resume(shown_history(state))
    run.notes = state.recipe.data.origin.conventions.as_notes()
    return seqlvq.run_bytes(run)


def _costs(write: Callable[[seqlvq.Costs, bool], str]) -> Callable[[State], str]:
    return lambda state: write(state.snapshot.class_costs(state.cost_class), state.train.simulated)


def _square(matrix: Callable[[State], Any]) -> Callable[[State], str]:
    def make(state: State) -> str:
        advice = "Use the command line or Python."
        limits.check(len(state.train), SQUARE_ROWS, "rows of a square table", advice)
        return export.square_csv(matrix(state), state.train)

    return make


def _distances(state: State) -> Any:
    return state.snapshot.distances(state.train)


def _kernel(state: State) -> Any:
    """The one that the kernel matrix shows, but among all training rows."""
    if state.kernel.name != ALIGNMENT:
        return shown_kernel(state).matrix(state.train.sequences)
    return seqlvq.double_centre(_distances(state))


MODEL = Download(
    "Model file",
    ".seqlvq",
    "For seqlvq predict, or to go on later. It holds the data.",
    model_file,
)
SCRIPT = Download(
    "Python script",
    ".py",
    "Trains exactly this run again, with your changes and edits.",
    lambda state: script(state.recipe, shown_history(state)),
)
REPLAY = Download(
    "Replay",
    "-replay.html",
    "One page that plays the run up to this epoch, in any browser and offline.",
    lambda state: seqlvq.plot.replay(shown_history(state)),
)
METHODS = Download(
    "Methods paragraph",
    "-methods.txt",
    "The version, data, split, settings and citations, in words.",
    _methods,
)
MATRICES = (
    Download(
        "Costs as CSV",
        "-costs.csv",
        "The scoring matrix, with the gap last.",
        _costs(export.costs_csv),
        needs_costs=True,
    ),
    Download(
        "NCBI scores",
        "-scores.txt",
        "The exact scores, with which other aligners find the same alignments.",
        _costs(export.costs_ncbi),
        needs_costs=True,
    ),
    Download(
        "parasail scores",
        "-parasail.txt",
        "The same in whole numbers, for parasail. Symbols must be letters.",
        _costs(export.costs_parasail),
        needs_costs=True,
    ),
    Download(
        "Search scores",
        "-search.txt",
        "Whole scores with their gap penalties, to rank hits with any Smith-Waterman aligner.",
        lambda state: _costs(partial(export.costs_local, data=state.train))(state),
        needs_costs=True,
    ),
)
TABLES = (
    Download(
        "Predictions",
        "-predictions.csv",
        "The predicted class and the margin of each training and test row.",
        lambda state: export.table_csv(
            seqlvq.run_predictions(state.snapshot), state.train.simulated
        ),
    ),
    Download(
        "History",
        "-history.csv",
        "Accuracy and loss of every epoch up to this one.",
        lambda state: export.curves_csv(shown_history(state).curves, state.train.simulated),
    ),
    Download(
        "Distances",
        "-distances.csv",
        "The run's distances among all training sequences.",
        _square(_distances),
    ),
)
KERNEL = Download(
    "Kernel",
    "-kernel.csv",
    "The kernel chosen above the kernel matrix; for alignment, the double-centred distances.",
    _square(_kernel),
)
