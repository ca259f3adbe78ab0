from dataclasses import replace
from urllib.parse import parse_qsl

import pytest
from hypothesis import given
from hypothesis import strategies as st

import seqlvq
from dashboard_runs import state_of
from seqlvq import Settings
from seqlvq_dashboard.session.data_choice import DataChoice
from seqlvq_dashboard.session.link import DATA_OPTIONS, Link, query_of
from seqlvq_dashboard.session.state import State
from seqlvq_dashboard.ui.theme import Theme


@pytest.mark.parametrize("classes", [(1, 22), None])
def test_a_link_leads_back_to_its_run(classes):
    data = DataChoice("chromosomes-simulated", classes, 4, test_size=0.25)
    settings = Settings.paper(seed=7, per_class_costs=True)
    run = seqlvq.Run(*data.split(7), settings)
    run.step()
    run.change(freeze="gaps")
    run.edit_cost("=", None, 0.125, 22)
    run.step()
    state = state_of(run, data, speed="top", stop_every=9, cost_class=22, lesson=("gap", 1))
    state = replace(state, tab="Cost", cost_mode="change", matrix_mode="kernel")
    state = replace(state, theme=Theme(dark=True, large=True))
    link = Link.read(dict(parse_qsl(query_of(state))))
    assert (link.problems, link.epochs, tuple(link.changes)) == ([], 2, run.history.changes)
    assert link.shown_class == "22"
    assert link.state.settings.values() == settings.values()
    for name in (
        "data",
        "speed",
        "stop_every",
        "theme",
        "lesson",
        "tab",
        "cost_mode",
        "matrix_mode",
    ):
        assert getattr(link.state, name) == getattr(state, name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("dataset", "../data/mine.csv"),
        ("start_costs", "matrix.csv"),
        ("classes", "1,2"),
        ("per_class", "999999999"),
        ("test_size", "nan"),
        ("epoch", "-1"),
        ("cost_rate", "inf"),
        ("changes", '[[1,{"path":"x"}]]'),
        ("speed", "fast"),
        ("tab", "Other"),
        ("lesson", "gap:99"),
    ],
)
def test_a_bad_value_is_named_and_the_rest_is_used(name, text):
    link = Link.read({name: text, "seed": "4"})
    assert len(link.problems) == 1 and name in link.problems[0]
    assert link.state.settings.changed() == {"seed": 4} and link.state.data == State().data


def test_names_that_other_programs_add_are_ignored():
    link = Link.read({"utm_source": "mail", "self": "1", "seed": "4"})
    assert (link.problems, link.state.settings) == ([], Settings(seed=4))


NAMES = [*Settings.names(), *DATA_OPTIONS, "dataset", "epoch", "changes", "stop_every", "theme"]


@given(st.dictionaries(st.sampled_from(NAMES), st.text() | st.floats().map(str)))
def test_any_link_gives_short_messages_at_worst(query):
    assert all(len(problem) < 400 for problem in Link.read(query).problems)


def test_a_kernel_run_passes_over_changes_of_the_costs():
    changes = '[[1,{"cost_rate":0.1}],[2,{"prototype_rate":0.5}]]'
    link = Link.read({"kernel": "count", "lvq": "kernel", "changes": changes})
    assert (link.problems, list(map(str, link.changes))) == ([], ["prototype_rate = 0.5"])
