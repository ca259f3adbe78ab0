"""Uploads and downloads, without a browser."""

import asyncio
import csv
import io
import runpy
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest

import seqlvq
from command_line import EXAMPLES, MOTIFS, invoke, result
from dashboard_runs import reference
from seqlvq import Settings, limits
from seqlvq.data import Upload
from seqlvq.kernels import KernelOptions
from seqlvq_dashboard.session import downloads
from seqlvq_dashboard.session.data_choice import DataChoice
from seqlvq_dashboard.session.kernel_choice import KernelChoice
from seqlvq_dashboard.session.script import script
from seqlvq_dashboard.session.session import Session
from seqlvq_dashboard.session.state import State
from seqlvq_dashboard.ui import courier

AWKWARD = 'it\'s """ {x} \\ #'
QUOTED = '"' + AWKWARD.replace('"', '""') + '"'
TOKENS = f"{QUOTED},other,kind\n" + "".join(
    f"{' '.join(['X', 'XY', '=Z'][(row * k + row // 3) % 3] for k in range(3 + row))},z{row},"
    f"{QUOTED if row % 2 else '=1+1'}\n"
    for row in range(16)
)


class Tab:
    """A session whose loop runs until nothing is left to do, after each action."""

    def __init__(self):
        self.runner = asyncio.Runner()
        self.session = Session(State(speed="top"), self.runner.get_loop())
        self.intake, self.player = self.session.intake, self.session.player
        self.do(self.player.start)

    @property
    def state(self):
        return self.session.store.state

    def do(self, action, *arguments, **named):
        async def settle():
            action(*arguments, **named)
            while self.state.activities:
                await asyncio.sleep(0.002)
            await self.player.idle()

        self.runner.run(asyncio.wait_for(settle(), 120))

    def read(self, purpose, *uploads, **options):
        self.do(self.intake.open, purpose)
        self.do(self.intake.take, uploads)
        for option, value in options.items():
            self.do(self.intake.correct, option, value)
        return self.state.files

    def load(self, purpose, *uploads, **options):
        assert self.read(purpose, *uploads, **options).problem is None
        self.do(self.intake.accept)
        assert self.state.notice is None

    def steps(self, count):
        for _ in range(count):
            self.do(self.player.step)


@pytest.fixture
def tab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tab = Tab()
    yield tab
    tab.do(tab.session.jobs.close)
    tab.runner.close()


def on_disk(name, content):
    Path(name).write_bytes(content)
    return Upload(name, content)


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def assert_same(run, history, epoch):
    snapshot = history.at(epoch)
    assert run.snapshot.epoch == epoch
    assert run.snapshot.model.kernel or run.snapshot.costs == snapshot.costs
    assert run.snapshot.settings.values() == snapshot.settings.values()
    np.testing.assert_array_equal(run.snapshot.model.coefficients, snapshot.model.coefficients)
    for name, curve in run.curves.items():
        np.testing.assert_array_equal(curve, history.curves[name][: epoch + 1])


def built_in(tab):
    data = DataChoice("chromosomes-simulated", (2, 9), 8, test_size=0.25)
    tab.do(tab.player.start, data, Settings(seed=3, per_class_costs=True))


def uploaded(tab):
    tab.load("train", on_disk("it's \"#{x}.csv", TOKENS.encode()), sequence=AWKWARD, label="kind")


def pasted(tab):
    tab.load("train", Upload("Pasted text", TOKENS), sequence=AWKWARD, label="kind")


def log(tab):
    events = (f"c{n},{k},{(n * k) % 3},{n % 2}\n" for n in range(12) for k in range(2 + n))
    content = "who,when,what,kind\n" + "".join(events)
    options = {"sequence": "what", "group": "who", "order": "when", "states": "0=home,1=away"}
    tab.load("train", on_disk("log.csv", content.encode()), **options)
    assert list(tab.state.train.alphabet) == ["2", "away", "home"]


