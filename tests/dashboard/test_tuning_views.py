"""The Tuning tab without a browser: its words, its answers, and what it may be run on."""

import asyncio
import threading
from dataclasses import replace
from functools import cache

import pytest
from bokeh.core.properties import validate

import seqlvq
from dashboard_runs import assert_only_numbers
from figures import LABELS
from seqlvq import Dataset, Settings
from seqlvq_dashboard.session import trials
from seqlvq_dashboard.session.data_choice import DataChoice
from seqlvq_dashboard.session.kernel_choice import KernelChoice
from seqlvq_dashboard.session.recipe import Recipe
from seqlvq_dashboard.session.session import Session
from seqlvq_dashboard.session.state import State
from seqlvq_dashboard.session.tuning_state import MOST_KEPT, Axis, Pin, TuningState, sweepable
from seqlvq_dashboard.views.frame.page import Page
from seqlvq_dashboard.views.tabs.tuning.answers import does_learning_help, is_it_the_best
from seqlvq_dashboard.views.tabs.tuning.pin_words import data_words, settings_words

QUICK = TuningState(epochs=1, folds=2, repeats=1, seeds=1)


def pins_of(*recipes):
    runs = (recipe.run(recipe.bench(None, None)) for recipe in recipes)
    return [Pin(k, run.history, r) for k, (run, r) in enumerate(zip(runs, recipes, strict=True), 1)]


def test_no_two_pins_on_other_rows_read_alike():
    three = DataChoice("chromosomes-simulated", (4, 5, 6), 4)
    uploads = [Dataset(["AB", "BA", last, "BB"], [1, 2, 1, 2]) for last in ("A", "AA")]
    choices = [
        three,
        replace(three, classes=(4, 5, 6, 7)),
        replace(three, classes=(4, 5, 7)),
        replace(three, test_size=0.25),
        *(DataChoice("mine", own=(data, None)) for data in uploads),
    ]
    pins = pins_of(*(Recipe(data, Settings()) for data in choices))
    words = [data_words(pin, pins) for pin in pins]
    assert len(set(words)) == len(pins)
    assert words[3].endswith("classes 4, 5, 6; 9 training, 3 test (test size 0.25)")


def test_a_pin_names_its_preset_its_matrix_and_its_kernel():
    data = DataChoice("mine", own=(Dataset(["ARN", "ARD", "WYV", "WYY"], [1, 1, 2, 2]), None))
    pins = pins_of(
        Recipe(data, Settings.teaching(seed=3)),
        Recipe(data, Settings(start_costs="BLOSUM62")),
        Recipe(data, Settings(cost_rate=0.5), KernelChoice("count").with_options(k=2)),
    )
    assert [settings_words(pin, pins) for pin in pins] == [
        "teaching preset; seed 3",
        "defaults; start costs BLOSUM62",
        "the count kernel (k 2); defaults",
    ]


def test_a_sweep_offers_only_settings_that_have_an_effect():
    assert "cost_rate" not in sweepable(Settings.paper(), False)
    assert QUICK.axes(Settings.paper(), False)[0].name == "hebbian_rate"
    assert "hebbian_rate" not in sweepable(Settings(), False, Axis("locality", "1, 2"))
    assert "hebbian_rate" in sweepable(Settings(), False, Axis("rule", "gradient, hebbian"))


def test_many_results_of_one_kind_push_out_none_of_another():
    tuning = QUICK.with_result("compare", None, "first")
    for count in range(MOST_KEPT + 2):
        tuning = tuning.with_result("sweep", None, count)
    assert [one.result for one in tuning.kept] == ["first", *range(2, MOST_KEPT + 2)]


@pytest.mark.parametrize(
    ("standing", "helps"), [("worse", "Yes"), ("", "No clear gain"), ("better", "No, it does harm")]
)
def test_learning_is_judged_against_the_matrix_that_it_started_from(standing, helps):
    found = on_blosum()
    learners = (
        replace(one, standing=standing if "BLOSUM62" in one.name else "") for one in found.learners
    )
    found = replace(found, learners=tuple(learners))
    answer, best = does_learning_help(found), is_it_the_best(found, None, False)
    assert answer.short == helps and answer.reason.endswith("over fixed costs from BLOSUM62.")
    assert (best and best.short) == ("No" if standing == "better" else None)  # without a search


@cache
def on_blosum():
    data = Dataset(["ILV", "IVV", "LLV", "IIV", "DEK", "DDK", "EEK", "DKK"], [1] * 4 + [2] * 4)
    return seqlvq.compare(data, Settings(start_costs="BLOSUM62"), 1, folds=2, repeats=1)


@pytest.mark.parametrize("kernel", [KernelChoice(), KernelChoice("count", drives=True)])
def test_every_part_draws_odd_names_and_is_given_no_test_row(kernel, monkeypatch):
    rows = seqlvq.load("gap", per_class=12).sequences
    train = Dataset(rows, LABELS[:2] * 12, name=LABELS[2])
    test, fitted, fit = Dataset(["ZZZ"], LABELS[:1]), [], seqlvq.Trainer.__init__
    tune = seqlvq.tune
    monkeypatch.setattr(seqlvq, "tune", lambda *given, **named: tune(*given, trials=2, **named))

    def spy(trainer, *given, **named):
        fitted.extend(row for part in given[:2] if part for row in part.sequences)
        fit(trainer, *given, **named)

    async def script():
        data, tuning = DataChoice("mine", own=(train, test)), replace(QUICK, seconds=3600)
        state = State(data, kernel=kernel, tuning=tuning, enlarged="tabs")
        session = Session(state, asyncio.get_running_loop())
        session.player.start()
        await session.player.idle()
        monkeypatch.setattr(seqlvq.Trainer, "__init__", spy)
        for kind in trials.TITLES:
            trials.start(session, kind)
        while session.store.state.activities:
            await asyncio.sleep(0.01)
        state, tab = session.store.state, Page(session).tabs[-1]
        assert state.notice is None and set(fitted) == set(rows)
        pins = (Pin(1, state.history, state.recipe),)
        monkeypatch.setattr(validate, "__enter__", lambda _: unchecked.add(threading.get_ident()))
        for mode in tab.parts:
            now = replace(state, tuning=replace(state.tuning, mode=mode, pins=pins))
            prepared = await asyncio.to_thread(tab.prepare, now)
            tab.draw(now, prepared)
            assert prepared.drawn and "Out of date" not in tab.html.content.tree
            assert_only_numbers(tab, now)

    unchecked = set()
    asyncio.run(asyncio.wait_for(script(), 120))
    # On another thread, that would now and then spoil a page that the loop is building.
    assert unchecked <= {threading.get_ident()}
