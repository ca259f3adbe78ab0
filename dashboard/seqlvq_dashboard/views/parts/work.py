"""Slow work in words, with its bar and its Cancel button."""

from collections.abc import Callable

from ...session.state import Activity
from ...ui.html import Handler, Node, el


def work_parts(work: Activity, cancel: Callable[[], object] | None) -> list[Node]:
    stop = cancel and Handler(f"Cancel {work.title}", lambda _: cancel())
    return [
        el("span.grow", f"{work.title}…", role="status"),
        el("button", "Cancel", on=stop, title="Stop this work.") if stop else None,
        el("progress", max=1, aria_label=work.title, value=work.share or None),
        el("span.muted.left", ", ".join(filter(None, [work.count, time_left(work.left)]))),
    ]


def time_left(seconds: int | None) -> str:
    if seconds is None:
        return ""
    return (
        f"about {max(seconds, 1)} s left" if seconds < 90 else f"about {seconds / 60:.0f} min left"
    )
