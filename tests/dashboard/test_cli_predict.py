import csv
import io
from pathlib import Path

import pytest
from sklearn.metrics import balanced_accuracy_score

import seqlvq
from command_line import MOTIFS, invoke, refusal, result, write
from seqlvq.training import prediction

DNA = [["AAAC", "a"], ["AACA", "a"], ["ACAAA", "a"], ["GGGT", "g"], ["GTGG", "g"], ["GGTGG", "g"]]
TOKENS = [["X X Y", "x"], ["X Y X X", "x"], ["XY XY Y", "xy"], ["XY XY", "xy"]]
WIDE = [[*"aab", "a"], [*"aba", "a"], [*"ccb", "c"], [*"cbc", "c"]]


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def train(rows, *flags, header=("sequence", "label")):
    write("train.csv", *([header] if header else []), *rows)
    result("train", "train.csv", "--epochs", 1, "-o", "m", *flags)


def assert_read_as(text, sequences, *flags):
    Path("new").write_text(text)
    rows = result("predict", "m", "new", *flags)["predictions"]
    margins = seqlvq.read_model("m")[0].margins(sequences).max(axis=1)
    assert [row["margin"] for row in rows] == margins.tolist()
    assert not any(row["unseen_symbols"] for row in rows)


def test_blocks_give_the_models_predictions_on_stdout_in_a_file_and_as_json(monkeypatch):
    result("train", MOTIFS, "--epochs", 0, "--test-size", 0.8, "-o", "m")
    data = seqlvq.read(MOTIFS)
    expected = seqlvq.load_model("m").predict(data.sequences).tolist()
    monkeypatch.setattr(prediction, "BLOCK", 7)
    printed = invoke("predict", "m", MOTIFS).out
    rows = list(csv.DictReader(io.StringIO(printed)))
    assert [(r["id"], r["predicted"]) for r in rows] == list(zip(data.ids, expected, strict=True))
    invoke("predict", "m", MOTIFS, "-o", "p.csv")
    assert Path("p.csv").read_bytes().decode() == printed
    found = result("predict", "m", MOTIFS)
    assert [row["predicted"] for row in found["predictions"]] == expected
    balanced = balanced_accuracy_score(data.labels, expected)
    assert found["scores"]["balanced_accuracy"] == pytest.approx(balanced)


def test_every_row_is_kept_and_unseen_symbols_are_counted():
    train(DNA)
    rows = [["007", "AAAA", "a"], ["NA", "GGNNG", ""], ["x", "", "g"], ["007", "AAAA", "g"]]
    found = result("predict", "m", write("new.csv", ["id", "sequence", "label"], *rows))
    assert [(r["id"], r["predicted"], r["unseen_symbols"]) for r in found["predictions"]] == [
        ("007", "a", 0),
        ("NA", "g", 2),
        ("x", None, 0),
        ("007", "a", 0),
    ]
    assert (found["scores"]["rows"], found["scores"]["accuracy"]) == (2, 0.5)
    assert "1 of 4 rows have symbols that were not in training: 'N'" in " ".join(found["notes"])


def test_a_lone_token_is_not_cut_into_characters():
    train(TOKENS)
    assert_read_as("sequence\nXY\n", [["XY"]])
    Path("new").write_text("sequence\nXY|XY|X\n")
    assert "--separator" in refusal("predict", "m", "new")
    assert_read_as("sequence\nXY|XY|X\n", [["XY", "XY", "X"]], "--separator", "|")


def test_a_character_is_not_taken_for_a_separator():
    train([["a-bb", "p"], ["abb--", "p"], ["-ccd", "q"], ["cdd", "q"]], "--separator", "")
    assert_read_as(">one\na-b-a\n", ["a-b-a"])
    assert_read_as("sequence\na-b-a\nb-a\n", ["a-b-a", "b-a"])


