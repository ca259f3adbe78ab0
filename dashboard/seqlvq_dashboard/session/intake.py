"""The file dialogs' commands. The current run stays until a preview is accepted."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from seqlvq import InputError, limits
from seqlvq.io import Conventions, ReadOptions, Upload

from . import reading
from .data_choice import DataChoice, Origin
from .files_state import Files, Problem
from .jobs import Jobs
from .kernel_choice import KernelChoice
from .player import Player
from .recipe import Recipe
from .state import State
from .store import Store

READING = "Reading"
_PARSED_BYTES = 12  # of memory for each byte of a file of sequences
_ALIKE = {"train", "classify"}  # purposes that take the same files
_COLUMNS = "sequence", "label", "ids", "group", "order"
_RENAMING = "header", "delimiter", "sheet", "encoding"  # these give the columns other names


class Intake:
    def __init__(self, store: Store, jobs: Jobs, player: Player) -> None:
        self._store, self._jobs, self._player = store, jobs, player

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
        self._jobs.cancel(READING)
        self.update(dialog=None, result=None, problem=None, received=None, exported=Files.exported)

    def open_export(self) -> None:
        self._player.pause()
        self.update(dialog="export", exported=Files.exported)

    def clear(self) -> None:
        self._jobs.cancel(READING)
        self.update(uploads=(), given=(), result=None, problem=None, received=None)

    def receiving(self, share: float) -> None:
        """Word of an upload. Files may be dropped on the page while the dialog is closed."""
        if share == 0:
            self.clear()
            self.open(self.files.purpose if self.files.dialog == "import" else "train")
        self.update(received=share)

    def refuse(self, problem: InputError) -> None:
        self.receiving(0)
        self.update(received=None, problem=Problem.of(problem))

    def take(self, uploads: Sequence[Upload]) -> None:
        purpose = "run" if uploads[0].name.endswith(".seqlvq") else self.files.purpose
        self.update(uploads=tuple(uploads), given=(), received=None, purpose=purpose)
        self._read()

    def correct(self, option: str, value: Any) -> None:
        """Read again with another option; None leaves it to the reader."""
        dropped = {option}
        if option in _RENAMING:
            dropped.update(_COLUMNS)
        if option == "group":
            dropped.add("order")
        kept = tuple(entry for entry in self.files.given if entry[0] not in dropped)
        self.update(given=kept if value is None else (*kept, (option, value)))
        self._read()

    def accept(self) -> None:
        """Start on the sequences or from the matrix, or go on with the saved run."""
        files, settings = self.files, self._store.state.settings
        if files.result is None:
            return
        on_disk = tuple(u.name for u in files.uploads if isinstance(u.content, bytes))
        if files.purpose == "train":
            found, given = files.result.preview, ReadOptions(**files.options)
            origin = Origin(on_disk, given, Conventions.of(found, given))
            data = DataChoice(found.data.name, own=found.data, origin=origin)
            self._player.switch(data)
        elif files.purpose == "matrix":
            self._player.start(settings=settings.replace(start_costs=files.result.costs))
        elif files.purpose == "run":
            history, kernel = files.result.history, files.result.history.last.model.kernel
            origin = Origin(on_disk, conventions=files.result.conventions, saved=history)
            name = str(history.train.name) or "Saved run"
            data = DataChoice(name, own=(history.train, history.test), origin=origin)
            # On a kernel the run has no rule; that of the controls waits for alignment.
            start = history.start_settings
            start = start.replace(rule=settings.rule) if kernel else start
            self._player.adopt(history, Recipe(data, start, kernel and KernelChoice.of(kernel)))
        self.close()

    def _read(self) -> None:
        async def read(files: Files) -> None:
            state = self._store.state
            if files.purpose in ("classify", "matrix"):  # for the run that is on its way, if any
                state = await self._player.settled()
            try:
                self.update(result=await self._jobs.run(_read_in_budget, files, state))
            except InputError as error:
                self.update(problem=Problem.of(error))

        self.update(result=None, problem=None, exported=Files.exported)
        if self.files.uploads:
            self._jobs.start(read(self.files), READING)


def _read_in_budget(files: Files, state: State) -> Any:
    if files.purpose != "run":  # a model file says itself how large it is
        size = sum(len(upload.content) for upload in files.uploads)
        limits.request(_PARSED_BYTES * size, "Upload a sample.")
    return reading.read(files, state)
