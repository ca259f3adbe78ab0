"""Drives one tab's run. Commands return at once, and the engine works in the background."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import replace
from operator import methodcaller
from typing import TYPE_CHECKING, Any

import numpy as np

import seqlvq
from seqlvq import LIVE, Settings, limits

from . import stability_check
from .data_choice import DataChoice
from .jobs import Jobs
from .kernel_bench import Bench
from .kernel_choice import KernelChoice
from .recipe import Recipe, Request
from .state import SPEEDS, Selection, State
from .store import Store

if TYPE_CHECKING:
    from seqlvq import Change, History, Run

MOST_WAITING = 20  # commands, so that a held key does not pile up minutes of work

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

    def start(
        self,
        data: DataChoice | None = None,
        settings: Settings | None = None,
        epochs: int = 0,
        changes: Sequence[Change] = (),
    ) -> None:
        """Begin a new run and train it to `epochs`, making the `changes` on the way.

        What is not given stays as it is. If the new run cannot be made, the current one stays.
        """
        state = self.state
        recipe = Recipe(data or state.data, settings or state.settings, state.kernel.driver)
        self.fulfil(Request(recipe, epochs, tuple(changes)))

    def fulfil(self, request: Request) -> None:
        self._ask_for(request.recipe)
        self._command(self._load(request))
        if request.changes or request.epochs:
            self._play(self._replay(request))

    def adopt(self, history: History, recipe: Recipe) -> None:
        """Go on with a run that was made earlier."""
        self._ask_for(recipe)
        self._show_run(history, recipe, Bench.of(history.train, history.test, recipe.settings))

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
        begun = history and (history.last.epoch or history.changes or state.playing)
        if begun and not state.loading and set(values) <= set(LIVE):
            self.store.set(settings=settings)
            self._command(self._apply(methodcaller("change", **values)))
        else:
            self.start(settings=settings)

    def edit_cost(self, symbol: str | None, other: str | None, cost: float, label: Any) -> None:
        self._command(self._apply(methodcaller("edit_cost", symbol, other, cost, label)))

    def step(self) -> None:
        """Train one epoch on from the one that is shown."""
        self.pause()
        if len(self._commands) < MOST_WAITING:
            self._command(self._apply(_STEP))

    def play(self, until: int | None = None) -> None:
        if not self.state.playing:
            self._play(self._paced(until))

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
        async with self._turn:
            return self.state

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

    def _ask_for(self, recipe: Recipe) -> None:
        """Drop all that is under way, and let the controls show `recipe`."""
        for command in self._commands - {asyncio.current_task()}:
            command.cancel()
        self.store.dismiss()
        kernel = self.state.kernel.driven_by(recipe.driver)
        self.store.set(data=recipe.data, settings=recipe.settings, kernel=kernel)
        self.store.set(playing=False, loading=True)

    async def _load(self, request: Request) -> None:
        async with self._turn:
            state = self.state
            try:
                run, bench = await self._jobs.run(request.recipe.make, state.recipe, state.bench)
            except seqlvq.data.ChromosomesMissing:
                self._give_up()
                self.store.set(unmet=request)
                return
            except Exception:
                self._give_up()
                raise
            self._spare = run
            self._show_run(run.history, request.recipe, bench)

    def _show_run(self, history: History, recipe: Recipe, bench: Bench) -> None:
        if not self.state.history or bench.train is not self.state.train:
            mistakes = history.last.train.predicted != bench.train.label_codes()
            selection = Selection(row=int(np.argmax(mistakes)))  # the first is worth a look
            self.store.set(selection=selection, cell=None, confusion=None, symbol_order=())
        self._jobs.cancel(stability_check.TITLE)
        self.store.set(recipe=recipe, bench=bench, cost_class=None, landmark=None)
        self._publish(history)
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
        await self._jobs.run(action, run)
        self._spare = run
        return run.history

    def _publish(self, history: History) -> None:
        self.store.set(history=history, snapshot=history.last)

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

    async def _replay(self, request: Request) -> None:
        for epoch in range(request.epochs + 1):
            if epoch:
                await self._apply(_STEP)
            for change in request.changes:
                if change.epoch == epoch:
                    await self._apply(methodcaller("apply", change))
                    self.store.set(settings=self.state.shown_settings)
