"""Messages, and the progress of background work."""

from functools import partial

from ...session.kernel_worker import TITLE
from ...session.state import RUN_WORK, State
from ...ui.controls import button
from ...ui.html import Node, el
from ..parts.base import View
from ..parts.work import work_parts
from .lesson import lesson_bar, lesson_words


class Notices(View):
    def prepare(self, state: State) -> str:
        return lesson_words(state)

    def render(self, state: State, words: str) -> list[Node]:
        # Frequent work shows elsewhere: a bar here would shake the page each time.
        rows = [
            el("div.notice.row", *work_parts(work, partial(self.session.jobs.cancel, work.title)))
            for work in state.activities
            if work.title not in (TITLE, *RUN_WORK)
        ]
        remark = state.remark and self._message("div.notice.row", state.remark)
        notice = state.notice and self._message("div.notice.row.failure", state.notice)
        return [lesson_bar(self, state, words), *rows, self._offer(state), notice or remark]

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
