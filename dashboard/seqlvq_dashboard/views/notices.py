"""Messages, and the progress of background work."""

from ..kernel_worker import TITLE
from ..state import Activity, State
from ..ui.controls import button
from ..ui.html import Handler, Node, el
from .base import View
from .lesson import lesson_bar


class Notices(View):
    needs = ("notice", "activities", "lesson")

    def render(self, state: State, _: None) -> list[Node]:
        # Kernel views show their own progress: a bar here would shake the page on each change.
        rows = [_progress(activity) for activity in state.activities if activity.title != TITLE]
        rows.insert(0, lesson_bar(self, state))
        if notice := state.notice:
            actions = (button(name, notice.text, action) for name, action in notice.actions.items())
            dismiss = button(
                "Dismiss",
                "Hide this message (Esc).",
                lambda: self.store.set(notice=None),
                icon="close",
                look="icon",
            )
            text = el("span.grow", notice.text, role="alert")
            rows.append(el("div.notice.row" + ".failure" * notice.error, text, *actions, dismiss))
        return rows


def _progress(activity: Activity) -> Node:
    known = activity.total > 0
    cancel = Handler(f"Cancel {activity.title}", lambda _: activity.cancel())
    return el(
        "div.notice.row",
        el("span.grow", f"{activity.title}…", role="status"),
        el("span.muted", f"{activity.done} of {activity.total}" if known else ""),
        el("progress", max=activity.total, value=activity.done) if known else el("span.spinner"),
        el("button", "Cancel", on=cancel, title="Stop this work."),
    )
