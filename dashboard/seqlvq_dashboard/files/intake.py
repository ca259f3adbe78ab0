"""The file dialogs' commands. The current run stays until a preview is accepted."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from seqlvq import InputError

from ..commands import new_data
from ..data_choice import DataChoice, Origin
from . import Files, reading

if TYPE_CHECKING:
    from seqlvq.data import Upload

    from ..session import Session

READING = "Reading"
_ALIKE = {"train", "classify"}  # purposes that take the same files
_COLUMNS = "sequence", "label", "ids"
_RENAMING = "header", "delimiter", "sheet", "encoding"  # these give the columns other names


class Intake:
    def __init__(self, session: Session) -> None:
        self._session, self._store, self._player = session, session.store, session.player

    @property
    def files(self) -> Files:
        return self._store.state.files

    def update(self, **changes: Any) -> None:
        self._store.set(files=replace(self.files, **changes))

    def open(self, purpose: str | None = None) -> None:
        """Show the dialog. Earlier files are read again, since the run may have changed."""
        self._player.pause()
        before = self.files.purpose
        purpose = purpose or (before if before in _ALIKE else "train")
        if purpose != before and not {purpose, before} <= _ALIKE:
            self.clear()
        self.update(dialog="import", purpose=purpose)
        self._read()

    def close(self) -> None:
        self._stop()
        self.update(dialog=None, result=None, problem=None, received=None, exported=Files.exported)

    def open_export(self) -> None:
        self._player.pause()
        self.update(dialog="export", exported=Files.exported)

    def clear(self) -> None:
        self._stop()
        self.update(uploads=(), given={}, result=None, problem=None, received=None)

    def receiving(self, share: float) -> None:
        """Word of an upload. Files may be dropped on the page while the dialog is closed."""
        if share == 0:
            self.clear()
            self.open(self.files.purpose if self.files.dialog == "import" else "train")
        self.update(received=share)

    def refuse(self, problem: InputError) -> None:
        self.receiving(0)
        self.update(received=None, problem=problem)

    def take(self, uploads: Sequence[Upload]) -> None:
        purpose = "run" if uploads[0].name.endswith(".seqlvq") else self.files.purpose
        self.update(uploads=tuple(uploads), given={}, received=None, purpose=purpose)
        self._read()

    def correct(self, option: str, value: Any) -> None:
        """Read again with another option; None leaves it to the reader."""
        dropped = (option, *_COLUMNS) if option in _RENAMING else (option,)
        given = {name: old for name, old in self.files.given.items() if name not in dropped}
        self.update(given=given | ({} if value is None else {option: value}))
        self._read()

    def accept(self) -> None:
        """Start on the sequences or from the matrix, or go on with the saved run."""
        files, settings = self.files, self._store.state.settings
        if files.result is None:
            return
        on_disk = tuple(u.name for u in files.uploads if isinstance(u.content, bytes))
        if files.purpose == "train":
            found = files.result.preview
            origin = Origin(on_disk, files.given, new_data.habits(found, files.given))
            data = DataChoice(found.data.name, own=found.data, origin=origin)
            self._player.start(data, settings.replace(start_costs=None))
        elif files.purpose == "matrix":
            self._player.start(settings=settings.replace(start_costs=files.result.costs))
        elif files.purpose == "run":
            run, trainer = files.result, files.result.trainer
            origin = Origin(on_disk, habits=run.notes.get(new_data.NOTE, {}))
            name = str(trainer.train.name) or "Saved run"
            self._player.adopt(
                run, DataChoice(name, own=(trainer.train, trainer.test), origin=origin)
            )
        self.close()

    def _stop(self) -> None:
        for activity in self._store.state.activities:
            if activity.title == READING:
                activity.cancel()

    def _read(self) -> None:
        self.update(result=None, problem=None, exported=Files.exported)
        files, settled = self.files, self._session.between_epochs(lambda: self._store.state)

        def work(progress: Callable[[int, int], None], _: object) -> dict[str, Any]:
            try:
                return {"result": reading.read(files, settled, progress)}
            except InputError as problem:
                return {"problem": problem.with_traceback(None)}

        if files.uploads:
            self._session.background(READING, work, lambda outcome: self.update(**outcome))
