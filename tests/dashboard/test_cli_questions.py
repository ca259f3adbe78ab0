"""Questions and notes in the words of the command line."""

import re
import shlex
from pathlib import Path

import pytest

import seqlvq
from command_line import MOTIFS, refusal, result


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        "heavy chain,it's,label\nACGT,AAGG,x\nACGA,AAGT,y",
        "label,sequence\nx,HHH-EEE-HH\ny,EEE-HH-HHH",
        "label,lag3,lag2,lag1\nx,a,b,c\ny,b,b,a",
        "wort,art\nquickly,en\njumps,en\nfuchs,de\nbraun,de",
        "id,sequence,time,label\n1,a,1,x\n1,b,2,x\n2,b,1,y\n2,a,2,y",
    ],
)
def test_each_answer_to_a_question_can_be_pasted_back(text):
    Path("mine.csv").write_text(text)
    answers = re.search(r"Use (.*)\.$", refusal("train", "mine.csv"))[1].split(" or ")
    assert len(answers) == 2
    for answer in answers:
        assert result("train", "mine.csv", "--epochs", 0, *shlex.split(answer))["epochs"] == 0


def test_notes_and_errors_name_flags():
    Path("mine.csv").write_text("x\tACGT\nx\tACGA\ny\tGGTT\ny\tGGTA")
    (note,) = result("train", "mine.csv", "--epochs", 0)["notes"]
    assert "--delimiter tab, --no-header, --sequence 'column 2', --label 'column 1'" in note
    assert "--test-size must lie" in refusal("train", MOTIFS, "--test-size", 2)
    assert "--cost-rate must be" in refusal("train", MOTIFS, "--cost-rate", 2)


def test_a_matrix_is_given_by_its_name():
    result("train", MOTIFS, "--start-costs", "NUC.4.4", "--epochs", 0, "-o", "m")
    assert seqlvq.load_model("m").costs_ == seqlvq.read_costs("NUC.4.4", "ACGT")
    ranked = result("sweep", MOTIFS, "--try", "start-costs=blastn,nuc.4.4", "--epochs", 0)
    assert {row["start_costs"] for row in ranked["candidates"]} == {"BLASTN", "NUC.4.4"}


def test_csv_files_keep_their_accents_in_excel():
    Path("mine.csv").write_text("label,sequence\nété,aé\nhiver,bb", "utf-8")
    result("train", "mine.csv", "--epochs", 0, "--costs", "costs.csv", "--ncbi", "scores")
    assert Path("costs.csv").read_text("utf-8").startswith("\ufeffcost,a,b,é")
    assert Path("scores").read_text("utf-8").startswith("#")
