"""Every view draws awkward data, and hidden ones do nothing."""

from dataclasses import fields, is_dataclass, replace

import numpy as np
import pytest

import dashboard_runs
import seqlvq
from seqlvq import Dataset, Settings
from seqlvq.layout import Sample
from seqlvq_dashboard.session.data_choice import DataChoice
from seqlvq_dashboard.session.painter import Watched
from seqlvq_dashboard.session.session import Session
from seqlvq_dashboard.session.state import Selection, State
from seqlvq_dashboard.views.frame.page import Page
from seqlvq_dashboard.views.frame.status import story
from seqlvq_dashboard.views.tabs.update import UpdateTab

rng = np.random.default_rng(0)
MANY = [[f"t{k}" for k in rng.integers(150, size=12)] for _ in range(40)]
AWKWARD = {
    "empty and equal": (Dataset(["", "", "AB", "AB"], [1, 2, 1, 2]), None),
    "one symbol": (Dataset(["A", "A"], ["x", "y"]), Dataset(["AA"], ["x"])),
    "unknown test class": (Dataset(["AB", "BB"], ["x", "y"]), Dataset(["AC", "B"], ["z", "y"])),
    "many tokens": Dataset(MANY, np.arange(40) % 4).split(),
}


@pytest.fixture
def page():
    return Page(Session(State(), None))


def state_of(train, test):
    run = seqlvq.Run(train, test, Settings(per_class_costs=True, prototypes_per_class=2))
    run.step()
    data = DataChoice("mine", own=(train, test))
    return dashboard_runs.state_of(run, data)


@pytest.mark.parametrize("name", AWKWARD)
def test_every_view_draws(page, name):
    state = state_of(*AWKWARD[name])
    cell = (
        state.train.alphabet.index(state.snapshot.model.costs().alphabet[0]),
        len(state.train.alphabet),
    )
    other = {"cost_mode": "change", "matrix_mode": "kernel", "cloud_beta": 2.0}
    for changes in (
        {"selection": Selection("train")},
        {"selection": Selection("test")},
        {"selection": Selection(typed="A ? B"), **other},
    ):
        now = replace(state, cell=cell, **changes)
        for view in (*page.bars, *page.plots):
            if isinstance(view, UpdateTab) and not now.selects_training():
                with pytest.raises(seqlvq.InputError, match="takes no part in training"):
                    view.prepare(now)
                continue
            view.draw(now, view.prepare(now))
            dashboard_runs.assert_only_numbers(view, now)


def test_only_the_chosen_tab_and_an_enlarged_card_are_drawn(page):
    state = replace(state_of(*AWKWARD["one symbol"]), tab="Mistakes")
    assert [tab.title for tab in page.tabs if tab.is_visible(state)] == ["Mistakes"]
    state = replace(state, enlarged="Map")
    assert [view.title for view in (*page.cards, *page.tabs) if view.is_visible(state)] == ["Map"]


def test_a_sample_keeps_small_classes_and_says_what_it_is():
    data = Dataset(["A"] * 1003, [2] * 1000 + [1] * 3)
    sample = Sample.of(data, data.classes, 20)
    assert sample.data.labels.tolist() == [1] * 3 + [2] * 17
    assert sample.caption() == "A sample: 20 of 1,003 training sequences"


def test_the_bottom_line_names_only_symbols_that_training_has_seen():
    data = seqlvq.load("replacement")
    state = state_of(Dataset(data.sequences, data.labels, alphabet="?ABCD"), None)
    run = seqlvq.Run.resume(state.history)
    for _ in range(8):
        snapshot = run.step()
        line = story(replace(state, history=run.history, snapshot=snapshot))
        assert "↔" in line and "?" not in line


def test_a_view_depends_on_just_what_it_reads(page):
    state = state_of(*AWKWARD["one symbol"])
    watched, scoring = Watched(state), page.cards[0]
    scoring.draw(watched, scoring.prepare(watched))
    assert watched.changes(replace(state, cell=(0, 1), speed="top", part="train")) == {"cell"}


def test_the_state_holds_nothing_that_can_change():
    def visit(value, path):
        assert not isinstance(value, list | dict | set | seqlvq.Run | seqlvq.Trainer), path
        if isinstance(value, np.ndarray):
            assert not value.flags.writeable, path
        elif isinstance(value, tuple):
            for part in value:
                visit(part, path)
        elif is_dataclass(value):
            assert value.__dataclass_params__.frozen, path
            for field in fields(value):
                visit(getattr(value, field.name), f"{path}.{field.name}")

    state = state_of(*AWKWARD["one symbol"])
    run = seqlvq.Run.resume(state.history)
    run.change(cost_rate=0.1)
    visit(replace(state, history=run.history), "state")
    with pytest.raises(AttributeError):
        state.settings.seed = 1