def given_matrix(tab):
    costs = seqlvq.Costs.unit("ABCD", 1 / 3, 0.7)
    tab.load("matrix", Upload("m.csv", seqlvq.export.costs_csv(costs).encode()))
    assert tab.state.snapshot.costs == costs


def saved(tab):
    result("train", MOTIFS, "--epochs", 0, "-o", "cli.seqlvq")  # no test set, no fixed costs
    tab.load("train", Upload("cli.seqlvq", Path("cli.seqlvq").read_bytes()))


@pytest.mark.parametrize("begin", [built_in, uploaded, pasted, log, given_matrix, saved])
def test_the_script_and_the_model_file_hold_the_epoch_shown(tab, begin):
    begin(tab)
    train = tab.state.train
    label = train.classes[0] if tab.state.settings.per_class_costs else None
    tab.steps(1)
    tab.do(tab.player.change, cost_rate=0.1 + 0.2)
    tab.steps(1)
    tab.do(tab.player.edit_cost, train.sequences[0][0], None, 1 / 3, label)
    tab.steps(2)
    tab.do(tab.player.change, cost_rate=0.9)
    tab.do(tab.player.show, 3)
    state = tab.state
    assert len(state.history.changes) == 3

    Path("again.py").write_text(downloads.SCRIPT.make(state), "utf-8")
    assert_same(runpy.run_path("again.py")["run"], state.history, 3)
    assert len(rows(downloads.TABLES[1].make(state))) == 4

    content = downloads.MODEL.make(state)
    assert state.history.last.epoch == 4
    tab.load("run", Upload("m.seqlvq", content))
    assert_same(seqlvq.Run.resume(tab.state.history), state.history, 3)
    tab.steps(1)
    tab.do(tab.player.change, cost_rate=0.9)
    assert_same(seqlvq.Run.resume(tab.state.history), state.history, 4)


@pytest.mark.parametrize("begin", [built_in, pasted, saved])
def test_a_run_on_a_kernel_has_a_script_and_a_model_file_too(tab, begin):
    begin(tab)
    choice = KernelChoice("mi-hmm", KernelOptions(em_steps=2, n_states=2, n_samples=8), True)
    tab.do(tab.player.choose_kernel, choice)
    tab.steps(2)
    state = tab.state
    Path("again.py").write_text(downloads.SCRIPT.make(state), "utf-8")
    assert_same(runpy.run_path("again.py")["run"], state.history, 2)

    content = downloads.MODEL.make(state)
    tab.do(tab.player.choose_kernel, KernelChoice())
    tab.load("run", on_disk("m.seqlvq", content))
    assert tab.state.kernel == choice
    tab.steps(1)
    Path("again.py").write_text(downloads.SCRIPT.make(tab.state), "utf-8")
    assert_same(runpy.run_path("again.py")["run"], tab.state.history, 3)
    tab.do(tab.player.choose_kernel, KernelChoice())
    assert tab.state.snapshot.settings.rule == "gradient"


def test_the_script_of_a_version_1_run_takes_its_old_epochs_from_the_file(tab):
    old = Path(__file__).parents[1] / "engine" / "version-1.seqlvq"
    tab.load("run", on_disk("old.seqlvq", old.read_bytes()))
    tab.do(tab.player.show, 2)
    tab.do(tab.player.change, cost_rate=0.05)
    tab.steps(2)
    Path("again.py").write_text(downloads.SCRIPT.make(tab.state), "utf-8")
    again = runpy.run_path("again.py")["run"]
    np.testing.assert_array_equal(again.history.rows, tab.state.history.rows)
    assert again.snapshot.epoch == 4 and again.snapshot.costs == tab.state.snapshot.costs


def test_a_saved_change_cannot_put_code_into_the_script(tab):
    changes = (seqlvq.Change(0, "change", {"cost_rate=1); print(2); dict(x": 1}),)
    with pytest.raises(seqlvq.InputError, match="damaged"):
        script(tab.state.recipe, replace(tab.state.history, changes=changes))


