"""A sweep over one or two settings: its form, its ranking, and its curves or grid."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import seqlvq

from ....session import trials
from ....session.state import State
from ....session.tuning_state import SWEEP, Axis, Kept, sweepable
from ....ui.controls import button, entry, select
from ....ui.html import Node, el
from .part import Trial, line_key, plain
from .plots import Figure


class Sweep(Trial):
    kind, noun = SWEEP, "Sweep"
    hint = "The ranking uses a held-out part of the training rows, never the test rows."

    def fields(self, state: State) -> list[Node]:
        help = "Runs of each candidate, each on its own split."
        return [self.count_field(state, "seeds", help, 1, 20)]

    def more_fields(self, state: State) -> Node:
        run = state.settings, bool(state.kernel.driver)
        first, second = state.tuning.axes(*run)
        axes = (
            *self._axis("first", first, sweepable(*run)),
            *self._axis("second", second, ["", *sweepable(*run, first)]),
        )
        return el("div.row.compact.axes", *axes)

    def _axis(self, key: str, axis: Axis | None, names: list[str]) -> list[Node]:
        chooser = select(
            f"{key.capitalize()} setting",
            "A setting to vary. Only those that have an effect on this run are offered.",
            {name: plain(name) or "no second setting" for name in names},
            axis.name if axis else "",
            lambda name: self.set(**{key: Axis.suggested(name) if name else None}),
        )
        if not axis:
            return [chooser]
        values = entry(
            f"{key.capitalize()} values",
            "The values to try, with commas between them.",
            axis.text,
            lambda text: self.set(**{key: replace(axis, text=text)}),
        )
        return [chooser, values]

    def about(self, kept: Kept) -> str:
        return f"{' and '.join(kept.result[0].values)} on {kept.recipe.data.title}"

    def basis(self, kept: Kept) -> str:
        """Without the values that the swept settings happened to have."""
        basis = kept.result.basis
        usual = {name: seqlvq.Settings.declared(name).default for name in kept.result[0].values}
        return str(replace(basis, settings=basis.settings.replace(**usual)))

    def table(self, kept: Kept) -> list[list[str]]:
        """Only the score that ranks; the download has the others."""
        ranking = kept.result
        others = set(ranking[0].validation.HEADINGS) - {ranking[0].measure.replace("_", " ")}
        columns = (
            column for column in zip(*ranking.table(), strict=True) if column[0] not in others
        )
        return list(map(list, zip(*columns, strict=True)))

    def row(self, state: State, kept: Kept, place: int, cells: list[Node]) -> Node:
        ranking, colours = kept.result, seqlvq.plot.RUN_COLOURS
        candidate = ranking[place]
        loaded = trials.is_in_use(state, kept, candidate.settings)
        load = button(
            f"Load {plain(candidate.label)}",
            "Train with these settings on all training rows.",
            lambda: self.use(kept, candidate.settings),
            look="chip",
            pressed=loaded,
            face="Loaded" if loaded else "Load",
        )
        curves = not _is_grid(kept) and len(ranking) <= len(colours)
        rank = el("td", line_key(colours[place]) if curves else None, str(candidate.rank))
        look, click = "tr.own" if loaded else "tr", load.attributes["on"]
        return el(look, rank, *cells[1:], el("td", load), on=click)

    def advice(self, state: State, kept: Kept) -> Node:
        return el("p.small.muted", "Candidates that tie share a rank. A click loads one.")

    def draw(self, kept: Kept) -> Any:
        return seqlvq.plot.sweep(kept.result)

    def figure(self, state: State) -> Figure | None:
        if not (state.enlarged and (kept := state.tuning.shown(SWEEP))):
            return None
        if not _is_grid(kept):
            return Figure((kept,), lambda: self.draw(kept), (("Mean ± s.d. of the seeds.",),))
        by_label = {candidate.label: candidate for candidate in kept.result}
        used = (one for one in kept.result if trials.is_in_use(state, kept, one.settings))
        loaded = next(used, None)
        return Figure(
            (kept, loaded),
            lambda: seqlvq.plot.sweep(kept.result, marked=loaded),
            (("Mean ± s.d. of the seeds.",),),
            on_cell=lambda cell: self.use(kept, by_label[cell["settings"]].settings),
        )


def _is_grid(kept: Kept) -> bool:
    ranking = kept.result
    tried = [{one.values[name] for one in ranking} for name in ranking[0].values]
    return len(tried) == 2 and min(map(len, tried)) > 1
