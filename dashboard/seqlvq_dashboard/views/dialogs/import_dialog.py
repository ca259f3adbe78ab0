"""What the import dialog holds: first a place for files, then what was read from them."""

from collections.abc import Callable
from functools import partial

from seqlvq import limits
from seqlvq.io import Upload, matrix_names

from ...session.intake import READING, Intake
from ...session.state import State
from ...ui.controls import button, courier_button, labelled, select, switch
from ...ui.html import Node, el
from . import previews
from .export_menu import progress_line
from .read_options import question, read_options

PURPOSES = {
    "train": ("Train", "Learn from labelled sequences."),
    "classify": ("Classify", "Let the model of the epoch shown label new sequences."),
    "matrix": ("Starting matrix", "Start a run on the current data from costs of your own."),
    "run": ("Saved run", "Go on from a model file, exactly where it stopped."),
}
_SEQUENCES = "CSV, TSV, xlsx, FASTA or Copenhagen; one file, or one for each class"
_FORMATS = {
    "train": (_SEQUENCES, "sequence,label\nGATTACA,first\nCCGTAGG,second"),
    "classify": ("CSV, TSV, xlsx, FASTA or one sequence a line", "GATTACA\nCCGTAGG"),
    "matrix": (
        "A square table of costs, or of scores as in NCBI format",
        "cost,A,B,gap\nA,0,1,0.75\nB,1,0,0.75\ngap,0.75,0.75,0",
    ),
    "run": ("A .seqlvq file from Export or from seqlvq train", ""),
}


def import_dialog(state: State, intake: Intake, save_predictions: Callable[[], None]) -> list[Node]:
    files = state.files
    purposes = switch(PURPOSES, files.purpose, intake.open)
    return [
        el("div.row", purposes, el("span.muted.cut", PURPOSES[files.purpose][1])),
        _source(state, intake),  # hidden, not removed, so that pasted text can be mended
        *(_read(state, intake, save_predictions) if files.uploads else ()),
    ]


def _source(state: State, intake: Intake) -> Node:
    files = state.files
    formats, example = _FORMATS[files.purpose]
    choose = courier_button("Choose files", "Pick files on your computer.", "pick", look="primary")
    arriving = el("progress", max=1, value=files.received, aria_label="Upload")
    zone = el(
        "div.drop.column",
        el("b", "Drop files here" if files.received is None else "Uploading…"),
        choose if files.received is None else arriving,
        el("p.small.muted", f"{formats}. Up to {limits.UPLOAD_BYTES / 2**20:g} MiB."),
        _named_matrix(intake) if files.purpose == "matrix" else None,
    )
    text = el(
        "textarea.mono",
        placeholder=f"Or paste here, as in\n\n{example}",
        aria_label="Pasted text",
        spellcheck="false",
        wrap="off",
    )
    read = courier_button("Read the text", "Preview what you pasted.", "paste")
    return el(
        "div.source.column",
        el("div.ways", zone, el("div.column", text, read, hidden=not example)),
        el("p.problem", files.problem.text, role="alert") if files.problem else None,
        hidden=bool(files.uploads),
    )


def _named_matrix(intake: Intake) -> Node:
    def take(name: str) -> None:
        if name:
            intake.take([Upload(name, name)])  # the reader knows a matrix by its name alone

    names = {"": "choose…"} | {name: name for name in matrix_names()}
    return labelled(select("Or a known matrix", "The matrices of Biopython.", names, "", take))


def _read(state: State, intake: Intake, save_predictions: Callable[[], None]) -> list[Node]:
    files = state.files
    if files.problem:
        shown = [el("p.problem", files.problem.text, role="alert"), question(files, intake)]
    elif files.result is not None:
        shown = previews.preview(state)
    else:
        busy = any(activity.title == READING for activity in state.activities)
        shown = [el("p.hint", "Reading…" if busy else "Nothing was read. Choose the files again.")]
    options = read_options(files, intake)
    names = ", ".join(upload.name for upload in files.uploads[:20])
    return [
        el(
            "div.ways",
            el("div.options.column.scroll", *options, hidden=not options),
            el("div.found.column.scroll", *shown),
        ),
        el(
            "div.row",
            button("Other files", "Choose or paste something else.", intake.clear, icon="left"),
            el("span.muted.cut.grow", names, title=names),
            progress_line(state),
            _accept(state, intake, save_predictions),
        ),
    ]


def _accept(state: State, intake: Intake, save_predictions: Callable[[], None]) -> Node:
    purpose, result = state.files.purpose, state.files.result
    replaces = "Undo brings the current run back."
    label, help, action = {
        "train": (
            "Train on these",
            f"{state.data.test_size:.0%} is held out for testing. {replaces}",
            intake.accept,
        ),
        "classify": ("Download predictions", "A CSV row for each row.", save_predictions),
        "matrix": ("Start from this matrix", replaces, intake.accept),
        "run": ("Open this run", replaces, intake.accept),
    }[purpose]
    blocked = result is None
    if purpose == "train" and result:
        if result.counts:
            blocked = bool(result.obstacle)
        else:  # there are no labels to train on
            label, help = "Classify with the current model", PURPOSES["classify"][1]
            action = partial(intake.open, "classify")
    return button(label, help, action, look="primary", disabled=blocked)
