"""Cross-validation or repeated splits of the training set, beside fixed costs."""

from functools import cached_property
from threading import Event

import seqlvq

from ...session import Progress
from ...state import State
from ...tuning import FoldsResult
from ...ui.controls import button, select
from ...ui.html import Node, el
from ..base import caption
from ..words import percent
from .part import Overlay, Part, line_key, spread

SCHEMES = {"folds": "cross-validation", "splits": "repeated splits"}
COLOURS = {"These settings": "accent", "Fixed costs": "muted"}


class Folds(Part):
    @cached_property
    def overlay(self) -> Overlay:
        return Overlay("folds")

    def controls(self, state: State) -> list[Node]:
        scheme = select(
            "Scheme",
            "Hold out each fold once, or a random 30% each time. Both are stratified.",
            SCHEMES,
            state.tuning.scheme,
            lambda chosen: self.set(scheme=chosen),
        )
        return [
            scheme,
            self.count_field(state, "splits", "The number of folds or of splits.", 2, 20),
            self.count_field(state, "epochs", "Epochs of each run.", 1, 1000),
            button("Run", "Validate in the background.", self._start, look="primary"),
        ]

    def _start(self) -> None:
        state = self.store.state
        form, train, settings = state.tuning, state.train, state.snapshot.settings
        both = settings, settings.replace(rule="fixed")

        def work(progress: Progress, cancel: Event) -> FoldsResult:
            if form.scheme == "folds":
                splits = train.folds(form.splits, settings.seed)
            else:
                splits = [train.split(0.3, settings.seed + k) for k in range(form.splits)]
            scores: dict[str, seqlvq.Evaluation] = {}
            for name, chosen in zip(COLOURS, both, strict=True):
                scores[name] = seqlvq.evaluate(
                    splits,
                    chosen,
                    form.epochs,
                    progress=lambda done, total: progress(done + total * len(scores), 2 * total),
                    cancel=cancel,
                )
            text = f"{form.splits} {form.scheme} of the {len(train):,} training sequences"
            return FoldsResult(state.history.data, text, scores)

        self.view.session.background("Validating", work, lambda found: self.set(folds=found))

    def results(self, state: State) -> list[Node]:
        if not (result := state.tuning.folds):
            return [
                el("p.hint", "One split can be lucky. See how much the score varies over many.")
            ]
        rows = [el("tr", el("th"), el("th", "Accuracy"), el("th", "Balanced"))]
        for name, scores in result.scores.items():
            found = scores.summary()
            cells = (el("td", spread(found, key)) for key in ("accuracy", "balanced_accuracy"))
            rows.append(el("tr", el("td", line_key(f"var(--{COLOURS[name]})"), name), *cells))
        majority = percent(found["majority_rate"])
        rows.append(
            el(
                "tr",
                el("td", line_key("transparent"), "Majority class"),
                el("td", majority),
                el("td"),
            )
        )
        about = el("p.small.muted", f"{result.data.title}: mean ± s.d. over {result.description}.")
        return [el("div.column.grow.scroll", el("table.scores", el("tbody", *rows)), about)]

    def plot(self, state: State) -> list[Node]:
        if not (result := state.tuning.folds):
            return []
        curves = [
            (name, state.theme[COLOURS[name]], scores.accuracy)
            for name, scores in result.scores.items()
        ]
        return [self.overlay.show(state, curves), caption("Held-out accuracy by epoch, ± 1 s.d.")]
