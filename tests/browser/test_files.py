"""Own data in, and results out."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from Bio.Align import substitution_matrices
from playwright.sync_api import expect

import seqlvq
from command_line import MOTIFS, result, table
from dashboard_runs import reference
from seqlvq import limits
from seqlvq.data import Upload

MARKUP = "<img src=x onerror=alert(1)>"
_DROP = """(files) => {
    const dataTransfer = new DataTransfer()
    for (const [name, text] of files) dataTransfer.items.add(new File([text], name))
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}))
}"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def choose(page, path):
    with page.page.expect_file_chooser() as chooser:
        page.press("Choose files")
    chooser.value.set_files(Path(path).resolve())


def paste(page, text):
    page.field("Pasted text").fill(text)
    page.press("Read the text")


def close(page):
    page.page.keyboard.press("Escape")
    expect(page.page.get_by_role("dialog")).to_have_count(0)


@pytest.mark.filterwarnings("ignore::seqlvq.data.DataNote")
def test_a_file_is_corrected_trained_on_exported_and_resumed(open_page):
    lines = [line.split(",") for line in MOTIFS.read_text().splitlines()[1:]]
    labels = {"TATA box": MARKUP, "GC box": "=GC"}
    text = "".join(f"{dna.lower()};{dna[::-1]};{labels[label]}\n" for _, label, dna in lines)
    Path("mine.csv").write_text(f"forward;reverse;class\n{text}ACGT;TGCA;\n")
    data = seqlvq.data.preview("mine.csv", sequence="forward", fold_case=True).data
    run = seqlvq.Run(*data.split(0.5, 0))
    costs = [run.step().costs.matrix for _ in range(3)]

    page = open_page()
    page.field("Data").select_option(label="Your own data…")
    choose(page, "mine.csv")
    page.press("forward")
    page.sees("1 row with no label")
    page.field("Fold case").click()
    page.sees(data.sequences[0], exact=True)
    page.sees("60 rows")
    page.sees(f"{MARKUP} (30)")
    page.press("Train on these")
    for epoch in (1, 2):
        page.press("Step")
        page.at_epoch(epoch)
    page.holds("scoring.cells", "value", costs[1])

    page.press("Export")
    expect(page.page.get_by_role("button", name="Copy link")).to_be_disabled()
    model = page.download("Model file")
    assert runpy.run_path(page.download("Python script"))["run"].snapshot.costs == run.at(2).costs
    close(page)
    new = [sequence.lower() for sequence in run.trainer.test.sequences]
    Path("new.txt").write_text("\n".join(new))
    result("predict", model, "new.txt", "-o", "command.csv")
    predicted = [row["predicted"].removeprefix("'") for row in table("command.csv")]
    assert predicted == run.at(2).model.predict(run.trainer.test.sequences).tolist()

    page.press("Your own data…")
    page.press("Other files")
    paste(page, "\n".join(new))
    page.press("Classify with the current model")
    assert table(page.download("Download predictions")) == table("command.csv")

    other = open_page()
    other.field("Data").select_option(label="Your own data…")
    expect(other.field("Pasted text")).to_have_value("")
    assert other.session.store.state.files.uploads == ()
    choose(other, model)
    other.press("Open this run")
    other.at_epoch(2)
    other.press("Step")
    other.at_epoch(3)
    assert other.session.store.state.snapshot.costs == run.snapshot.costs


def test_a_link_a_starting_matrix_and_large_or_dropped_files(open_page):
    page = open_page(epoch=2)
    page.at_epoch(2)
    page.press("Export")
    page.press("Copy link")
    page.sees("The link is copied.")
    assert seqlvq.read_costs(page.download("Costs as CSV")) == reference(epochs=2).snapshot.costs
    close(page)

    page.field("Data").select_option(label="Your own data…")
    page.field("Pasted text").press("Control+v")
    expect(page.field("Pasted text")).to_have_value(page.page.url)
    with Path("huge.csv").open("wb") as file:
        file.truncate(limits.UPLOAD_BYTES + 1)
    choose(page, "huge.csv")
    page.sees("larger than the limit of 50 MiB")
    letters = np.frombuffer(b"ACGT", np.uint8)[
        np.random.default_rng(0).integers(4, size=(3150, 10_000))
    ]
    Path("large.txt").write_bytes(b"\n".join(map(bytes, letters)))
    choose(page, "large.txt")
    page.sees("3,150 rows")
    assert page.session.store.state.files.uploads[0].content == Path("large.txt").read_bytes()

    blosum = format(substitution_matrices.load("BLOSUM62"))
    page.press("Starting matrix")
    paste(page, blosum)
    page.enter("Gap penalty", "5")
    expected = seqlvq.data.preview_costs(Upload("b", blosum), "ABCD", gap_penalty=5)
    page.sees(expected.notes[0])
    assert page.session.store.state.snapshot.epoch == 2
    page.press("Start from this matrix")
    page.holds("scoring.cells", "value", expected.costs.matrix)
    page.press("Remove")
    page.holds("scoring.cells", "value", reference().snapshot.costs.matrix)

    files = [["cats.fasta", ">a\nACCA\n>b\nCCA\n"], ["dogs.fasta", ">c\nGGT\n>d\nGT\n>e\nGTT\n"]]
    page.page.evaluate(_DROP, files)
    page.sees("cats (2)")
    page.sees("dogs (3)")
    close(page)
    expect(page.field("Data")).to_have_value("replacement")


def test_a_log_is_grouped_and_named_and_starts_from_a_known_matrix(open_page):
    events = [(n, k, (n + k * k) % 3 if k else "NA") for n in range(12) for k in range(3 + n % 4)]
    rows = (f"t{n},{2000 + k},{code},{'ab'[n % 2]}" for n, k, code in reversed(events))
    page = open_page()
    page.field("Data").select_option(label="Your own data…")
    paste(page, "\n".join(["ticket,year,what,label", *rows]))
    page.press("ticket")
    page.sees("use “Missing: NA”")
    page.enter("Missing", "NA")
    page.sees("3 symbols")
    page.enter("State names", "0=A,1=R,2=N")
    page.sees("A A N A A", exact=True)  # t11, in the order of its years
    page.press("Train on these")
    page.sees("6 training and 6 test sequences")

    page.press("Your own data…")
    page.press("Starting matrix")
    page.field("Or a known matrix").select_option("BLOSUM62")
    page.press("Start from this matrix")
    page.holds("scoring.cells", "value", seqlvq.read_costs("BLOSUM62", "ANR").matrix)
