import math
import warnings
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import StratifiedKFold

from seqlvq import Dataset, InputError
from seqlvq.data import DataNote, preview

rows = st.lists(st.tuples(st.text("AB", max_size=4), st.sampled_from("xyz")), min_size=1)


def numbered(counts):
    labels = [label for label, count in counts.items() for _ in range(count)]
    return Dataset([str(row) for row in range(len(labels))], labels)


def errors(data, part, share):
    """How far a part is from its share of the rows, and from the whole's mix of classes."""
    whole, own = Counter(data.labels), Counter(part.labels)
    mix = max(abs(own[label] / len(part) - whole[label] / len(data)) for label in whole)
    return abs(len(part) / len(data) - share), mix


def assert_fair(data, part, share):
    size, mix = errors(data, part, share)
    assert size <= 0.02 + 1e-9 and mix <= 0.03 + 1e-9


@given(rows, st.sampled_from([0.1, 0.5, 0.9]), st.integers(0, 9))
def test_a_split_loses_no_row_trains_on_every_class_and_owns_up_to_shared_sequences(
    rows, share, seed
):
    rows = [*rows, *((f"C{'A' * n}", "w") for n in range(4))]
    data = Dataset(*zip(*rows, strict=True))
    with warnings.catch_warnings(record=True, action="always") as notes:
        train, test = data.split(share, seed)
    for part in (train, test):
        own = [rows[int(number) - 1] for number in part.ids]
        assert own == list(zip(part.sequences, part.labels, strict=True))
    assert sorted(map(int, train.ids + test.ids)) == list(range(1, len(rows) + 1))
    assert set(train.sequences).isdisjoint(test.sequences) == (not notes)
    assert set(train.labels) == set(data.labels)


@pytest.mark.parametrize("seed", range(5))
def test_a_few_very_common_sequences_are_split_by_row_with_a_note(seed):
    sequences = ["AAAA"] * 50 + ["BBBB"] * 40 + [f"C{n}" for n in range(10)]
    data = Dataset(sequences, "m" * 40 + "w" * 10 + "m" * 10 + "w" * 30 + "mw" * 5)
    with pytest.warns(DataNote, match="Split by row"):
        train, test = data.split(0.3, seed)
    assert_fair(data, test, 0.3)
    assert test.count_shared(train) == sum(len(sequence) == 4 for sequence in test.sequences)
    with pytest.warns(DataNote, match="Split by row"):
        folds = data.folds(5, seed)
    assert [Counter(test.labels) for _, test in folds] == [{"m": 11, "w": 9}] * 5


@pytest.mark.parametrize("seed", range(5))
def test_repeats_stay_together_where_that_is_fair(seed):
    rng = np.random.default_rng(seed)
    sequences = np.repeat(np.arange(150), rng.geometric(0.25, 150)).astype(str)
    data = Dataset(sequences, rng.choice(list("xyz"), len(sequences), p=[0.6, 0.3, 0.1]))
    for share, pairs in ((0.3, [data.split(0.3, seed)]), (0.2, data.folds(5, seed))):
        for train, test in pairs:
            assert_fair(data, test, share)
            assert set(train.sequences).isdisjoint(test.sequences)


def test_common_sequences_are_tested_as_often_as_rare_ones():
    sequences = [f"C{n}" for n in range(40) for _ in range(5)] + [f"R{n}" for n in range(200)]
    data = Dataset(sequences, [int(sequence[1:]) % 2 for sequence in sequences])
    tested = [s[0] == "C" for seed in range(20) for s in data.split(0.3, seed)[1].sequences]
    assert np.mean(tested) == pytest.approx(0.5, abs=0.07)


@pytest.mark.parametrize(("classes", "size"), [(50, 6), (100, 5), (100, 3)])
def test_many_small_classes_give_parts_of_the_right_size(classes, size):
    data = numbered(dict.fromkeys(range(classes), size))
    for _, test in data.folds(5):
        assert len(test) == len(data) / 5
        assert max(Counter(test.labels).values()) == math.ceil(size / 5)
    train, test = data.split(0.1)
    assert len(test) == len(set(test.labels)) == len(data) / 10 and len(train.classes) == classes


def test_classes_of_one_row_train_and_leave_the_size_as_it_is():
    train, test = numbered({"x": 45, "y": 45} | dict.fromkeys("abcdefghij", 1)).split(0.5)
    assert (len(train.classes), Counter(test.labels)) == (12, {"x": 25, "y": 25})


def test_folds_without_repeats_are_those_of_scikit_learn():
    data = numbered({"x": 23, "y": 11})
    expected = StratifiedKFold(3, shuffle=True, random_state=7).split(data.labels, data.labels)
    found = [list(map(int, test.sequences)) for _, test in data.folds(3, seed=7)]
    assert found == [test.tolist() for _, test in expected]


@pytest.mark.filterwarnings("ignore:Split by row")
def test_real_life_courses_split_fairly(real_data):
    data = preview(real_data("files") / "biofam.csv", label="sex").data
    assert_fair(data, data.split(0.3)[1], 0.3)
    for _, test in data.folds(5):
        assert_fair(data, test, 0.2)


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
        (lambda: Dataset(["A", "B"], "xy").split(), "too few"),
        (lambda: Dataset(["A", "B"], "xx").split(1), "between 0 and 1"),
        (lambda: Dataset(["A", "A", "B"], "xxx").folds(4), "from 2 to 3"),
    ],
)
def test_bad_input_names_its_cause(make, message):
    with pytest.raises(InputError, match=message):
        make()


@pytest.mark.parametrize("seed", [-1, None, 0.5])
@pytest.mark.parametrize("method", ["split", "folds"])
def test_a_bad_seed_is_refused_in_plain_words(method, seed):
    twins = Dataset(["A", "A", "B", "B", "C", "C"] * 2, "xxyyxx" * 2)
    with pytest.raises(InputError, match="seed must be a whole number"):
        getattr(twins, method)(seed=seed)
