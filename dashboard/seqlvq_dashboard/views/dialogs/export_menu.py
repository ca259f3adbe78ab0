"""What the Export menu holds."""

from collections.abc import Callable
from functools import partial

from ...session import downloads
from ...session.downloads import Download
from ...session.state import State
from ...ui.controls import button, courier_button
from ...ui.html import Node, el
from .figure_downloads import ENDINGS, FIGURES, Figure

WHOLE_RUN = downloads.MODEL, downloads.SCRIPT, downloads.REPLAY, downloads.METHODS


def export_menu(state: State, save: Callable[[Download], None]) -> list[Node]:
    on_kernel = state.snapshot.model.kernel is not None
    settings = state.history.start_settings

    def offer(download: Download) -> Node:
        idle = on_kernel and download.needs_costs
        return button(download.title, download.help, partial(save, download), disabled=idle)

    def formats(figure: Figure) -> Node:
        idle = not figure.is_ready(state)
        offers = {ending.upper(): figure.download(ending) for ending in ENDINGS}
        chips = (
            button(one.title, one.help, partial(save, one), look="chip", face=face, disabled=idle)
            for face, one in offers.items()
        )
        name = el("span.grow.muted" if idle else "span.grow", figure.title, title=figure.help)
        return el("div.row", name, *chips)

    private = state.recipe.data.own is not None or settings.start_costs is not None
    link = courier_button(
        "Copy link", "An address that trains this run again.", "link", disabled=private
    )
    return [
        *_group(
            "Run",
            [*map(offer, WHOLE_RUN), link],
            "A link cannot hold your own data or matrix." if private else "",
        ),
        *_group(
            "Scoring matrix",
            list(map(offer, downloads.MATRICES)),
            "A run on a kernel has no costs." if on_kernel else _whose(state),
        ),
        *_group("Tables", list(map(offer, (*downloads.TABLES, downloads.KERNEL))), ""),
        el("h3", "Figures"),
        el("div.figures", *map(formats, FIGURES)),
        progress_line(state),
    ]


def progress_line(state: State) -> Node:
    """Work under way, or else word of the last download."""
    if state.activities:
        last = state.activities[-1]
        doing = el("span.cut", f"{last.title}… {last.count}")
        return el("p.outcome.row.muted", el("span.spinner"), doing, role="status")
    text, worked = state.files.exported
    return el(f"p.outcome.small.{'good' if worked else 'bad'}", text, role="status")


def _whose(state: State) -> str:
    if not state.history.start_settings.per_class_costs:
        return ""
    shown = "The mean of the classes" if state.cost_class is None else f"Class {state.cost_class}"
    return f"{shown}, as chosen above the scoring matrix."


def _group(title: str, controls: list[Node], note: str) -> list[Node]:
    return [
        el("h3", title),
        el("div.offers", *controls),
        el("p.small.muted", note, hidden=not note),
    ]
