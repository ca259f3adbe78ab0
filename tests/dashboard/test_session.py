"""The player and background work, with a stand-in for the painter and no browser."""

import asyncio
import functools
import gc
import subprocess
import sys
import threading
import tracemalloc
from dataclasses import astuple

import numpy as np

import seqlvq
from dashboard_runs import reference
from seqlvq import Settings, limits
from seqlvq_dashboard.session.data_choice import DataChoice
from seqlvq_dashboard.session.recipe import Recipe, Request
from seqlvq_dashboard.session.session import Session
from seqlvq_dashboard.session.state import State


def on_loop(test):
    @functools.wraps(test)
    def run(**fixtures):
        asyncio.run(asyncio.wait_for(test(**fixtures), 120))

    return run


def opened(paint=lambda state: None, **state):
    session = Session(State(speed="top", **state), asyncio.get_running_loop())

    async def painter():
        while True:
            paint(await session.store.take())

    session.painter = asyncio.ensure_future(painter())
    session.player.start()
    return session


def assert_same(state, run):
    assert state.snapshot.costs == run.snapshot.costs
    for name, curve in run.curves.items():
        np.testing.assert_array_equal(state.history.curves[name], curve)


@on_loop
async def test_twenty_tabs_playing_at_once_each_get_their_own_run():
    tabs = [opened(settings=Settings(seed=seed), stop_every=3) for seed in range(20)]
    for tab in tabs:
        tab.player.play()
    for seed, tab in enumerate(tabs):
        await tab.player.idle()
        assert_same(tab.store.state, reference(epochs=3, settings=Settings(seed=seed)))


@on_loop
async def test_a_tab_in_a_long_epoch_holds_up_neither_its_pause_nor_another_tab(monkeypatch):
    heavy, light, release = opened(), opened(stop_every=2), threading.Event()
    await heavy.player.idle()
    slow, entered = heavy.store.state.history.experiment, asyncio.Event()
    step, loop = seqlvq.Run.step, asyncio.get_running_loop()

    def long_step(run):
        if run.history.experiment is slow:
            loop.call_soon_threadsafe(entered.set)
            release.wait(60)
        return step(run)

    monkeypatch.setattr(seqlvq.Run, "step", long_step)
    heavy.player.play()
    await entered.wait()
    light.player.play()
    await light.player.idle()
    heavy.player.pause()
    assert light.store.state.snapshot.epoch == 2 and not heavy.store.state.playing
    release.set()
    await heavy.player.idle()
    assert_same(heavy.store.state, reference())  # the epoch that was never shown is gone


@on_loop
async def test_rapid_commands_never_mix_two_runs():
    seen, rng = [], np.random.default_rng(0)
    tab = opened(seen.append)
    player = tab.player
    switches = [functools.partial(player.start, DataChoice(n)) for n in ("gap", "replacement")]
    commands = [*switches, player.start, player.play, player.play, player.pause, player.back]
    for _ in range(150):
        rng.choice([*commands, player.step, player.forward])()
        await asyncio.sleep(rng.uniform(0, 0.02))
    player.pause()
    await player.idle()
    shown = [state for state in seen if state.history]
    longest = max(state.history.last.epoch for state in shown)
    truth = {name: reference(name, longest) for name in ("gap", "replacement")}
    assert longest > 0 and {state.recipe.data.name for state in shown} == set(truth)
    for state in shown:
        run, last = truth[state.recipe.data.name], state.history.last.epoch
        assert state.notice is None
        assert state.snapshot.costs == run.at(state.snapshot.epoch).costs
        np.testing.assert_array_equal(state.history.curves["cost"], run.curves["cost"][: last + 1])
    assert tab.store.state.data == tab.store.state.recipe.data


@on_loop
async def test_training_waits_for_a_tab_that_paints_nothing():
    tab = opened()
    await tab.player.idle()
    tab.painter.cancel()
    tab.player.play()
    await asyncio.sleep(0.3)
    assert tab.store.state.playing and tab.store.state.snapshot.epoch <= 1


@on_loop
async def test_memory_is_flat_once_the_history_is_full(monkeypatch):
    monkeypatch.setattr(limits, "HISTORY_SNAPSHOTS", 16)
    tab, held = opened(data=DataChoice("gap", per_class=6), stop_every=64), []
    await tab.player.idle()
    tracemalloc.start()
    for _ in range(2):
        tab.player.play()
        await tab.player.idle()
        gc.collect()
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert (held[1] - held[0]) / 64 < tab.store.state.snapshot.nbytes / 4


@on_loop
async def test_the_run_survives_a_failed_load():
    tab = opened()
    tab.player.step()
    await tab.player.idle()
    one_class = DataChoice("mine", own=seqlvq.Dataset(["AB", "BA", "A"], ["x"] * 3))
    tab.player.fulfil(Request(Recipe(one_class, Settings(seed=5)), epochs=4))
    await tab.player.idle()
    state = tab.store.state
    assert "two classes" in state.notice and not state.playing
    assert (state.data.name, state.settings.seed) == ("replacement", 0)
    assert_same(state, reference(epochs=1))


@on_loop
async def test_a_saved_run_goes_on_and_resets_on_its_own_split():
    tab = opened()
    history = seqlvq.load_run(seqlvq.run_bytes(reference("gap", 2))).history
    data = DataChoice("saved", own=(history.train, history.test))
    tab.player.adopt(history, Recipe(data, history.start_settings))
    tab.player.step()
    await tab.player.idle()
    assert_same(tab.store.state, reference("gap", 3))
    tab.player.start()
    await tab.player.idle()
    assert_same(tab.store.state, reference("gap"))


@on_loop
async def test_background_work_reports_progress_and_dies_with_the_tab():
    tab, results, ended = opened(), [], threading.Event()

    def endless(job):
        try:
            while True:
                job.count(1, 4)
                job.cancelled.wait(0.01)
        finally:
            ended.set()

    async def collect(work):
        results.append(await tab.jobs.run(work, tab.jobs.current))

    tab.jobs.start(collect(endless), "Endless")
    tab.jobs.start(collect(lambda _: 42), "Quick")
    await asyncio.wait([tab.jobs.start(collect(lambda _: 1 / 0), "Faulty")])
    while [astuple(a)[:3] for a in tab.store.state.activities] != [("Endless", 0.25, "1 of 4")]:
        await asyncio.sleep(0.01)
    assert "ZeroDivisionError" in tab.store.state.notice
    tab.close()
    assert await asyncio.to_thread(ended.wait, 60)
    assert results == [42] and tab.store.state.activities == ()


def test_pandas_is_whole_before_any_job_can_meet_it_half_imported():
    script = """
import sys
from seqlvq_dashboard.session.data_choice import DataChoice
DataChoice.built_in("gap").split(0)
sys.modules["pandas"].DataFrame
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
