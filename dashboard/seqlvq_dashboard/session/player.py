"""Drives one tab's run. Commands return at once, and the engine works in the background."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Coroutine
from dataclasses import replace
from functools import partial
from operator import methodcaller
from typing import TYPE_CHECKING, Any

import numpy as np

import seqlvq
from seqlvq import LIVE, Settings, limits

from . import stability_check, undo
from .data_choice import DataChoice
from .jobs import Jobs
from .kernel_bench import Bench
from .kernel_choice import KernelChoice
from .recipe import Recipe, Request
from .state import LOADING, SPEEDS, TRAINING, Selection, State, Version
from .store import Store

if TYPE_CHECKING:
    from seqlvq import History, Run

MOST_WAITING = 20  # commands, so that a held key does not pile up minutes of work
MOST_UPLOADS = 8
_AROUND_LESSONS = "settings", "kernel", "stop_every", "tab", "enlarged", "cost_mode", "matrix_mode"
_RUN = "run"  # the purpose of the memory that a run's tables take

Action = Callable[["Run"], object]
_STEP = methodcaller("step")


class Player:
    """Commands take effect in their order. A new run cancels all that the old one had left."""

    def __init__(self, store: Store, jobs: Jobs) -> None:
        self.store, self._jobs = store, jobs
        self._turn = asyncio.Lock()
        self._commands: set[asyncio.Task] = set()
        self._playing: asyncio.Task | None = None
        self._spare: Run | None = None  # kept for its tables; the state's history is what counts

    @property
    def state(self) -> State:
        return self.store.state

    def start(self, data: DataChoice | None = None, settings: Settings | None = None) -> None:
        """Begin a new run. What is not given stays as it is."""
        state = self.state
        self.fulfil(
            Request(Recipe(data or state.data, settings or state.settings, state.kernel.driver))
        )

    def fulfil(self, request: Request) -> None:
        """If the new run cannot be made, the current one stays."""
        self._ask_for(request.recipe)
        self._command(self._load(request))
        if request.changes:
            self._command(self._apply(request.make_changes))
        if request.epochs:
            self.store.set(goal=request)
            self.play()

    def switch(self, data: DataChoice) -> None:
        recipe = self.state.switched_to(data)
        self._leave_lesson()
        self.fulfil(Request(recipe, inherits=True))

    def end_lesson(self) -> None:
        """Go back to the run from before it, or else start its data on the defaults."""
        if not self.state.lesson:  # the second click of two
            return
        before = self.state.before_lesson
        self._leave_lesson()
        if before and before.history:
            self._ask_for(before.recipe)
            self._replace(Version(before.recipe, before.bench, before.history, before.snapshot))
        else:
            self.start()

    def adopt(self, history: History, recipe: Recipe) -> None:
        """Go on with a run that was made earlier."""
        bench = Bench.of(history.train, history.test, recipe.settings)
        self._leave_lesson()
        self._ask_for(recipe)
        self._replace(Version(recipe, bench, history, history.last))

    def undo(self) -> None:
        """Bring back the run, or the epochs, that were replaced last."""
        state = self.state
        if state.loading:
            self.cancel()
        elif state.undo:
            self._return_to(state.undo[-1])
            self.store.set(undo=state.undo[:-1], redo=undo.with_current(state.redo, state))

    def redo(self) -> None:
        state = self.state
        if state.redo:
            self._return_to(state.redo[-1])
            self.store.set(redo=state.redo[:-1], undo=undo.with_current(state.undo, state))

    def cancel(self) -> None:
        """Stop loading or training. The run stays as it was last shown."""
        if not self.state.history:
            self.fulfil(Request(Recipe(State.data, State.settings)))
        elif self.state.loading:
            self._give_up()
        else:
            self._drop_commands()
            self.store.set(settings=self.state.shown_settings)

    def rest(self) -> None:
        """Nobody is watching: stop playing, unless it is towards a link's epoch."""
        if not self.state.goal:
            self.pause()
        if not self._commands - {self._playing} and not self.state.playing:
            self._spare = None
            self._jobs.account.release(_RUN)

    def download(self) -> None:
        """Fetch the chromosomes, and then start the run that was waiting for them."""

        async def fetch(request: Request) -> None:
            await self._jobs.run(seqlvq.data.fetch, self._jobs.current.count)
            self.fulfil(request)

        if request := self.state.unmet:
            self.store.set(unmet=None)
            self._jobs.start(fetch(request), "Downloading the chromosomes")

    def choose_kernel(self, kernel: KernelChoice) -> None:
        """Show a kernel. A new run starts if that changes what LVQ runs on."""
        before = self.state.kernel.driver
        self.store.set(kernel=kernel, kernels_paused=False)
        if kernel.driver != before:
            self.start()

    def cancel_kernels(self) -> None:
        """Stop fitting kernels. If a new run waits for one, the current run stays."""
        self.store.set(kernels_paused=True)
        if self.state.loading and self.state.kernel.driver:
            self._give_up()

    def change(self, **values: Any) -> None:
        """Change settings: within the run if they are all `LIVE`, or else in a new one."""
        state, history = self.state, self.state.history
        settings = state.settings.replace(**values)
        if settings == state.settings:
            return
        begun = history and (history.last.epoch or history.changes or state.playing)
        if begun and not state.loading and set(values) <= set(LIVE):
            self.store.set(settings=settings, goal=None)
            self._command(self._apply(methodcaller("change", **values)))
        else:
            self.start(settings=settings)

    def edit_cost(self, symbol: str | None, other: str | None, cost: float, label: Any) -> None:
        self.store.set(goal=None)
        self._command(self._apply(methodcaller("edit_cost", symbol, other, cost, label)))

    def edit_affine(self, name: str, cost: float, label: Any) -> None:
        self.store.set(goal=None)
        self._command(self._apply(methodcaller("edit_affine", name, cost, label)))

    def step(self) -> None:
        """Train one epoch on from the one that is shown."""
        self.pause()
        if len(self._commands) < MOST_WAITING:
            self._command(self._apply(self._next_epoch()))

    def play(self, until: int | None = None) -> None:
        if not self.state.playing:
            self._play(self._replay() if self.state.goal else self._paced(until))

    def pause(self) -> None:
        if self._playing:
            self._playing.cancel()
            self.store.set(playing=False)

    def toggle(self) -> None:
        if self.state.playing:
            self.pause()
        else:
            self.play()

    def show(self, epoch: int) -> None:
        """Show an earlier epoch. The later ones stay until training goes on from here."""
        self.pause()
        if self.state.history and not self.state.loading:
            self.store.set(snapshot=self.state.history.at(epoch))
            self.store.set(settings=self.state.shown_settings)

    def back(self) -> None:
        if self.state.history:
            self.show(self.state.snapshot.epoch - 1)

    def forward(self) -> None:
        """Show the next epoch, which is trained first if there is none yet."""
        state = self.state
        if state.history and state.snapshot is not state.history.last:
            kept = (snapshot.epoch for snapshot in state.history.snapshots)
            self.show(next(epoch for epoch in kept if epoch > state.snapshot.epoch))
        else:
            self.step()

    async def settled(self) -> State:
        """The state once the run or the epoch that is on its way has arrived."""
        while True:
            async with self._turn:
                if not (self.state.loading and self._commands):
                    return self.state
            await asyncio.sleep(0)  # another run was asked for meanwhile, and takes its turn

    async def idle(self) -> None:
        """Wait until no command is left."""
        while self._commands:
            await asyncio.wait(self._commands)

    def _command(self, work: Coroutine) -> asyncio.Task:
        task = self._jobs.start(work)
        self._commands.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: asyncio.Task) -> None:
        self._commands.discard(task)
        if task is self._playing:
            self._playing = None
            self.store.set(playing=False)

    def _drop_commands(self) -> None:
        for command in self._commands - {asyncio.current_task()}:
            command.cancel()
        self.store.set(playing=False)

    def _ask_for(self, recipe: Recipe) -> None:
        """Drop all that is under way, and let the controls show `recipe`."""
        self._drop_commands()
        self.store.dismiss()
        data, kernel = recipe.data, self.state.kernel.driven_by(recipe.driver)
        self.store.set(data=data, settings=recipe.settings, kernel=kernel, goal=None, loading=True)
        uploads = self.state.uploads
        if data.own is not None and not any(other.own is data.own for other in uploads):
            self.store.set(uploads=(*uploads, data)[-MOST_UPLOADS:])

    async def _load(self, request: Request) -> None:
        def make() -> tuple[Run, Recipe, Bench, str | None]:
            bench = request.recipe.bench(state.recipe, state.bench)
            recipe, remark = request.suited(bench)
            return recipe.run(bench), recipe, bench, remark

        async with self._turn:
            state, self._spare = self.state, None
            try:
                run, recipe, bench, remark = await self._jobs.run_for(_RUN, LOADING, make)
            except seqlvq.data.ChromosomesMissing:
                self._give_up()
                self.store.set(unmet=request)
                return
            except Exception:
                self._give_up()
                raise
            self._spare = run
            self._replace(Version(recipe, bench, run.history, run.snapshot))
            labels = bench.train.classes.tolist() if recipe.settings.per_class_costs else []
            shown = {str(label): label for label in labels}.get(request.shown_class or "")
            self.store.set(remark=remark or self.state.remark, cost_class=shown)

    def _replace(self, version: Version) -> None:
        self.store.set(undo=undo.before_replacing(self.state), redo=())
        self._show(version)

    def _return_to(self, version: Version) -> None:
        self._leave_lesson()
        self._ask_for(version.recipe)
        self._show(version)

    def _leave_lesson(self) -> None:
        """Put back the controls that it has set."""
        if self.state.lesson:
            before = self.state.before_lesson or State()
            controls = {name: getattr(before, name) for name in _AROUND_LESSONS}
            self.store.set(lesson=None, before_lesson=None, **controls)

    def _show(self, version: Version) -> None:
        state, recipe, bench = self.state, version.recipe, version.bench
        if not state.history or bench.train is not state.train:
            mistakes = version.snapshot.train.predicted != bench.train.label_codes()
            selection = Selection(row=int(np.argmax(mistakes)))  # the first is worth a look
            self.store.set(selection=selection, cell=None, confusion=None, symbol_order=())
        self._jobs.cancel(stability_check.TITLE)
        self.store.set(recipe=recipe, bench=bench, cost_class=None, landmark=None)
        self.store.set(history=version.history, snapshot=version.snapshot)
        self.store.set(settings=self.state.shown_settings, loading=False)

    def _give_up(self) -> None:
        """Drop what was meant for a run that could not be made, and go back to one that works."""
        state, usual = self.state, Recipe(State.data, State.settings)
        if state.history:
            self._ask_for(replace(state.recipe, settings=state.shown_settings))
        elif Recipe(state.data, state.settings, state.kernel.driver) != usual:
            self.fulfil(Request(usual))
            return
        else:
            self._ask_for(usual)
        self.store.set(loading=False)

    async def _advance(self, action: Action) -> History:
        """The history after `action`. Cancelled work keeps its `Run`, so that none is shared."""
        history, shown = self.state.history, self.state.snapshot
        if shown is not history.last:
            history = history.until(shown.epoch)
        run, self._spare = self._spare, None
        if run is None or run.history is not history:
            run = seqlvq.Run.resume(history)
        try:
            await self._jobs.run_for(_RUN, TRAINING, partial(action, run))
        except Exception:
            self.store.set(goal=None, settings=self.state.shown_settings)
            raise
        self._spare = run
        return run.history

    def _next_epoch(self) -> Action:
        return self.state.goal.step if self.state.goal else _STEP

    def _publish(self, history: History) -> None:
        state, old = self.state, self.state.history
        if history is old:
            return
        if (history.last.epoch, len(history.changes)) <= (old.last.epoch, len(old.changes)):
            self.store.set(undo=undo.with_current(state.undo, state), redo=())
        self.store.set(history=history, snapshot=history.last)
        if len(history.changes) != len(old.changes) and len(self._commands - {self._playing}) < 2:
            self.store.set(settings=self.state.shown_settings)  # no further change is waiting
        if state.goal and history.last.epoch >= state.goal.epochs:
            self.store.set(goal=None)

    async def _apply(self, action: Action) -> None:
        async with self._turn:
            self._publish(await self._advance(action))

    def _play(self, loop: Coroutine) -> None:
        self.store.set(playing=True)
        self._playing = self._command(loop)

    async def _paced(self, until: int | None) -> None:
        """Each epoch is trained while the one before is painted, and none is skipped.

        A tab that has gone paints nothing, so its training stops at once.
        """
        due = time.monotonic()
        while True:
            async with self._turn:
                history = await self._advance(_STEP)
                await self.store.drawn.wait()
                await asyncio.sleep(due - time.monotonic())
                self._publish(history)
            epoch, due = history.last.epoch, time.monotonic() + SPEEDS[self.state.speed]
            if epoch == until or epoch % (self.state.stop_every or limits.EPOCHS) == 0:
                return

    async def _replay(self) -> None:
        """As fast as it goes, whatever is painted."""
        while goal := self.state.goal:
            await self._apply(goal.step)
