"""The controls that correct how files are read."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from seqlvq.io import FILE_NAME, ReadOptions

from ...session.files_state import Files, Problem
from ...session.intake import Intake
from ...session.option_words import VALUE_WORDS, value_text
from ...ui.controls import checkbox, entry, labelled, select
from ...ui.html import Handler, Node, el

MOST_COLUMNS = 200  # in a list; any other can be typed as the range
_TYPED = {"missing": "as in NA", "states": "0=home,1=married"}  # with their placeholders


def read_options(files: Files, intake: Intake) -> list[Node]:
    if files.purpose == "run":
        return []
    if files.purpose == "matrix":
        return _matrix_options(files, intake)
    return _sequence_options(files, intake)


def _matrix_options(files: Files, intake: Intake) -> list[Node]:
    penalty = entry(
        "Gap penalty",
        "For a matrix without gaps. Empty is the lowest score, or half the dearest cost.",
        files.options.get("gap_penalty"),
        lambda text: _set_penalty(intake, text),
        "automatic",
    )
    return [labelled(penalty), _choice(files, intake, "encoding", None)]


def _sequence_options(files: Files, intake: Intake) -> list[Node]:
    found = files.result and files.result.preview
    problem = files.problem or Problem("")
    columns = list(found.columns if found else problem.columns)[:MOST_COLUMNS]
    asked = problem.option
    offers = {
        "sequence": [*(found.sequence_candidates if found else ()), *columns],
        "label": [*columns, FILE_NAME],
        "ids": columns,
        "group": columns,
        "order": columns,
        "sheet": found.sheets if found else [],
    }
    if asked:
        offers[asked] = [*_candidates(files), *offers.get(asked, ())]
    names = [name for name in ReadOptions.names() if name not in ("fold_case", *_TYPED)]
    if not (files.options.get("group") or (found and found.options.group) or asked == "order"):
        names.remove("order")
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
    typed = [_typed(files, intake, name) for name in _TYPED]
    fold = checkbox(
        *_named("fold_case"),
        found.options.fold_case if found else files.options.get("fold_case", False),
        partial(intake.correct, "fold_case"),
    )
    return [controls[0], labelled(span), *controls[1:], *typed, labelled(fold)]


def _typed(files: Files, intake: Intake, name: str) -> Node:
    def enter(text: str) -> None:
        intake.correct(name, text or None)

    return labelled(entry(*_named(name), files.options.get(name), enter, _TYPED[name]))


def question(files: Files, intake: Intake) -> Node:
    """A button for each way out of a `ChoiceNeeded`."""
    option = files.problem.option if files.problem else ""

    def answer(place: int, value: Any) -> Node:
        text = value_text(option, value)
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
    for value in (*offers, *VALUE_WORDS.get(name, ()), given):
        if value not in values:
            values.append(value)
    texts = [value_text(name, value) for value in values]
    if given is None and found is not None:
        texts[0] = f"{value_text(name, found)} (auto)"
    return labelled(
        select(
            *_named(name),
            dict(enumerate(texts)),
            values.index(given),
            lambda place: intake.correct(name, values[place]),
        )
    )


def _set_penalty(intake: Intake, text: str) -> None:
    try:
        intake.correct("gap_penalty", float(text) if text else None)
    except ValueError:
        problem = Problem(f"The gap penalty must be a number, not {text!r:.40}.")
        intake.update(result=None, problem=problem)