def test_tables_are_those_of_the_engine_and_say_that_they_are_simulated(tab):
    tab.steps(3)
    tab.do(tab.player.show, 2)
    run = reference(epochs=2)
    train, test = run.trainer.train, run.trainer.test
    offers = *downloads.MATRICES, *downloads.TABLES, downloads.KERNEL
    texts = {offer.title: offer.make(tab.state) for offer in offers}
    assert all("simulated" in text for text in texts.values())
    for title in "Costs as CSV", "NCBI scores":
        found = seqlvq.read_costs(Upload("m", texts[title]))
        np.testing.assert_allclose(found.matrix, run.snapshot.costs.matrix, atol=1e-12)
    distances, kernel = (
        np.loadtxt(io.StringIO(texts[title]), delimiter=",", skiprows=1)[:, 1:]
        for title in ("Distances", "Kernel")
    )
    expected = seqlvq.pairwise_distances(train.sequences, costs=run.snapshot.costs, normalise=True)
    np.testing.assert_allclose(distances, expected, atol=1e-3)
    own = kernel.diagonal()
    np.testing.assert_allclose(own + own[:, None] - 2 * kernel, expected, atol=1e-3)
    predicted = run.snapshot.model.predict(train.sequences + test.sequences)
    assert [row["predicted"] for row in rows(texts["Predictions"])] == list(map(str, predicted))


def test_the_kernel_that_is_shown_and_each_class_s_costs_can_be_exported(tab):
    tab.do(tab.player.change, per_class_costs=True)
    tab.steps(2)
    state = replace(tab.state, kernel=tab.state.kernel.named("count"), cost_class=2)
    found = np.loadtxt(io.StringIO(downloads.KERNEL.make(state)), delimiter=",", skiprows=1)
    sequences = state.train.sequences
    expected = seqlvq.kernels.CountKernel().fit(sequences).transform(sequences)
    np.testing.assert_allclose(found[:, 1:], expected, atol=1e-5)
    costs = seqlvq.read_costs(Upload("m", downloads.MATRICES[0].make(state)))
    assert costs == state.snapshot.class_costs(2) != state.snapshot.costs


def test_new_files_are_classified_as_the_command_line_does_it(tab):
    text = MOTIFS.read_text().lower().replace("id,label,sequence", "id,kind,dna")
    tab.load("train", Upload("a.csv", text.encode()), label="kind", fold_case=True)
    tab.steps(1)
    tab.do(tab.player.start)  # a new run on the same data keeps the way of reading
    tab.steps(2)
    Path("m.seqlvq").write_bytes(downloads.MODEL.make(tab.state))
    new = on_disk("new.csv", b"dna,id\nggggcggggcna,=x\n,empty\nctataaaaggc,y\n")
    found = tab.read("classify", new).result
    assert found.predictions["predicted"] == ["gc box", None, "tata box"]
    assert (
        seqlvq.export.table_csv(found.predictions) == invoke("predict", "m.seqlvq", "new.csv").out
    )

    problem = tab.read("classify", Upload("p", "sequence\nWWWYY\nYYWW")).problem
    assert "not in training" in problem.text
    assert "Check “Sequence” and “Symbols”" in problem.text


def test_files_are_classified_by_the_run_that_was_still_loading(tab):
    tab.read("train", Upload("a.csv", MOTIFS.read_bytes()))
    tab.do(lambda: (tab.intake.accept(), tab.intake.open("classify")))
    assert list(tab.state.files.result.counts) == ["GC box", "TATA box"]


@pytest.mark.parametrize(
    ("purpose", "upload", "cause"),
    [
        ("train", Upload(str(MOTIFS), b""), "empty"),  # a name is never a path
        ("train", Upload("a.csv", b"sequence,label\n\xe9,x"), "“Encoding: cp1252”"),
        ("matrix", Upload("a.csv", MOTIFS.read_bytes()), "a.csv"),
        (
            "run",
            Upload("Pasted text", str(EXAMPLES.parents[1] / "tests/engine/version-1.seqlvq")),
            "damaged",
        ),
        ("run", Upload("a.seqlvq", b"PK"), "damaged"),
    ],
)
def test_the_run_survives_a_file_that_cannot_be_read(tab, purpose, upload, cause):
    tab.steps(1)
    history = tab.state.history
    assert cause in tab.read(purpose, upload).problem.text
    tab.do(tab.intake.accept)
    assert tab.state.history is history


