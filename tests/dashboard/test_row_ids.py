"""The views call rows by the ids of their file, and own up to what is doubtful."""

from dataclasses import replace

import pytest

import dashboard_runs
import seqlvq
from seqlvq_dashboard.session.data_choice import DataChoice
from seqlvq_dashboard.session.session import Session
from seqlvq_dashboard.session.state import Selection, State
from seqlvq_dashboard.views.frame.page import Page
from seqlvq_dashboard.views.frame.status import facts

DATA = seqlvq.load("replacement", per_class=30)


def state_of(data):
    return dashboard_runs.state_of(seqlvq.Run(*data.split()), DataChoice("mine", own=data))


def drawn(title, state):
    (view,) = (view for view in Page(Session(State(), None)).plots if view.title == title)
    view.draw(state, view.prepare(state))
    return view


@pytest.mark.parametrize("prefix", ["", "own-"], ids=["row numbers", "ids"])
def test_rows_are_called_as_in_their_file(prefix):
    ids = [f"{prefix}{row + 1}" for row in range(len(DATA))]
    state = state_of(seqlvq.Dataset(DATA.sequences, DATA.labels, ids=ids if prefix else None))
    name = dict(zip(DATA.sequences, ids, strict=True))
    train, test = state.train.sequences, state.bench.test.sequences
    state = replace(state, selection=Selection("train", 20))

    predicted = state.snapshot.model.predict(test)
    wrong = [
        name[s]
        for s, hit in zip(test, predicted == state.bench.test.labels, strict=True)
        if not hit
    ]
    listed = drawn("Mistakes", state).html.content.tree
    assert wrong and all(f'"Test sequence {one}"' in listed for one in wrong)
    for title in ("Alignment", "Update"):
        assert f'"Training {name[train[20]]}"' in drawn(title, state).html.content.tree
    exemplar = name[state.snapshot.model.exemplar_sequences(1)[0]]
    assert f'"Training sequence {exemplar}"' in drawn("Prototypes", state).html.content.tree
    assert list(drawn("Map", state).points.source.data["name"]) == [name[s] for s in train]
    assert list(drawn("Sequences", state).columns.source.data["name"]) == [name[s] for s in test]


@pytest.mark.parametrize(("typed", "strange"), [(DATA.sequences[0], False), ("ABCD" * 40, True)])
def test_a_typed_sequence_unlike_the_training_data_is_called_so(typed, strange):
    state = replace(state_of(DATA), selection=Selection(typed=typed))
    assert ("unlike anything in training" in drawn("Alignment", state).html.content.tree) == strange


@pytest.mark.filterwarnings("ignore:Split by row")
def test_the_status_line_counts_test_sequences_that_training_has():
    assert "in training too" not in facts(state_of(DATA))
    common = seqlvq.Dataset(["AAAA", "BBBB"] * 10, "mw" * 10)
    assert "10 test sequences are in training too" in facts(state_of(common))
