"""The data that a command names: files, or a built-in set."""

from __future__ import annotations

import warnings
from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import param

import seqlvq
from seqlvq.io import ReadOptions

from .settings import whole_number
from .spelling import flag
from .terminal import Report

DATA_HELP = (
    "CSV, TSV, xlsx, FASTA or Copenhagen files, a folder of them, or a set from `seqlvq datasets`. "
    "chromosomes:a and chromosomes:b are that set's halves."
)
_OPTIONAL_COLUMNS = "label", "ids", "group", "order"


def add_arguments(parser: ArgumentParser, nargs: str = "+") -> None:
    parser.add_argument("data", nargs=nargs, metavar="DATA", help=DATA_HELP)
    add = parser.add_argument_group(
        "reading files",
        "Found from the content unless given. A COLUMN is a name or a position; --sequence may\n"
        "be repeated, or a range such as t1..t20. As TEXT, 'tab' is a tab and '' is nothing.\n"
        "--no-label, --no-ids, --no-group and --no-order say that there is no such column.",
    ).add_argument
    for name in ReadOptions.names():
        add(flag(name), help=ReadOptions.declared(name).doc, **_appearance(name))
        if name in _OPTIONAL_COLUMNS:
            add(flag(f"no_{name}"), dest=name, action="store_const", const=False, help=SUPPRESS)
    add = parser.add_argument_group("built-in sets").add_argument
    add("--classes", metavar="A,B,...", help="Keep only these classes.")
    add(
        "--per-class",
        type=whole_number(1, seqlvq.limits.ROWS),
        metavar="N",
        help="Rows of each class.",
    )


def _appearance(name: str) -> dict[str, Any]:
    declared = ReadOptions.declared(name)
    if isinstance(declared, param.Boolean):
        return {"action": BooleanOptionalAction}
    if name in ("separator", "delimiter"):
        return {"metavar": "TEXT", "type": _tab}
    if name in ("missing", "states"):
        return {"metavar": "TEXT"}
    if isinstance(declared, param.String):
        return {"metavar": "NAME"}
    return {"metavar": "COLUMN", "action": "append" if name == "sequence" else "store"}


def _tab(text: str) -> str:
    return "\t" if text in ("tab", r"\t") else text


def read_options(args: Namespace) -> dict[str, Any]:
    """The reader's options that were given as flags."""
    names = ReadOptions.names()
    options = {name: value for name in names if (value := getattr(args, name)) is not None}
    if len(options.get("sequence", ())) == 1:
        options["sequence"] = options["sequence"][0]
    return options


def is_built_in(sources: list[str]) -> bool:
    """Whether this names a built-in set. A file of the same name wins."""
    name = sources[0].partition(":")[0]
    return len(sources) == 1 and not Path(sources[0]).is_file() and name in seqlvq.data.DATASETS


def check_flags(args: Namespace, *sources: list[str] | None) -> None:
    """Refuse flags that none of the sources would heed."""
    are_built_in = [is_built_in(source) for source in sources if source]
    if all(are_built_in) and (options := read_options(args)):
        raise seqlvq.InputError(f"{flag(next(iter(options)))} applies only to files.")
    if not any(are_built_in) and (args.classes or args.per_class):
        raise seqlvq.InputError("--classes and --per-class apply only to built-in sets.")


def paths(*sources: list[str] | None) -> list[str]:
    """The files that would be read."""
    found: list[str] = []
    for source in filter(None, sources):
        own = seqlvq.io.files_in(seqlvq.data.chromosome_folder() if is_built_in(source) else source)
        found += map(str, own)
    return found


def built_in(source: str, args: Namespace, seed: int) -> seqlvq.Dataset:
    name, _, part = source.partition(":")
    options: dict[str, Any] = {"per_class": args.per_class, "part": part or None}
    if args.classes:
        known = {str(label): label for label in seqlvq.load(name, per_class=1).classes.tolist()}
        options["classes"] = [known.get(text.strip(), text) for text in args.classes.split(",")]
    data = seqlvq.load(name, seed, **options)
    data.name, data.ids = source, list(map(str, data.row_ids))
    return data


def labelled(args: Namespace, seed: int, report: Report) -> tuple[seqlvq.Dataset, Any]:
    """The data to learn from, and the reader's preview of it if it came from files."""
    if is_built_in(args.data):
        return built_in(args.data[0], args, seed), None
    if len(args.data) == 1 and args.data[0].isidentifier() and not Path(args.data[0]).exists():
        raise seqlvq.InputError(
            f"{args.data[0]!r} is neither a file nor one of {', '.join(seqlvq.data.DATASETS)}."
        )
    found = seqlvq.io.preview(args.data, **read_options(args))
    return require_labels(found, report), found


def require_labels(found: seqlvq.io.Preview, report: Report) -> seqlvq.Dataset:
    if found.data.labels is None:
        candidates = seqlvq.listing(found.label_candidates)
        where = f" They may be in {candidates}." if candidates else ""
        raise seqlvq.InputError(f"{found.data.name} has no labels; name them with --label.{where}")
    report.note(*found.notes)
    return found.data


@contextmanager
def noting(report: Report) -> Iterator[None]:
    """Put the engine's `DataNote` warnings, such as that of a split by row, into the report."""
    usual = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *where: Any, **more: Any) -> None:
        if category is not seqlvq.io.DataNote:
            usual(message, category, *where, **more)
        elif str(message) not in report.values["notes"]:
            report.note(str(message))

    with warnings.catch_warnings(action="always", category=seqlvq.io.DataNote):
        warnings.showwarning = show
        yield


def title(data: seqlvq.Dataset) -> str:
    return f"{data.name} (simulated)" if data.simulated else data.name


def describe(data: seqlvq.Dataset, found: seqlvq.io.Preview | None, report: Report) -> None:
    """Say what was read, and from which columns."""
    facts = {"sequences": len(data), "classes": len(data.classes), "symbols": len(data.alphabet)}
    counts = ", ".join(f"{what} {count:,}" for what, count in facts.items() if count)
    report.add(
        f"Data: {title(data)}; {counts}",
        data={"name": data.name, "simulated": data.simulated, **facts},
    )
    if found:
        columns = {"sequence": found.options.sequence, "label": found.options.label}
        named = ", ".join(f"{what} {name!r:.80}" for what, name in columns.items() if name)
        report.add(f"Columns: {named}", columns=columns)
