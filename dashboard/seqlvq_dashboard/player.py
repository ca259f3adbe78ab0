"""Drives one tab's run. Commands return at once; the engine works on the tab's own thread."""

from __future__ import annotations

import asyncio
import threading
import time
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

import seqlvq
from seqlvq import LIVE, Settings, limits

from .data_choice import DataChoice
from .kernel_bench import Bench
from .kernel_choice import KernelChoice
from .state import SPEEDS, History, Selection, State, Store

if TYPE_CHECKING:
    from seqlvq import Change, Run

Retry = Callable[[str], None]
"""Starts again a run whose chromosomes were missing, on the data set of the given name."""

MOST_WAITING = 20  # commands, so that a held key does not pile up minutes of work


class Player:
    """Commands take effect in their order. A new run cancels all that the old one had left."""

    def __init__(self, store: Store, on_missing: Callable[[Retry], None]) -> None:
        self.store = store
        self._on_missing = on_missing
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="seqlvq-player")
        self._turn = asyncio.Lock()
        self._commands: set[asyncio.Task] = set()
        self._playing: asyncio.Task | None = None
        self._abandoned = threading.Event()  # set once the run being made is no longer wanted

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
        data, settings = data or self.state.data, settings or self.state.settings
        old, choice, driver = self.state.history, self.state.kernel, self.state.kernel.driver
        abandoned, soft = threading.Event(), bool(settings.beta)

        def check(*_: object) -> None:
            if abandoned.is_set():
                raise CancelledError

        def make() -> History:
            if old and (old.data, old.run.start_settings.seed) == (data, settings.seed):
                bench = old.bench
                bench = bench if bench.soft == soft else Bench(bench.train, bench.test, soft)
            else:
                bench = Bench(*data.split(settings.seed), soft)
            with seqlvq.kernels.reporting(check):
                kernel = driver and bench.kernel(driver)
                run = seqlvq.Run(bench.train, bench.test, settings, kernel=kernel)
            return History.of(run, data, bench, driver)

        def retry(name: str) -> None:
            self.store.set(kernel=choice)
            self.start(replace(data, name=name), settings, epochs, changes)

        self._replace(make, data, settings, retry)
        self._abandoned = abandoned
        if changes or epochs:
            self._play(self._replay(epochs, changes))

    def adopt(self, run: Run, data: DataChoice | None = None) -> None:
        """Go on with a run made elsewhere. `data` tells how its sequences were chosen."""
        train, test = run.trainer.train, run.trainer.test
        data = data or DataChoice(train.name or "Saved run", own=(train, test))
        self.store.set(kernel=replace(self.state.kernel, drives=False))
        self._replace(partial(History.of, run, data), data, run.snapshot.settings)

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
            self._cancel()
            self._give_up()

    def change(self, **values: Any) -> None:
        """Change settings: within the run if they are all `LIVE`, or else in a new one."""
        state = self.state
        settings = state.settings.replace(**values)
        begun = state.history and (state.history.last or state.history.changes or state.playing)
        if begun and not state.loading and set(values) <= set(LIVE):
            self.store.set(settings=settings)
            self._command(self._apply(lambda run: run.change(**values)))
        else:
            self.start(settings=settings)

    def edit_cost(self, symbol: str | None, other: str | None, cost: float, label: Any) -> None:
        self._command(self._apply(lambda run: run.edit_cost(symbol, other, cost, label)))

    def step(self) -> None:
        """Train one epoch on from the one that is shown."""
        self.pause()
        if len(self._commands) < MOST_WAITING:
            self._command(self._apply(lambda run: run.step()))

    def play(self, until: int | None = None) -> None:
        if not self.state.playing:
            self._play(self._paced(until))

    def pause(self) -> None:
        if self._playing and self.state.playing:
            self._playing.cancel()
            self.store.set(playing=False)
            self._command(self._settle())

    def toggle(self) -> None:
        self.pause() if self.state.playing else self.play()

    def show(self, epoch: int) -> None:
        """Show an earlier epoch. The later ones stay until training goes on from here."""
        self.pause()
        if self.state.history and not self.state.loading:
            snapshot, settings = self.state.history.at(epoch), self.state.settings
            same = snapshot.settings.changed() == settings.changed()
            self.store.set(snapshot=snapshot, settings=settings if same else snapshot.settings)

    def back(self) -> None:
        if self.state.history:
            self.show(self.state.snapshot.epoch - 1)

    def forward(self) -> None:
        """Show the next epoch, which is trained first if there is none yet."""
        state = self.state
        if state.history and state.snapshot.epoch < state.history.last:
            self.show(min(e for e in state.history.snapshots if e > state.snapshot.epoch))
        else:
            self.step()

    async def with_run(self, work: Callable[[Run], Any]) -> Any:
        """The result of `work(run)`, done between two epochs, as saving a run needs."""
        async with self._turn:
            return await self._work(work, self.state.run)

    async def idle(self) -> None:
        """Wait until no command is left."""
        while self._commands:
            await asyncio.wait(self._commands)

    def close(self) -> None:
        self._cancel()
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _cancel(self) -> None:
        self._abandoned.set()
        for command in self._commands:
            command.cancel()

    def _command(self, work: Coroutine) -> asyncio.Task:
        task = asyncio.ensure_future(work)
        self._commands.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: asyncio.Task) -> None:
        self._commands.discard(task)
        if task is self._playing:
            self._playing = None
            self.store.set(playing=False)
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            self.store.fail(error)

    def _work(self, function: Callable[..., Any], *arguments: Any) -> asyncio.Future:
        return asyncio.get_running_loop().run_in_executor(self._thread, function, *arguments)

    def _replace(
        self,
        make: Callable[[], History],
        data: DataChoice,
        settings: Settings,
        retry: Retry | None = None,
    ) -> None:
        self._cancel()
        self.store.set(data=data, settings=settings, playing=False, loading=True, notice=None)
        self._command(self._load(make, retry))

    async def _load(self, make: Callable[[], History], retry: Retry | None = None) -> None:
        async with self._turn:
            try:
                history = await self._work(make)
            except Exception as error:
                self._give_up()
                if retry and isinstance(error, seqlvq.data.ChromosomesMissing):
                    self._on_missing(retry)
                    return
                raise
            if not self.state.history or history.run.trainer.train is not self.state.train:
                row = _first_mistake(history.run)
                self.store.set(selection=Selection(row=row), cell=None, confusion=None, table_of=0)
            snapshot = history.at(history.last)
            self.store.set(history=history, snapshot=snapshot, cost_class=None, loading=False)

    def _give_up(self) -> None:
        """Drop what was meant for a run that could not be made, and go back to one that works."""
        for command in self._commands - {asyncio.current_task()}:
            command.cancel()
        state, first = self.state, State()
        driver = state.history and state.history.driver
        kernel = replace(driver or state.kernel, drives=bool(driver))
        if state.kernel.driver == driver:
            kernel = state.kernel
        self.store.set(loading=False, playing=False, kernel=kernel)
        if state.history:
            self.store.set(data=state.history.data, settings=state.snapshot.settings)
            self._command(self._settle())
        elif state.data != first.data or state.settings.changed() or state.kernel.driver:
            self.store.set(data=first.data, settings=first.settings, loading=True)
            split = first.data.split(first.settings.seed)
            self._command(self._load(lambda: History.of(seqlvq.Run(*split), first.data)))

    async def _advance(self, action: Callable[[Run], object]) -> History:
        history, epoch = self.state.history, self.state.snapshot.epoch

        def work() -> History:
            if history.run.snapshot.epoch != epoch:
                history.run.rewind(epoch)
            action(history.run)
            return history.renewed()

        return await self._work(work)

    def _publish(self, history: History) -> None:
        self.store.set(history=history, snapshot=history.at(history.last))

    async def _apply(self, action: Callable[[Run], object]) -> None:
        async with self._turn:
            self._publish(await self._advance(action))

    async def _settle(self) -> None:
        """Forget an epoch that was under way when it was cancelled, and so was never shown."""
        async with self._turn:
            history = self.state.history

            def work(run: Run) -> History:
                run.rewind(min(run.snapshot.epoch, history.last))
                return history.renewed()

            if history and (settled := await self._work(work, history.run)).last < history.last:
                self.store.set(history=settled, snapshot=settled.at(self.state.snapshot.epoch))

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
                history = await self._advance(lambda run: run.step())
                await self.store.drawn.wait()
                await asyncio.sleep(due - time.monotonic())
                self._publish(history)
            due = time.monotonic() + SPEEDS[self.state.speed]
            if (
                history.last == until
                or history.last % (self.state.stop_every or limits.EPOCHS) == 0
            ):
                return

    async def _replay(self, epochs: int, changes: Sequence[Change]) -> None:
        def make(change: Change, run: Run) -> None:
            getattr(run, change.method)(**change.arguments)

        for epoch in range(epochs + 1):
            if epoch:
                await self._apply(lambda run: run.step())
            for change in changes:
                if change.epoch == epoch:
                    await self._apply(partial(make, change))
                    self.store.set(settings=self.state.snapshot.settings)


def _first_mistake(run: Run) -> int:
    """A training row worth a look: the first that is classified wrongly, if any is."""
    return int(np.argmax(run.snapshot.train.predicted != run.trainer.train.label_codes()))
