import re
from collections import Counter

import numpy as np
import pytest
from Bio.Align import PairwiseAligner

from seqlvq import InputError, load
from seqlvq.data import DATASETS, density_levels, outline
from seqlvq.data.digits import chain_code

SIMULATED = [name for name, info in DATASETS.items() if info.simulated]


def nearest_neighbour_accuracy(train, test):
    aligner = PairwiseAligner(match_score=0, mismatch_score=-1, gap_score=-1)
    nearest = [np.argmax([aligner.score(x, y) for y in train.sequences]) for x in test.sequences]
    return np.mean(train.labels[nearest] == test.labels)


def of_class(data, label):
    return data.take(data.labels == label).sequences


def test_replacement_strings_follow_the_papers_patterns():
    data = load("replacement")
    assert all(re.fullmatch("[AB]{6}[CD]{6}", s) for s in of_class(data, 1))
    assert all(re.fullmatch("[AB]{5}[CD][AB][CD]{5}", s) for s in of_class(data, 2))
    assert all(len(set(letters)) == 2 for letters in zip(*of_class(data, 1), strict=True))


def test_gap_strings_differ_in_length():
    data = load("gap")
    assert [set(map(len, of_class(data, label))) for label in (1, 2)] == [{10}, {12}]
    assert set("".join(data.sequences)) == set("ABCD")


@pytest.mark.parametrize("name", ["replacement", "gap"])
def test_the_papers_sets_split_into_100_and_100(name):
    for seed in range(20):
        for part in load(name, seed).split(0.5, seed):
            assert Counter(part.labels.tolist()) == {1: 50, 2: 50}


@pytest.mark.parametrize("name", SIMULATED)
def test_simulated_sets_say_so_and_are_seeded(name):
    data = load(name, seed=3)
    assert data.simulated and data.split()[0].simulated and "simulated" in DATASETS[name].title
    assert data.sequences == load(name, seed=3).sequences != load(name, seed=4).sequences


def test_real_chromosomes(real_data):
    folder = real_data("copenhagen")
    data = load("chromosomes")
    assert Counter(data.labels.tolist()) == dict.fromkeys(range(1, 23), 200)
    assert "".join(data.alphabet) == "fedcba=ABCDEF" and not data.simulated
    in_file = (folder / "dif7db.txt").read_text().split()[7::8]
    assert load("chromosomes", classes=[7], part="b").sequences == in_file
    three = load("chromosomes", classes=[6, 4, 5], per_class=165)
    assert Counter(three.labels.tolist()) == {4: 165, 5: 165, 6: 165}
    assert len(set(three.ids)) == 495


def test_simulated_chromosomes_are_difference_codes_of_seven_levels():
    data = load("chromosomes-simulated", per_class=7)
    assert Counter(data.labels.tolist()) == dict.fromkeys(range(1, 23), 7)
    for sequence in data.sequences:
        levels = np.cumsum(["fedcba=ABCDEF".index(letter) - 6 for letter in sequence])
        assert levels[-1] == 0 and 1 <= levels[:-1].min() < levels.max() <= 6
        assert density_levels(sequence).tolist() == levels.tolist()


def test_simulated_parts_and_classes_are_pieces_of_the_whole():
    a, b = (load("chromosomes-simulated", classes=[5], part=part).sequences for part in "ab")
    assert a + b == of_class(load("chromosomes-simulated"), 5) and set(a).isdisjoint(b)


def test_simulated_chromosomes_resemble_the_real_ones(real_data):
    real_data("copenhagen")
    names = ("chromosomes", "chromosomes-simulated")
    real, simulated = map(load, names)
    for label in real.classes:
        ours, theirs = (list(map(len, of_class(data, label))) for data in (simulated, real))
        assert np.mean(ours) == pytest.approx(np.mean(theirs), rel=0.05)
        assert np.std(ours) == pytest.approx(np.std(theirs), rel=0.3)
    text = "".join(simulated.sequences)
    assert text.count("=") / len(text) == pytest.approx(0.69, abs=0.015)
    theirs, ours = (
        nearest_neighbour_accuracy(*(load(name, part=part, per_class=20) for part in "ab"))
        for name in names
    )
    assert ours == pytest.approx(theirs, abs=0.07)


def test_the_chain_code_of_a_block_runs_anticlockwise_from_its_top_left():
    image = np.zeros((5, 6))
    image[1:4, 1:5] = 8
    assert chain_code(image) == "6600022444"
    assert outline("6600022444")[[0, 2, 5, 7]].tolist() == [[0, 0], [0, -2], [3, -2], [3, 0]]


def test_digits_are_closed_upright_outlines_that_tell_the_classes_apart():
    data = load("digits")
    assert (len(data), data.classes.tolist(), data.simulated) == (1797, list(range(10)), False)
    assert not any(outline(sequence)[-1].any() for sequence in data.sequences)
    # A 6 is wider at the bottom than at the top, and a 7 wider at the top than at the bottom.
    for digit, sign in ((6, -1), (7, 1)):
        shapes = map(outline, of_class(data, digit))
        tops = [
            np.ptp(x[y > -6]) - np.ptp(x[y < y.min() + 6]) for x, y in map(np.transpose, shapes)
        ]
        assert sign * np.median(tops) > 0
    assert nearest_neighbour_accuracy(*load("digits", per_class=20).split()) > 0.7


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("iris", {}, "choose from replacement, gap"),
        ("gap", {"seed": -1}, "seed"),
        ("gap", {"part": "a"}, "no part"),
        ("gap", {"per_class": 0}, "per_class"),
        ("coding", {"per_class": 101}, "has 100 rows"),
        ("chromosomes-simulated", {"classes": [4, 23]}, "choose some of 1, 2"),
        ("chromosomes-simulated", {"classes": []}, "choose some"),
        ("chromosomes-simulated", {"per_class": 10**5}, "limit"),
    ],
)
def test_bad_options_name_their_cause(name, options, message):
    with pytest.raises(InputError, match=message):
        load(name, **options)
