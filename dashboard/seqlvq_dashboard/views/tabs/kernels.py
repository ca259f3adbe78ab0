"""Every kernel side by side with the learned alignment, and the HMM behind them."""

from __future__ import annotations

from functools import cached_property, partial
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from seqlvq import Dataset, InputError, export
from seqlvq.kernels import KERNELS
from seqlvq.palette import KERNEL_PALETTE

from ...session.downloads import file_name
from ...session.kernel_bench import Bench, Measures
from ...session.kernel_choice import ALIGNMENT, NAMES
from ...session.kernel_worker import is_current, outcome_of
from ...session.session import Session
from ...session.state import State
from ...ui.cells import Heatmap
from ...ui.charts import Chart
from ...ui.controls import switch
from ...ui.glossary import explained
from ...ui.html import Handler, Node, el
from ..parts.base import Tab, caption
from ..parts.class_bands import ClassBands
from ..parts.kernel_controls import work_status
from ..parts.kernel_words import SVM_HELP, kernel_limits, settings_behind, short_name
from ..parts.saver import Saver
from ..parts.words import percent
from .hidden_states import HiddenStates, States, states_of

if TYPE_CHECKING:
    from seqlvq.kernels import Spectrum

PARTS = {
    "compare": ("Overview", "Each kernel's matrix, accuracy and eigenvalues."),
    "states": ("Hidden states", "The HMM, and its states along the selected sequence."),
}
ROWS = {
    "Settings": "What each was measured with. A tooltip has the rest, and a click the controls.",
    "SVM test": SVM_HELP,
    "Target align.": 'Kernel-target alignment: 1 if the matrix says just "same class or not".',
    "Spectrum": "The eigenvalues, largest first, on a log scale; negative ones are red.",
    "Negative": "The negative eigenvalues' share of all absolute eigenvalues. A true kernel has 0.",
}
DECADES = 4  # of the spectrum


class Thumbnail:
    def __init__(self, name: str) -> None:
        self.chart = Chart.grid(f"kernel-{name}", (0.2, 0.2, 0.2, 0.2), zoomable=False)
        self.chart.figure.axis.visible = False
        self.heatmap = Heatmap(self.chart, "value", colour_bar=False)
        self.bands = ClassBands.layer(self.chart)
        self._shown: Measures | None = None

    def show(self, state: State, measures: Measures) -> Node:
        if measures is not self._shown:
            self._shown, size = measures, len(measures.matrix)
            self.heatmap.show(measures.matrix, KERNEL_PALETTE, *kernel_limits(measures))
            bands = ClassBands.of(state.bench.sample, state.train.classes)
            bands.show(self.bands, size * 0.05, both=True)
            self.chart.frame((-size * 0.05, size), (size, -size * 0.05))
        return self.chart.node(state.theme)


