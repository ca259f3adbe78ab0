"""What the Export menu holds."""

from collections.abc import Callable
from functools import partial

from ...session import downloads
from ...session.downloads import Download
from ...session.state import State
from ...ui.controls import button, courier_button
from ...ui.html import Node, el
from ..cards.curves import Curves
from ..cards.map import Map
from ..cards.scoring import ScoringMatrix
from ..cards.similarity import SimilarityMatrix

CARDS = ScoringMatrix, Curves, SimilarityMatrix, Map


def export_menu(
    state: State, save: Callable[[Download], None], save_picture: Callable[[str, str], None]
) -> list[Node]:
    on_kernel = state.snapshot.model.kernel is not None
    settings = state.history.start_settings

    def offer(download: Download) -> Node:
        idle = on_kernel and download.needs_costs
        return button(download.title, download.help, partial(save, download), disabled=idle)

    def picture(card: str, title: str) -> Node:
        take, hidden = partial(save_picture, card, title), state.enlarged not in (None, card)
        return button(
            f"Picture of {title}", "This view as a PNG file.", take, face=title, disabled=hidden
        )

    private = state.recipe.data.own is not None or settings.start_costs is not None
    link = courier_button(
        "Copy link", "An address that trains this run again.", "link", disabled=private
    )
    pictures = [picture(card.title, card.title) for card in CARDS]
    return [
        *_group(
            "Run",
            [offer(downloads.MODEL), offer(downloads.SCRIPT), link],
            "A link cannot hold your own data or matrix." if private else "",
        ),
        *_group(
            "Scoring matrix",
            list(map(offer, downloads.MATRICES)),
            "A run on a kernel has no costs." if on_kernel else _whose(state),
        ),
        *_group("Tables", list(map(offer, (*downloads.TABLES, downloads.KERNEL))), ""),
        *_group(
            "Pictures",
            [*pictures, picture("tabs", f"{state.tab} tab")],
            "Enlarge a view first for a larger picture.",
        ),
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