def test_case_is_folded_only_if_it_was_in_training():
    train(DNA, "--fold-case")
    assert_read_as(">one\naac-a\n>two\nggtGG\n", ["AACA", "GGTGG"])
    train(DNA)
    assert "--fold-case" in refusal("predict", "m", "new")


def test_the_advice_on_case_works_for_a_model_in_lower_case_too():
    train([[sequence.lower(), label] for sequence, label in DNA])
    Path("new").write_text(">one\nAACA\n")
    assert "use --fold-case" in refusal("predict", "m", "new")
    assert_read_as(">one\nAACA\n>two\nGGtgg\n", ["aaca", "ggtgg"], "--fold-case")


def test_sequences_unlike_the_training_data_are_named():
    train(DNA)
    new = write("new.csv", ["id", "sequence"], ["usual", "AACA"], ["long", "ACGT" * 200])
    (note,) = result("predict", "m", new)["notes"]
    assert "1 of 2 rows are unlike anything in training" in note and note.endswith("'long'.")


def test_a_log_is_read_as_in_training():
    rows = [[n, k, code, y] for n, (s, y) in enumerate(DNA) for k, code in enumerate([*s, "NA"])]
    flags = "--group", "who", "--order", "when", "--missing", "NA", "--states", "A=ant,C=cat"
    train(rows, "--sequence", "what", *flags, header=["who", "when", "what", "label"])
    assert_read_as("who,when,what\np,2,A\nq,1,G\np,1,C\np,3,NA\n", [["cat", "ant"], ["G"]])


def test_test_files_named_like_the_training_files():
    for part in ("tr", "te"):
        Path(part).mkdir()
        for name, label in (("AMP", "a"), ("DECOY", "g")):
            records = [f">{s}\n{s}\n" for s, y in DNA if y == label]
            Path(part, f"{name}.{part}.fa").write_text("".join(records))
    assert result("train", "tr", "--test", "te", "--epochs", 0, "-o", "m")["test"]["accuracy"] == 1
    assert result("predict", "m", "te/AMP.te.fa")["scores"]["rows"] == 3
    assert "is an input" in refusal("predict", "m", "te", "-o", "te/AMP.te.fa")


def test_the_same_column_is_read_wherever_it_stands():
    train([[s, s[::-1], y] for s, y in DNA], "--sequence", "light", header=["heavy", "light", "y"])
    assert_read_as("light,heavy\nAAC,GGT\n", ["AAC"])
    lacking = write("heavy.csv", ["heavy"], *(row[:1] for row in DNA))
    assert "training used 'light'" in refusal("predict", "m", lacking)
    assert_read_as(
        "sequence,batch,site\nAAC,1,u\nGT,1,v\nGG,2,u\nA,2,v\n", ["AAC", "GT", "GG", "A"]
    )


def test_a_wide_table_is_read_to_its_own_end_unless_a_range_was_given():
    header, longer = ["t1", "t2", "t3", "label"], "t1,t2,t3,t4,t5\na,b,a,c,c\n"
    train(WIDE, header=header)
    assert_read_as(longer, [list("abacc")])
    train(WIDE, "--sequence", "t1..t3", header=header)
    assert_read_as(longer, [list("aba")])


def test_positions_carry_over_only_to_a_table_of_the_same_shape():
    train([[y, s] for s, y in DNA], "--no-header", "--label", 1, header=None)
    assert_read_as("AACAA,g,1\nGGGTG,a,2\nGGTTG,a,3\n", ["AACAA", "GGGTG", "GGTTG"], "--no-header")


def test_a_model_from_python_predicts_and_simulated_data_is_called_so():
    data = seqlvq.load("gap")
    model = seqlvq.AlignmentLVQ(epochs=1).fit(data.sequences, data.labels)
    model.save("m")
    assert result("predict", "m", "gap")["scores"]["accuracy"] == model.score(
        data.sequences, data.labels
    )
    assert invoke("predict", "m", "gap").out.splitlines()[1].endswith(",simulated")
    assert_read_as(">one\nABCD\n", ["ABCD"])
