"""Small files of the kinds that are easy to misread, as their own programs write them."""

from pathlib import Path

import pytest

from seqlvq import InputError, read_costs
from seqlvq.data import ChoiceNeeded, preview

CASES = Path(__file__).with_name("cases")


@pytest.mark.parametrize(
    ("name", "sequences", "guess"),
    [
        ("events.csv", ["open pay", "open reject", "open pay"], "group='id', order='time'"),
        ("list.csv", ["x y", "y x"], "separator='[]'"),
        ("colon.csv", ["EM EM FE", "FE HE HE"], "separator=':'"),
        ("months.csv", ["S S S M M M", "M M S S S S"], "sequence='Jan.01..Feb.03'"),
    ],
)
def test_these_are_read_with_a_note(name, sequences, guess):
    found = preview(CASES / name)
    assert found.data.sequences == list(map(str.split, sequences))
    assert guess in found.notes[0]


@pytest.mark.parametrize(
    ("name", "option", "candidates"),
    [("termini.csv", "separator", ["-", ""]), ("cdr.csv", "sequence", ["cdr3_aa"])],
)
def test_these_are_questions(name, option, candidates):
    with pytest.raises(ChoiceNeeded) as error:
        preview(CASES / name)
    assert (error.value.option, error.value.candidates) == (option, candidates)


@pytest.mark.parametrize(
    ("name", "cause"), [("sps.csv", "spells"), ("ucr.tsv", "measurements"), ("late.arff", "ARFF")]
)
def test_these_are_refused(name, cause):
    with pytest.raises(InputError, match=cause):
        preview(CASES / name)


@pytest.mark.parametrize(
    ("name", "sequences"), [("na.csv", [["S", "M", "M"], ["S"]]), ("na2.csv", ["CASSF", "CASRF"])]
)
def test_the_na_of_r_is_offered_as_missing(name, sequences):
    assert "use missing='NA'" in preview(CASES / name).notes[0]
    data = preview(CASES / name, missing="NA").data
    assert (data.sequences, data.labels.tolist()) == (sequences, ["a", "b"])


@pytest.mark.parametrize("name", ["sm.csv", "sm.tsv"])
def test_a_square_of_costs_keeps_its_values(name):
    assert read_costs(CASES / name).matrix[:2, :2].tolist() == [[0, 2], [2, 0]]
