"""Messages, and the progress of background work."""

from functools import partial

from ...session.kernel_worker import TITLE
from ...session.state import Activity, State
from ...ui.controls import button
from ...ui.html import Handler, Node, el
from ..parts.base import View
from .lesson import lesson_bar


class Notices(View):
    def render(self, state: State, _: None) -> list[Node]:
        # Kernel views show their own progress: a bar here would shake the page on each change.
        rows = [self._progress(a) for a in state.activities if a.title != TITLE]
        notice = state.notice and self._message("div.notice.row.failure", state.notice)
        return [lesson_bar(self, state), *rows, self._offer(state), notice]

    def _offer(self, state: State) -> Node:
        if not (request := state.unmet):
            return None
        text = (
            "The real chromosomes do not come with seqlvq. "
            "Their 44 small files can be fetched from GitHub, once."
        )
        simulate = partial(self.player.fulfil, request.on("chromosomes-simulated"))
        ways = (
            button("Download", text, self.player.download),
            button("Use simulated ones", text, simulate),
        )
        return self._message("div.notice.row", text, *ways, name="Not now")

    def _message(self, tag: str, text: str, *actions: Node, name: str = "Dismiss") -> Node:
        help = "Hide this message (Esc)."
        dismiss = button(name, help, self.store.dismiss, icon="close", look="icon")
        return el(tag, el("span.grow", text, role="alert"), *actions, dismiss)

    def _progress(self, activity: Activity) -> Node:
        title, share = activity.title, activity.share
        cancel = Handler(f"Cancel {title}", lambda _: self.session.jobs.cancel(title))
        return el(
            "div.notice.row",
            el("span.grow", f"{title}…", role="status"),
            el("span.muted", activity.count),
            el("span.spinner") if share is None else el("progress", max=1, value=share),
            el("button", "Cancel", on=cancel, title="Stop this work."),
        )