def test_data_that_cannot_be_trained_on_fails_in_its_preview(tab, monkeypatch):
    assert (
        "too few" in tab.read("train", Upload("a", b"sequence,label\nAC,x\nAG,y")).result.obstacle
    )
    motifs = Upload("a.csv", MOTIFS.read_bytes())
    assert tab.read("train", motifs).result.obstacle == ""
    huge = seqlvq.export.costs_csv(seqlvq.Costs.unit("ABCD", 1e30))
    assert "too large" in tab.read("matrix", Upload("m", huge)).problem.text
    monkeypatch.setattr(limits, "EPOCH_CELLS", 1000)
    assert "alignment cells" in tab.read("train", motifs).result.obstacle


def test_questions_and_notes_are_in_the_words_of_the_page(tab):
    unclear = Upload("a", "wort,art\nquickly,en\njumps,en\nfuchs,de\nbraun,de")
    assert "“First row: names” or “First row: data”" in tab.read("train", unclear).problem.text
    notes = tab.read("train", unclear, header=True).result.notes
    assert "“Delimiter: comma”, “Sequence: wort”, “Label: art”" in notes[0]
    tab.do(tab.player.edit_cost, "A", "Z", 1, None)
    assert tab.state.notice == "The symbol 'Z' is not one of 'A', 'B', 'C', 'D'."


@pytest.mark.filterwarnings("ignore:Split by row")
def test_the_preview_says_that_the_split_is_by_row(tab):
    common = Upload("a", "sequence,label\n" + "AAAA,m\nBBBB,w\n" * 10)
    assert (
        "10 of 10 test sequences are in the training" in tab.read("train", common).result.notes[0]
    )


@pytest.fixture
def wire(monkeypatch):
    """A courier with small chunks, what it hands over, and what it sends to the browser."""
    monkeypatch.setattr(courier, "CHUNK", 4)
    recipient, sent = Mock(), []
    monkeypatch.setattr(courier.Courier, "_post", lambda _, message: sent.append(message))
    return courier.Courier(recipient, Mock(), Mock())._receive, recipient, sent


def test_files_arrive_whole_and_an_older_offer_is_not_mixed_in(wire):
    receive, recipient, sent = wire
    receive({"offer": 1, "names": ["old"], "sizes": [8]})
    receive({"offer": 2, "names": ["a", "b", "c"], "sizes": [5, 0, 6]})
    receive({"of": 1, "chunk": b"XXXX"})
    for _ in range(3):
        receive({"of": 2, "chunk": b"hello world"[sent[-1]["start"] : sent[-1]["end"]]})
    recipient.take.assert_called_once_with(
        [Upload("a", b"hello"), Upload("b", b""), Upload("c", b" world")]
    )


@pytest.mark.parametrize("sizes", [[limits.UPLOAD_BYTES, 1], [2**40, -(2**40)], [1], ["1", 1]])
def test_nothing_is_asked_for_of_an_offer_that_is_too_large_or_malformed(wire, sizes):
    receive, recipient, sent = wire
    receive({"offer": 1, "names": ["a", "b"], "sizes": sizes})
    receive({"of": 1, "chunk": b"ACGT"})
    assert (sent, recipient.refuse.call_count, recipient.take.call_count) == ([], 1, 0)


@pytest.mark.parametrize("chunk", [b"ACGT", b"A", None])
def test_a_chunk_of_another_size_than_was_offered_is_refused(wire, chunk):
    receive, recipient, _ = wire
    receive({"offer": 1, "names": ["a"], "sizes": [2]})
    receive({"of": 1, "chunk": chunk})
    assert (recipient.refuse.call_count, recipient.take.call_count) == (1, 0)
