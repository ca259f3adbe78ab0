"""The controls that correct how files are read."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from seqlvq.io import ReadOptions

from ...session.files_state import Files, Problem
from ...session.intake import Intake
from ...ui.controls import checkbox, entry, labelled, select
from ...ui.html import Handler, Node, el

MOST_COLUMNS = 200  # in a list; any other can be typed as the range
_MARKS = {" ": "space", "\t": "tab", ",": "comma", ";": "semicolon"}
_WORDS: dict[str, dict[Any, str]] = {
    "label": {False: "none"},
    "ids": {False: "row numbers"},
    "separator": {"": "characters"}
    | {mark: f"split at {_MARKS.get(mark, mark)}" for mark in (*" ,;|->", "->")},
    "header": {True: "names", False: "data"},
    "delimiter": {mark: _MARKS.get(mark, mark) for mark in "\t,;| ^"} | {"": "nothing"},
    "keep_gaps": {True: "are symbols", False: "are removed"},
    "encoding": {
        name: name
        for name in ("utf-8", "cp1252", "macintosh", "cp1250", "cp1251", "utf-16", "shift_jis")
    },
}


def read_options(files: Files, intake: Intake) -> list[Node]:
    if files.purpose == "run":
        return []
    if files.purpose == "matrix":
        penalty = entry(
            "Gap penalty",
            "For NCBI scores: the penalty of each gap. Empty is the size of the lowest score.",
            files.options.get("gap_penalty"),
            lambda text: _set_penalty(intake, text),
            "automatic",
        )
        return [labelled(penalty), _choice(files, intake, "encoding", None)]

    found = files.result and files.result.preview
    problem = files.problem or Problem("")
    columns, asked = (
        list(found.columns if found else problem.columns)[:MOST_COLUMNS],
        problem.option,
    )
    offers = {
        "sequence": [*(found.sequence_candidates if found else ()), *columns],
        "label": [*columns, "file name"],
        "ids": columns,
        "sheet": found.sheets if found else [],
    }
    if asked:
        offers[asked] = [*_candidates(files), *offers.get(asked, ())]
    names = [name for name in ReadOptions.names() if name != "fold_case"]
    if not (offers["sheet"] or "sheet" in files.options):
        names.remove("sheet")
    controls = [
        _choice(files, intake, name, found and getattr(found.options, name), offers.get(name, ()))
        for name in names
    ]
    given = files.options.get("sequence")
    span = entry(
        "or a range",
        "One column for each position, as in t1..t20.",
        given if isinstance(given, str) and ".." in given else None,
        lambda text: intake.correct("sequence", text or None),
        "first..last",
    )
    fold = checkbox(
        *_named("fold_case"),
        found.options.fold_case if found else files.options.get("fold_case", False),
        partial(intake.correct, "fold_case"),
    )
    return [controls[0], labelled(span), *controls[1:], labelled(fold)]


def question(files: Files, intake: Intake) -> Node:
    """A button for each way out of a `ChoiceNeeded`."""
    option = files.problem.option if files.problem else ""

    def answer(place: int, value: Any) -> Node:
        text = _text(option, value)
        choose = Handler(f"Answer {place}", lambda _: intake.correct(option, value))
        return el("button", el("span.cut", text), on=choose, title=f"Read it with {text}.")

    answers = (answer(place, value) for place, value in enumerate(_candidates(files)[:12]))
    title = el("b", f"{ReadOptions.declared(option).label}:") if option else None
    return el("div.row.wrap.answers", title, *answers)


def _candidates(files: Files) -> list[Any]:
    return list(files.problem.candidates[:MOST_COLUMNS]) if files.problem else []


def _named(option: str) -> tuple[str, str]:
    declared = ReadOptions.declared(option)
    return declared.label, declared.doc


def _choice(
    files: Files, intake: Intake, name: str, found: Any, offers: Iterable[Any] = ()
) -> Node:
    given = files.options.get(name)
    values: list[Any] = [None]
    for value in (*offers, *_WORDS.get(name, ()), given):
        values += [] if value in values else [value]
    texts = [_text(name, value) for value in values]
    if given is None and found is not None:
        texts[0] = f"{_text(name, found)} (auto)"
    return labelled(
        select(
            *_named(name),
            dict(enumerate(texts)),
            values.index(given),
            lambda place: intake.correct(name, values[place]),
        )
    )


def _text(option: str, value: Any) -> str:
    if value is None:
        return "automatic"
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value[:20]))[:80]
    return _WORDS.get(option, {}).get(value, str(value)[:80])


def _set_penalty(intake: Intake, text: str) -> None:
    try:
        intake.correct("gap_penalty", float(text) if text else None)
    except ValueError:
        problem = Problem(f"The gap penalty must be a number, not {text!r:.40}.")
        intake.update(result=None, problem=problem)
