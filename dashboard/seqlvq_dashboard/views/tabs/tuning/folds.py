"""Cross-validation or repeated splits of the training set, beside fixed costs."""

from functools import cached_property

import seqlvq

from ....session.state import State
from ....session.tuning_state import FoldsResult
from ....ui.controls import button, select
from ....ui.html import Node, el
from ...parts.base import caption
from ...parts.words import percent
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
        self.view.session.jobs.start(self._validate(self.store.state), "Validating")

    async def _validate(self, state: State) -> None:
        form, train, settings = state.tuning, state.train, state.snapshot.settings
        jobs, scores = self.view.session.jobs, list[tuple[str, seqlvq.Evaluation]]()
        job = jobs.current

        def split() -> list[tuple[seqlvq.Dataset, seqlvq.Dataset]]:
            if form.scheme == "folds":
                return train.folds(form.splits, settings.seed)
            return [train.split(0.3, settings.seed + k) for k in range(form.splits)]

        splits = await jobs.run(split)
        by_row = await jobs.run(any, (test.count_shared(rest) for rest, test in splits))

        def validate(name: str, chosen: seqlvq.Settings, kernel: object) -> None:
            found = seqlvq.evaluate(
                splits,
                chosen,
                form.epochs,
                kernel=kernel,
                progress=lambda done, total: job.count(done + total * len(scores), 2 * total),
                cancel=job.cancelled,
            )
            scores.append((name, found))

        await jobs.run(validate, "These settings", settings, state.snapshot.model.kernel)
        await jobs.run(validate, "Fixed costs", settings.with_fixed_costs(), None)
        text = f"{form.splits} {form.scheme} of the {len(train):,} training sequences"
        text += ", split by row, so with identical ones on both sides" if by_row else ""
        self.set(folds=FoldsResult(state.recipe, text, tuple(scores)))

    def results(self, state: State) -> list[Node]:
        if not (result := state.tuning.folds):
            return [
                el("p.hint", "One split can be lucky. See how much the score varies over many.")
            ]
        rows = [el("tr", el("th"), el("th", "Accuracy"), el("th", "Balanced"))]
        for name, scores in result.scores:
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
        about = el(
            "p.small.muted", f"{result.recipe.data.title}: mean ± s.d. over {result.description}."
        )
        return [el("div.column.grow.scroll", el("table.scores", el("tbody", *rows)), about)]

    def plot(self, state: State) -> list[Node]:
        if not (result := state.tuning.folds):
            return []
        curves = [
            (name, state.theme[COLOURS[name]], scores.accuracy) for name, scores in result.scores
        ]
        return [self.overlay.show(state, curves), caption("Held-out accuracy by epoch, ± 1 s.d.")]
