"""What the Export menu holds."""

from collections.abc import Callable
from functools import partial

from ..files import downloads
from ..files.downloads import Download
from ..state import State
from ..ui.controls import button, courier_button, disabled
from ..ui.html import Node, el
from .curves import Curves
from .map import Map
from .scoring import ScoringMatrix
from .similarity import SimilarityMatrix

CARDS = ScoringMatrix, Curves, SimilarityMatrix, Map


def export_menu(
    state: State, save: Callable[[Download], None], save_picture: Callable[[str, str], None]
) -> list[Node]:
    on_kernel = state.snapshot.model.metric.kernel is not None
    settings = state.run.start_settings

    def offer(download: Download) -> Node:
        control = button(download.title, download.help, partial(save, download))
        return disabled(control, on_kernel and download.needs_costs)

    def picture(card: str, title: str) -> Node:
        control = button(title, "This view as a PNG file.", partial(save_picture, card, title))
        control[1]["aria-label"] = f"Picture of {title}"
        return disabled(control, state.enlarged not in (None, card))

    private = state.history.data.own is not None or settings.start_costs is not None
    link = courier_button("Copy link", "An address that trains this run again.", "link")
    run_notes = [
        "A run on a kernel has no model file or script." * on_kernel,
        "A link cannot hold your own data or matrix." * private,
    ]
    pictures = [picture(card.title, card.title) for card in CARDS]
    return [
        *_group(
            "Run",
            [offer(downloads.MODEL), offer(downloads.SCRIPT), disabled(link, private)],
            " ".join(run_notes).strip(),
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
        count = f" {last.done:,} of {last.total:,}" if last.total else ""
        text = el("span.cut", f"{last.title}…{count}")
        return el("p.outcome.row.muted", el("span.spinner"), text, role="status")
    text, worked = state.files.exported
    return el(f"p.outcome.small.{'good' if worked else 'bad'}", text, role="status")


def _whose(state: State) -> str:
    if not state.run.start_settings.per_class_costs:
        return ""
    shown = "The mean of the classes" if state.cost_class is None else f"Class {state.cost_class}"
    return f"{shown}, as chosen above the scoring matrix."


def _group(title: str, controls: list[Node], note: str) -> list[Node]:
    return [
        el("h3", title),
        el("div.offers", *controls),
        el("p.small.muted", note, hidden=not note),
    ]
