import numpy as np
import pytest

import seqlvq
from seqlvq import InputError, Run, Settings, Trainer, limits


def stepped(epochs, run=None):
    run = run or Run(*seqlvq.load("gap").split())
    for _ in range(epochs):
        run.step()
    return run


def test_the_baseline_is_a_fixed_run_from_the_same_start():
    train, test = seqlvq.load("gap").split()
    run = stepped(3, Run(train, test, Settings(start="random", seed=4)))
    fixed = Trainer(train, test, Settings(rule="fixed", start="random", seed=4))
    assert fixed.snapshot.costs == run.at(0).costs
    expected = [fixed.snapshot.test.accuracy] + [fixed.step().test.accuracy for _ in range(3)]
    assert run.curves["fixed_test"].tolist() == expected
    assert run.curves["test"].tolist() == [run.at(epoch).test.accuracy for epoch in range(4)]


def test_changes_act_from_their_epoch_on():
    run = stepped(2)
    run.change(cost_rate=0)
    edited = run.edit_cost("A", None, 3.5)
    assert edited.costs.matrix[0, -1] == edited.costs.matrix[-1, 0] == 3.5
    assert run.step().costs == edited.costs
    assert list(map(str, run.history.changes)) == ["cost_rate = 0", "cost of A and gap = 3.5"]
    run.rewind(1)
    assert not run.history.changes and run.step().costs == stepped(2).snapshot.costs


def test_an_edit_at_the_start_leaves_the_prototypes_prior():
    run = stepped(0)
    means = run.snapshot.prototypes.means
    run.edit_cost("A", "B", 0.1)
    assert run.step().prototypes.means is means


def test_a_refused_change_leaves_the_run_alone():
    run = stepped(1)
    with pytest.raises(InputError, match="cannot change"):
        run.change(cost_rate=0, seed=3)
    with pytest.raises(InputError, match="negative"):
        run.edit_cost("A", "B", -1)
    with pytest.raises(InputError, match="too large"):
        run.edit_cost("A", None, 1e300)
    with pytest.raises(InputError, match="'Z'"):
        run.edit_cost("A", "Z", 1)
    assert not run.history.changes and run.step().costs == stepped(2).snapshot.costs


def test_a_long_history_is_thinned_and_can_still_be_rewound_exactly(monkeypatch):
    monkeypatch.setattr(limits, "HISTORY_SNAPSHOTS", 8)
    run = stepped(5)
    expected = run.edit_cost("A", "B", 2)
    stepped(30, run)
    assert len(run.history.frames) <= 8 and len(run.curves["epoch"]) == 36
    assert run.at(5).epoch < 5
    again = run.rewind(5)
    assert again.costs == expected.costs and len(run.curves["epoch"]) == 6
    np.testing.assert_array_equal(again.model.coefficients, expected.model.coefficients)


def test_an_interrupted_step_leaves_the_run_as_it_was(monkeypatch):
    run = stepped(1)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(run._trainers[1], "step", lambda: 1 / 0)
        run.step()
    assert run.change(cost_prior=Settings().cost_prior).epoch == 1
    assert run.step().costs == stepped(2).snapshot.costs


def test_a_resumed_history_goes_its_own_way():
    run = stepped(2)
    twin = Run.resume(run.history)
    run.rewind(1)
    run.edit_cost("A", "B", 3)
    assert twin.step().costs == stepped(3).snapshot.costs
    assert (len(run.curves["epoch"]), len(twin.curves["epoch"])) == (2, 4)
    assert not twin.history.changes
