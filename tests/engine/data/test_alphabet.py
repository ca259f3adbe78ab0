import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqlvq import Alphabet, InputError, limits
from seqlvq.data import as_sequences

texts = st.lists(st.text(max_size=8), max_size=6)
token_lists = st.lists(st.lists(st.text(min_size=1, max_size=3), max_size=5), max_size=6)


@given(texts | token_lists)
def test_codes_decode_to_the_sequences(sequences):
    alphabet = Alphabet.of(sequences)
    encoded = alphabet.encode(sequences)
    decoded = [[alphabet[code] for code in encoded[row]] for row in range(len(encoded))]
    assert decoded == list(map(list, sequences))


def test_take_reorders_and_repeats():
    taken = Alphabet("ABC").encode(["AB", "", "CCA"]).take(np.array([2, 1, 0, 2]))
    assert [taken[row].tolist() for row in range(4)] == [[2, 2, 0], [], [0, 1], [2, 2, 0]]


@pytest.mark.parametrize("sequence", ["Aé😀B", ["A", "AB", "x", "B"]])
def test_a_foreign_symbol_is_an_error_or_the_extra_code(sequence):
    assert Alphabet("AB").encode([sequence], unknown=True).codes.tolist() == [0, 2, 2, 1]
    with pytest.raises(InputError, match=f"'{sequence[1]}' is not one of 'A', 'B'"):
        Alphabet("AB").encode([sequence])


def test_symbols_are_distinct_and_limited():
    with pytest.raises(InputError, match="'A' is in the alphabet twice"):
        Alphabet("ABA")
    with pytest.raises(InputError, match="limit"):
        Alphabet(map(str, range(limits.SYMBOLS + 1)))


@pytest.mark.parametrize("container", [tuple, iter, np.array, pd.Series, pd.DataFrame])
def test_any_container_of_strings_becomes_a_list(container):
    assert as_sequences(container(["AB", "C"])) == ["AB", "C"]


@pytest.mark.parametrize("bad", ["ACGT", 5, [None], ["A", float("nan")], [["A", ""]], [[1, 2.5]]])
def test_what_is_no_list_of_sequences_is_refused(bad):
    with pytest.raises(InputError):
        as_sequences(bad)