class KernelsTab(Tab):
    title = "Kernels"
    help = "What each notion of similarity makes of the same data."

    def __init__(self, session: Session, saver: Saver) -> None:
        super().__init__(session)
        self.saver = saver

    @cached_property
    def thumbnails(self) -> dict[str, Thumbnail]:
        return {name: Thumbnail(name) for name in NAMES}

    @cached_property
    def hidden(self) -> HiddenStates:
        return HiddenStates(self)

    def prepare(self, state: State) -> tuple[str, States | None]:
        wanted = state.enlarged or state.kernels_part == "states"
        return _about(state.bench), states_of(state) if wanted else None

    def render(self, state: State, prepared: tuple[str, States | None]) -> list[Node]:
        (about, states), both = prepared, state.enlarged is not None
        compare = both or state.kernels_part == "compare"
        top = el(
            "div.row.compact.small.kernels-top",
            el("span") if both else switch(PARTS, state.kernels_part, self.setter("kernels_part")),
            el("div.grow", caption(about)) if compare else self.hidden.controls(state, states),
            work_status(self, state, list(KERNELS) if state.playing else NAMES),
            self.saver.buttons(file_name(state, "-kernels"), partial(_csv, state))
            if compare
            else None,
        )
        parts = [self._table(state) if compare else None]
        if both:
            parts.append(el("div.row.compact.small.divided", self.hidden.controls(state, states)))
        if both or not compare:
            parts.append(self.hidden.show(state, states))
        return [el("div.pane", el("div.column.grow.kernels", top, *parts))]

    def _table(self, state: State) -> Node:
        labels = (el("span.muted", *explained(label), title=help) for label, help in ROWS.items())
        legend = el("div.tile.names", el("span"), el("span"), *labels)
        return el("div.tiles.small", legend, *(self._tile(state, name) for name in NAMES))

    def _tile(self, state: State, name: str) -> Node:
        if name != ALIGNMENT:
            title, help = short_name(name), KERNELS[name].help
        else:
            learns = state.snapshot.epoch and state.settings.rule != "fixed"
            title = "Learned alignment" if learns and not state.recipe.driver else "Alignment"
            if state.snapshot.settings.blend and not state.recipe.driver:
                title = "Blend"
            help = "The distances that the run classifies by at the epoch shown, double-centred."
        outcome = outcome_of(state, name)
        if outcome and (measures := outcome.measures):
            chief, rest = settings_behind(outcome)
            help += f" Measured with {', '.join(chief + rest)}."
            cells = [
                self.thumbnails[name].show(state, measures),
                el("span.behind.muted", *(el("span", words) for words in chief)),
                el("b", "–" if measures.accuracy is None else percent(measures.accuracy)),
                el("span", f"{measures.target_alignment:z.2f}"),
                _spectrum(measures.spectrum),
                el("span", percent(measures.spectrum.negative_share)),
            ]
        else:
            help = outcome.problem if outcome else help
            cells = [el("span.blank.muted", "Failed" if outcome else "…")]

        def choose(_: str) -> None:
            self.player.choose_kernel(self.store.state.kernel.named(name))

        stale = not is_current(state, name) and not (state.playing and name == ALIGNMENT)
        return el(
            "div.tile.stale" if stale else "div.tile",
            el("span.name", title),
            *cells,
            on=Handler(f"kernel {name}", choose),
            role="button",
            aria_label=title,
            aria_pressed=str(name == state.kernel.name).lower(),
            title=f"{help} Click for its settings in the kernel matrix.",
        )


def _about(bench: Bench) -> str:
    def part(used: Dataset, whole: Dataset) -> str:
        return f"{len(used):,} of {len(whole):,}" if len(used) < len(whole) else f"{len(used):,}"

    shown = f"{part(bench.sample.data, bench.train)} training sequences shown"
    if not (bench.svm_test and bench.test):
        return f"{shown}. There is no test data."
    learns, tested = part(bench.svm_train, bench.train), part(bench.svm_test, bench.test)
    return f"{shown}. SVM trained on {learns}, tested on {tested}."


def _csv(state: State) -> str:
    """The tiles that have been measured."""
    outcomes = filter(None, (outcome_of(state, name) for name in NAMES))
    rows = [
        {
            "kernel": outcome.name,
            "svm_test_accuracy": measures.accuracy,
            "target_alignment": measures.target_alignment,
            "negative_share": measures.spectrum.negative_share,
            "settings": ", ".join(chain(*settings_behind(outcome))),
            "result_of": f"{state.recipe.data.title}: {_about(state.bench)}",
        }
        for outcome in outcomes
        if (measures := outcome.measures)
    ]
    if not rows:
        raise InputError("No kernel has been measured yet.")
    return export.table_csv({name: [row[name] for row in rows] for name in rows[0]})


def _spectrum(spectrum: Spectrum) -> Node:
    """Bars up for positive eigenvalues and down for negative ones, by the log of their size."""
    values = spectrum.eigenvalues
    sizes = np.abs(values) / (np.abs(values).max() or 1)
    heights = np.sign(values) * (1 + np.log10(sizes.clip(10.0**-DECADES)) / DECADES)

    def area(look: str, heights: np.ndarray) -> Node:
        steps = "".join(f"V{-100 * height:z.0f}h1" for height in heights.tolist())
        return el(f"path.{look}", d=f"M0 0{steps}V0z")

    areas = area("positive", heights.clip(0)), area("negative", heights.clip(max=0))
    box = f"0 -100 {len(values)} 200"
    return el("svg.spectrum", *areas, viewBox=box, preserveAspectRatio="none")
