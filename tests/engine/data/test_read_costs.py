import numpy as np
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices
from hypothesis import given
from hypothesis import strategies as st

from seqlvq import Costs, InputError
from seqlvq.data import Upload, preview_costs, read_costs

COSTS = Costs("aA", [[0, 0.5, 1.25], [0.75, 0, 2], [3, 4, 0]])
TABLE = "cost,a,A,gap\na,0,0.5,1.25\nA,0.75,0,2\ngap,3,4,0\n"
SCORES = "# made up\n   A  C\nA  4 -2\nC -2  6\n"
BLOSUM62 = substitution_matrices.load("BLOSUM62")
proteins = st.text("ARNDCQEGHILKMFPSTWYV", min_size=1, max_size=12)


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.replace(",gap", ",Gap"),
        TABLE.replace(",", "\t").encode("utf-16"),
        TABLE.replace(",", ";").replace(".", ",").replace("1,25", "1,250"),
        "My costs\r\r" + TABLE.replace(",", " , ").replace("\n", ",\r"),
        ",a,A,-\n-,3,4,0\nA,0.75,0,2\na,0,0.5,1.25\n",
    ],
)
def test_usual_forms_of_a_cost_table(content):
    assert read_costs(Upload("costs.csv", content)) == COSTS


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\n\n"])
def test_scores_are_converted_as_stated(end):
    found = preview_costs(Upload("scores", SCORES.replace("\n", end)))
    assert found.costs == Costs("AC", [[0, 7, 4], [7, 0, 5], [4, 5, 0]])
    assert "s(a,a) / 2 + 2 for a gap" in found.notes[0]


@given(proteins, proteins)
def test_converted_scores_keep_the_optimal_alignments(x, y):
    costs = read_costs(Upload("BLOSUM62", str(BLOSUM62)), gap_penalty=5)
    alignment = PairwiseAligner(substitution_matrix=BLOSUM62, gap_score=-5).align(x, y)[0]
    cost = sum(
        costs.matrix[costs.names.index(a), costs.names.index(b)]
        for a, b in zip(*alignment, strict=True)
    )
    # Every alignment costs a constant minus its score, so the best scored one is the cheapest.
    assert cost == sum(BLOSUM62[a][a] for a in x + y) / 2 - alignment.score


def test_negative_costs_are_raised_to_zero_with_a_note():
    found = preview_costs(Upload("scores", " A N\nA 2 1\nN 1 -1\n"))
    assert found.costs.matrix[0, 1] == 0 and "to 0 for 'A', 'N'" in found.notes[1]


@pytest.mark.parametrize(("name", "pair", "cost"), [("BLOSUM62", "AR", 5.5), ("EDNAFULL", "AT", 9)])
def test_real_matrices(real_data, name, pair, cost):
    costs = read_costs(real_data("files") / name, pair)
    assert np.array_equal(costs.matrix[:2, :2], [[0, cost], [cost, 0]])


@pytest.mark.parametrize(
    "content", [" A B\nA 0 2\nB 2 0", '"A" "B"\n"A" 0 2\n"B" 2 0', '"","A","B"\n"A",0,2\n"B",2,0']
)
def test_a_square_of_costs_gets_gaps_and_is_not_taken_for_scores(content):
    assert read_costs(Upload("sm", content)) == Costs.unit("AB", 2, gap=1)
    assert read_costs(Upload("sm", content), gap_penalty=3) == Costs.unit("AB", 2, gap=3)


def test_scores_may_be_a_csv_file_or_a_name():
    expected = read_costs(Upload("scores", SCORES))
    assert read_costs(Upload("scores.csv", ",A,C\nA,4,-2\nC,-2,6")) == expected
    assert read_costs("blosum62") == read_costs(Upload("BLOSUM62", str(BLOSUM62)))


def test_costs_for_the_datas_alphabet():
    found = preview_costs(Upload("scores", SCORES), "CAN")
    assert found.costs.names == ["C", "A", "N", "-"] and "lacks 'N'" in found.notes[1]
    with pytest.raises(InputError, match="case matters.*fold_case=True"):
        read_costs(Upload("scores", SCORES), "ac")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "Expected a square table"),
        (TABLE.replace("0.75", "n/a"), "line 3: 'n/a' is not a number"),
        (TABLE.replace("0.75", '"1,000"'), "line 3: .* thousands comma"),
        (TABLE.replace("0.75", "-1"), "'A' to 'a' costs -1"),
        (TABLE.replace("0.75,", ""), "line 3: Expected 3 numbers, not 2"),
        (TABLE.replace("\nA,", "\nB,"), "line 3: 'B' has no column"),
        (TABLE.replace("gap,3,4,0\n", ""), "no row for 'gap'"),
        (SCORES.replace("-2  6", "-2"), "line 4"),
        (SCORES.replace("6", "nan"), "line 4: 'nan' is not a number"),
        (SCORES.replace("C -2  6\n", ""), "no row for 'C'"),
        (",".join(map(str, range(3000))) + ",gap\n1,0", "limit"),
    ],
    ids=lambda value: value[:20],
)
def test_errors_name_their_cause(content, message):
    with pytest.raises(InputError, match=message) as error:
        read_costs(Upload("mine", content))
    assert "mine" in str(error.value)
