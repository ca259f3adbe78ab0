"""The layer above the page, which holds the import dialog or the Export menu."""

from collections.abc import Callable

from seqlvq import export

from ...session import downloads
from ...session.session import Session
from ...session.state import State
from ...session.store import describe
from ...ui.controls import button
from ...ui.courier import Courier
from ...ui.html import Handler, Node, el
from ..parts.base import View
from .export_menu import export_menu
from .import_dialog import import_dialog


class FileDialog(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.intake = session.intake
        self.courier = Courier(self.intake, self.report, session.attempt)

    def is_visible(self, state: State) -> bool:
        return bool(state.files.dialog or self.drawn.files.dialog)

    def render(self, state: State, _: None) -> list[Node]:
        nodes = [el("div", self.courier, hidden=True)]
        if state.files.dialog == "import":
            content = import_dialog(state, self.intake, self._save_predictions)
            nodes.append(self._dialog("import", "Your own data", content))
        elif state.files.dialog == "export" and state.history:
            content = export_menu(state, self._save)
            nodes.append(self._dialog("export", f"Export epoch {state.snapshot.epoch}", content))
        return nodes

    def draw_hint(self, state: State, text: str) -> None:
        hint = [el("p.hint", text, role="alert")]
        self.html.show(el("div", self.courier, hidden=True), self._dialog("import", "Files", hint))
        self.drawn = state

    def report(self, text: str, worked: bool) -> None:
        self.intake.update(exported=(text, worked))

    def _dialog(self, kind: str, title: str, content: list[Node]) -> Node:
        close = button("Close", "Back to the run (Esc).", self._close, icon="close", look="icon")
        return el(
            f"dialog.{kind}",
            el("div.column", el("div.row", el("h2.grow", title), close), *content),
            aria_label=title,
            on_close=Handler("Dismiss the dialog", lambda _: self._close()),
        )

    def _close(self) -> None:
        self.courier.abandon()
        self.intake.close()

    def _save(self, download: downloads.Download) -> None:
        state = self.store.state
        whose = downloads.variant(state, download)
        name = downloads.file_name(state, whose + download.ending)
        self._deliver(name, download.content, state, self.session.on_loop)

    def _save_predictions(self) -> None:
        state = self.store.state
        if (found := state.files.result) and found.predictions:
            name = f"{downloads.slug(found.preview.data.name) or 'data'}-predictions.csv"
            self._deliver(name, export.table_csv, found.predictions, state.train.simulated)

    def _deliver(self, name: str, make: Callable[..., str | bytes], *arguments: object) -> None:
        async def deliver() -> None:
            try:
                content = await self.session.jobs.run(make, *arguments)
            except Exception as error:  # the page's own notices lie behind the dialog
                self.report(describe(error), False)
            else:
                if isinstance(content, str):
                    content = export.file_bytes(name, content)
                self.courier.download(name, content)

        self.report("", True)
        self.session.jobs.start_for_page(deliver(), f"Writing {name}")
