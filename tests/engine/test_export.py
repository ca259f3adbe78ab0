import csv
import io
import re
from functools import cache

import numpy as np
import parasail
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices
from hypothesis import example, given
from hypothesis import strategies as st

from seqlvq import Costs, Dataset, InputError, load, pairwise_distances, read
from seqlvq.data import Upload, preview, read_costs
from seqlvq.export import (
    costs_csv,
    costs_local,
    costs_ncbi,
    costs_parasail,
    dataset_csv,
    file_bytes,
    matrix_csv,
    table_csv,
)

awkward = st.text("aA1é=+-@'\",;#\t\n ", min_size=1, max_size=4)


def cells(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def random_costs(symbols, seed):
    return Costs(symbols, np.random.default_rng(seed).random((len(symbols) + 1,) * 2))


def distance(x, y, costs):
    """The textbook recursion."""
    x, y = ([costs.alphabet.index(symbol) for symbol in s] for s in (x, y))

    @cache
    def best(i, j):
        steps = [best(i - 1, j) + costs.matrix[x[i - 1], -1]] if i else []
        steps += [best(i, j - 1) + costs.matrix[-1, y[j - 1]]] if j else []
        steps += [best(i - 1, j - 1) + costs.matrix[x[i - 1], y[j - 1]]] if i and j else []
        return min(steps, default=0)

    return best(len(x), len(y))


@given(st.lists(awkward, min_size=1, max_size=6, unique=True), st.integers(0, 9))
@example(["-", "=", "+", "gap", " ", "X", "XY", "#"], 0)
@example(list("fedcba=ABCDEF"), 0)
def test_costs_come_back_exactly_from_csv(symbols, seed):
    costs = random_costs(symbols, seed)
    assert read_costs(Upload("costs.csv", costs_csv(costs))) == costs


@given(st.data(), st.sampled_from(["a=A", "#+,-", ["X", "XY", "é"]]), st.integers(0, 99))
def test_biopython_finds_an_optimal_alignment_with_the_ncbi_export(data, symbols, seed):
    costs = random_costs(symbols, seed)
    x, y = (data.draw(st.lists(st.sampled_from(symbols), min_size=1, max_size=9)) for _ in "xy")
    scores = substitution_matrices.read(io.StringIO(costs_ncbi(costs)))
    aligner = PairwiseAligner(mode="global", substitution_matrix=scores, gap_score=0)
    pair = map("".join, (x, y)) if isinstance(symbols, str) else (x, y)
    columns = aligner.align(*pair)[0].indices.T
    codes = [[*map(costs.alphabet.index, s), -1] for s in (x, y)]  # index -1 is the gap
    rescored = sum(costs.matrix[codes[0][i], codes[1][j]] for i, j in columns)
    assert rescored == pytest.approx(distance(x, y, costs))


@pytest.mark.parametrize("symbols", ["A", "AC", "#+,-", ["X", "XY"]])
def test_costs_come_back_from_the_ncbi_export(symbols):
    costs = random_costs(symbols, 0)
    found = read_costs(Upload("scores", costs_ncbi(costs)))
    assert found.alphabet == costs.alphabet
    np.testing.assert_allclose(found.matrix, costs.matrix, atol=1e-15)


@pytest.mark.parametrize("symbols", ["ACGT", "fedcbaABCDEF", "A*C"])
def test_parasail_finds_our_distances_with_its_export(symbols, tmp_path):
    halves = random_costs(symbols, 0).matrix
    costs = Costs(symbols, (halves + halves.T).round(3) * (1 - np.eye(len(halves))))
    (path := tmp_path / "scores").write_text(costs_parasail(costs, simulated=True))
    matrix, rng = parasail.Matrix(str(path), case_sensitive=True), np.random.default_rng(0)
    for _ in range(20):
        x, y = ("".join(rng.choice(list(symbols), rng.integers(1, 12))) for _ in "xy")
        gaps = sum(costs.matrix[symbols.index(symbol), -1] for symbol in x + y)
        score = parasail.nw(x, y, 0, 0, matrix).score
        assert gaps - score / 1000 == pytest.approx(distance(x, y, costs))
    np.testing.assert_allclose(read_costs(path, symbols).matrix, costs.matrix, atol=1e-12)


@pytest.mark.parametrize("symbol", ["XY", "=", "0", "é"])
def test_the_parasail_export_refuses_what_is_no_letter(symbol):
    with pytest.raises(InputError, match=f"only single letters, not '{symbol}'"):
        costs_parasail(Costs.unit(["X", symbol]))


def penalties(text):
    """As the comments tell a user to set them: for a run's first gap, and for each further one."""
    return map(float, re.search(r"penalty of (\S+) .* gap and (\S+) for", text).groups())


def biopython_local(text):
    first, further = penalties(text)
    aligner = PairwiseAligner(mode="local", open_gap_score=-first, extend_gap_score=-further)
    aligner.substitution_matrix = substitution_matrices.read(io.StringIO(text))
    return aligner.score


def parasail_local(text, path):
    path.write_text(text)
    matrix, (first, further) = parasail.Matrix(str(path)), map(int, penalties(text))
    return lambda x, y: parasail.sw_striped_32(x, y, first, further, matrix).score


AFFINE = Costs("ACGT", Costs.unit("ACGT", gap=0.375).with_cost(0, 2, 0.5).matrix, 1.25, 0.125)


@pytest.mark.parametrize("write", [costs_csv, costs_ncbi, costs_parasail])
def test_the_opening_and_extension_come_back(write):
    text = write(AFFINE, simulated=True)
    for saved in text, re.sub(r"\r?\n", "  \r\n", text):
        assert read_costs(Upload("file", saved), "ACGT") == AFFINE


def test_local_aligners_find_our_affine_distances_with_the_exact_exports(tmp_path):
    xs = load("motif", per_class=3).sequences
    totals = 0.375 * np.array(list(map(len, xs)))
    expected = totals[:, None] + totals - pairwise_distances(xs, costs=AFFINE)
    biopython = biopython_local(costs_ncbi(AFFINE))
    whole = parasail_local(costs_parasail(AFFINE), tmp_path / "scores")
    np.testing.assert_allclose([[biopython(x, y) for y in xs] for x in xs], expected)
    np.testing.assert_allclose([[whole(x, y) / 1000 for y in xs] for x in xs], expected)


@pytest.mark.parametrize("costs", [Costs.unit("ACGT", gap=0.75), AFFINE], ids=["global", "affine"])
def test_the_search_scores_rank_a_short_relative_above_a_long_stranger(costs, tmp_path):
    rng, text = np.random.default_rng(0), costs_local(costs)
    query, stranger = ("".join(rng.choice(list("ACGT"), size)) for size in (300, 3000))
    biopython, whole = biopython_local(text), parasail_local(text, tmp_path / "scores")
    assert whole(query, query[100:150]) == biopython(query, query[100:150])
    assert biopython(query, query[100:150]) > whole(query, stranger) == biopython(query, stranger)
    assert whole("N" * 50, "N" * 50) == 0
    again = read_costs(Upload("scores", text), "ACGT")
    assert (again.opening + again.extension, again.extension) == tuple(penalties(text))


def test_no_search_scores_are_made_up_for_symbols_that_are_all_alike():
    with pytest.raises(InputError, match="hardly tell the symbols apart"):
        costs_local(Costs.unit("ACGT", replacement=0))


def test_blosum62_with_its_usual_penalties_is_exported_as_it_is(real_data):
    data = read(real_data("more-sets") / "superfamilies.tsv")
    symbols, blosum = "ACDEFGHIKLMNPQRSTVWY", substitution_matrices.load("BLOSUM62")
    costs = Costs(symbols, read_costs("BLOSUM62", symbols, gap_penalty=0).matrix, 10, 1)
    text = costs_local(costs, data=data)
    found = substitution_matrices.read(io.StringIO(text))
    assert list(penalties(text)) == [11, 1]
    assert all(found[a, b] == blosum[a, b] for a in symbols for b in symbols)


def test_a_csv_file_with_accents_is_marked_for_excel():
    text = dataset_csv(Dataset(["été"], ["français"]))
    content = file_bytes("words.CSV", text)
    assert content == b"\xef\xbb\xbf" + text.encode()
    assert preview(Upload("words.csv", content)).first_rows() == [("1", "français", "été")]
    assert (file_bytes("scores.txt", text), file_bytes("a.csv", "id")) == (text.encode(), b"id")


def test_ncbi_format_refuses_a_symbol_with_a_space():
    with pytest.raises(InputError, match="'at work'"):
        costs_ncbi(Costs.unit(["at work", "home"]))


@given(st.lists(awkward, min_size=1, max_size=4))
@example(["=A=a", "+1", "-x", "@SUM(A1)", "\t=1", " =1"])
def test_no_text_becomes_a_formula(texts):
    table = table_csv({texts[0]: texts, "tokens": [[text, "b"] for text in texts]})
    for text in (table, matrix_csv(np.eye(len(texts)), texts)):
        for cell in (cell for row in cells(text) for cell in row):
            assert cell[0] not in "=+-@\t\r " or cell[1:].isdigit() and cell[0] == "-"


@given(st.lists(st.tuples(awkward, awkward, st.text("aA=+@'0", min_size=1)), min_size=1))
def test_our_reader_gets_the_same_text_back(rows):
    ids, labels, sequences = zip(*rows, strict=True)
    text = dataset_csv(Dataset(sequences, labels, ids=ids))
    assert preview(Upload("data.csv", text)).first_rows(len(rows)) == rows


@pytest.mark.parametrize(
    "sequences",
    [
        load("chromosomes-simulated", per_class=2).sequences,
        [["X", "XY"], ["=", "X", "X"]],
        [["at work", "home"], ["home", "at work", "full-time"]],
    ],
)
def test_sequences_come_back(sequences):
    assert preview(Upload("f", dataset_csv(Dataset(sequences)))).data.sequences == sequences


def test_numbers_stay_numbers_and_keep_their_digits():
    columns = {"epoch": range(2), "cost": np.array([-0.1 - 0.2, np.nan]), "label": ["-1", None]}
    assert cells(table_csv(columns)) == [
        ["epoch", "cost", "label"],
        ["0", "-0.30000000000000004", "-1"],
        ["1", "", ""],
    ]


def test_a_matrix_has_named_rows_and_columns():
    text = matrix_csv([[0.0, -1.5, 2.0]], ["a,b"], np.array([4, 5, 6]))
    assert cells(text) == [["id", "4", "5", "6"], ["a,b", "0.0", "-1.5", "2.0"]]


def test_mismatched_sizes_are_refused():
    with pytest.raises(InputError, match="differ in length"):
        table_csv({"a": [1], "b": [1, 2]})
    with pytest.raises(InputError, match=r"\(2, 2\).*1 row names"):
        matrix_csv(np.eye(2), ["a"])
