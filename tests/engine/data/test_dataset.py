from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqlvq import Dataset, InputError

rows = st.lists(st.tuples(st.text("AB", max_size=4), st.sampled_from("xyz")), min_size=1)


def numbered(counts):
    labels = [label for label, count in counts.items() for _ in range(count)]
    return Dataset([str(row) for row in range(len(labels))], labels)


@given(rows, st.integers(0, 9))
def test_a_split_loses_no_row_shares_no_sequence_and_trains_on_every_class(rows, seed):
    rows = [*rows, *((f"C{'A' * n}", "w") for n in range(4))]
    data = Dataset(*zip(*rows, strict=True))
    train, test = data.split(0.5, seed)
    both = [
        pair for part in (train, test) for pair in zip(part.sequences, part.labels, strict=True)
    ]
    assert Counter(both) == Counter(rows)
    assert set(train.sequences).isdisjoint(test.sequences)
    assert set(train.labels) == set(data.labels)


def test_a_split_is_stratified_and_seeded():
    data = numbered({"x": 80, "y": 20})
    test = data.split(0.25, seed=1)[1]
    assert Counter(test.labels) == {"x": 20, "y": 5}
    assert test.sequences == data.split(0.25, seed=1)[1].sequences
    assert test.sequences != data.split(0.25, seed=2)[1].sequences


def test_folds_test_every_row_once():
    data = numbered({"x": 20, "y": 10})
    tests = [test for _, test in data.folds(5)]
    assert sorted(row for test in tests for row in test.sequences) == sorted(data.sequences)
    assert [Counter(test.labels) for test in tests] == [{"x": 4, "y": 2}] * 5


def test_a_string_is_identical_to_the_list_of_its_characters():
    assert Dataset(["AB", ["AB"], ["A", "B"]]).groups.tolist() == [0, 1, 0]


def test_take_keeps_rows_together_and_the_whole_alphabet():
    data = Dataset(["A", "B", "C"], [1, 2, 1], ids="pqr", simulated=True)
    taken = data.take(np.array([False, True, True]))
    assert (taken.sequences, taken.labels.tolist(), taken.ids) == (["B", "C"], [2, 1], ["q", "r"])
    assert taken.simulated and taken.alphabet == data.alphabet


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Dataset(["A", "B"], ["x"]), "2 sequences but 1 labels"),
        (lambda: Dataset(["A", "B"], ["x", 1]), "mix"),
        (lambda: Dataset(["A", "B"], [1, float("nan")]), "Label 1 is nan"),
        (lambda: Dataset(["A", "B"]).split(), "no labels"),
        (lambda: Dataset(["A", "A"], "xx").split(), "too few"),
        (lambda: Dataset(["A", "B"], "xx").split(1), "between 0 and 1"),
        (lambda: Dataset(["A", "A", "B"], "xxx").folds(3), "too few"),
    ],
)
def test_bad_input_names_its_cause(make, message):
    with pytest.raises(InputError, match=message):
        make()
