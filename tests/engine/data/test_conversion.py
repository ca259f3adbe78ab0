import numpy as np
import pandas as pd
import polars as pl
import pytest
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord

from seqlvq import Dataset, InputError

TOKENS = [["1", "12", "3"], ["3", "1"]]
NUMBERS = [[1, 12, 3], [3, 1]]
WIDE = {"t1": [1, 3], "t2": [12, 1], "t3": [3, None]}


@pytest.mark.parametrize(
    "given",
    [
        NUMBERS,
        list(map(np.array, NUMBERS)),
        pd.Series(NUMBERS),
        pl.Series(NUMBERS),
        pd.DataFrame(WIDE),
        pd.DataFrame(WIDE, dtype="Int64"),
        pd.DataFrame(WIDE).to_numpy(),
        pd.DataFrame(map(pd.Series, TOKENS)),
        pd.DataFrame(map(pd.Series, TOKENS)).fillna(""),
        pl.DataFrame(WIDE),
    ],
    ids=lambda given: type(given).__name__,
)
def test_tokens_in_any_container(given):
    assert Dataset(given).sequences == TOKENS


@pytest.mark.parametrize(
    "given",
    [
        [Seq("AC"), SeqRecord(Seq("G"))],
        pl.Series(["AC", "G"]),
        pl.DataFrame({"sequence": ["AC", "G"]}),
        pd.DataFrame({"sequence": ["AC", "G"]}),
    ],
    ids=lambda given: type(given).__name__,
)
def test_strings_in_any_container(given):
    data = Dataset(given, pl.Series(["x", "y"]))
    assert (data.sequences, data.labels.tolist()) == (["AC", "G"], ["x", "y"])


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (pd.DataFrame({"id": ["a", "b"], "sequence": ["AC", "G"]}), "column 'id'"),
        (pl.DataFrame({"x": ["a", "a"], "Sequence": ["AC", "G"]}), "column 'Sequence'"),
        (np.array([["x", "A" * n] for n in range(1, 9)]), "column 1"),
        (pd.DataFrame([["a", None, "b"]]), "Fill a missing value"),
        (np.array([[0.5, 0.25]]), "0.5; a token is"),
        (pl.Series(["AC", None]), "Sequence 1 is None"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_sequence_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        Dataset(given)
