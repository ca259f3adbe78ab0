"""Slow work reports often, can be held, and stops where it is; too large a job is refused."""

import itertools
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

import seqlvq
from seqlvq import Dataset, InputError, Run, Settings, Trainer, limits
from seqlvq.progress import tracked_map


def random_data(rows, length, classes=2):
    letters = np.random.default_rng(0).choice(list("ACGT"), (rows, length))
    return Dataset(list(map("".join, letters)), [row % classes for row in range(rows)])


@pytest.mark.parametrize(
    ("settings", "length"),
    [(Settings(), 5000), (Settings(beta=1.0), 2100), (Settings(rule="hebbian"), 5000)],
    ids=["crisp", "soft", "hebbian"],
)
def test_an_epoch_on_four_long_rows_reports_throughout_and_stops_anywhere(settings, length):
    run, shares = Run(random_data(4, length), None, settings, baseline=False, n_jobs=1), []
    start = run.history
    with seqlvq.reporting(lambda _, share: shares.append(share)):
        whole = run.step()
    assert len(set(shares)) > 20 and min(shares) < 0.1 and 0.9 < max(shares) <= 1

    run = Run.resume(start, n_jobs=1)
    for cut in (0.3, 0.5):

        def cancel(_, share, cut=cut):
            if share > cut:
                raise TimeoutError(share)

        with pytest.raises(TimeoutError) as stopped, seqlvq.reporting(cancel):
            run.step()
        assert stopped.value.args[0] < cut + 0.15 and run.history is start
    assert run.step().costs == whole.costs


def test_all_threads_wait_while_the_callback_does_and_hold_up_nobody_else():
    held, release, done, calls = threading.Event(), threading.Event(), [], itertools.count()

    def hold(*_):
        if next(calls) == 20:
            held.set()
            release.wait(60)

    def work():
        with seqlvq.reporting(hold):
            tracked_map("Counting", done.append, range(1000), 2)

    (thread := threading.Thread(target=work)).start()
    assert held.wait(60)
    both = threading.Barrier(2, timeout=60)
    tracked_map("Meeting", lambda _: both.wait(), range(2), 2)
    assert len(done) < 20
    release.set()
    thread.join()
    assert sorted(done) == list(range(1000))


def test_a_run_that_is_held_in_its_alignments_holds_up_no_other_run():
    held, release = threading.Event(), threading.Event()

    def work():
        with seqlvq.reporting(lambda *_: held.set() or release.wait(60)):
            Trainer(random_data(6, 6))

    (thread := threading.Thread(target=work)).start()
    assert held.wait(60)
    Trainer(random_data(6, 6)).step()
    assert thread.is_alive()
    release.set()
    thread.join()


CTRL_C = """
import numpy as np
from seqlvq.alignment.table import fill_table
codes, costs = np.zeros(4000, np.int32), np.ones((2, 2))
fill_table(codes, codes, costs, 2)
try:
    print(flush=True)
    while True:
        fill_table(codes, codes, costs, 2)
except KeyboardInterrupt:
    raise SystemExit(42)
"""


def test_ctrl_c_within_compiled_code_is_a_keyboard_interrupt():
    with subprocess.Popen([sys.executable, "-c", CTRL_C], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 42


def test_a_soft_cell_counts_for_more_than_a_crisp_one(monkeypatch):
    data = random_data(10, 10)
    monkeypatch.setattr(limits, "EPOCH_CELLS", 49 * 100**2)
    Trainer(data)
    with pytest.raises(InputError, match="500,000 alignment cells"):
        Trainer(data, settings=Settings(beta=1.0))


def test_memory_is_counted_before_it_is_taken(monkeypatch):
    data = random_data(5000, 8, classes=500)
    with pytest.raises(InputError, match=r"about 5\.\d GB of memory, more than the limit of 4 GB"):
        Trainer(data, settings=Settings(prototypes_per_class=10, landmarks=5000))
    monkeypatch.setenv("SEQLVQ_MEMORY_GB", "1")
    with pytest.raises(InputError, match="limit of 1 GB"):
        Trainer(random_data(2, 12_000), settings=Settings(rule="hebbian"))


@pytest.mark.parametrize("settings", [Settings(), Settings.paper(), Settings(per_class_costs=True)])
def test_the_baseline_is_the_run_that_fixed_costs_give_alone(settings):
    train, test = seqlvq.load("gap").split(0.5)
    run, alone = Run(train, test, settings), Trainer(train, test, settings.with_fixed_costs())
    for _ in range(4):
        run.step()
        np.testing.assert_array_equal(
            run.history.frames[-1][1].model.coefficients, alone.step().model.coefficients
        )
