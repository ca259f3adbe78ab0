"""The data that a command names: files, or a built-in set."""

from __future__ import annotations

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

import seqlvq

from .settings import flag, whole_number
from .terminal import Report, listing

DATA_HELP = (
    "CSV, TSV, xlsx, FASTA or Copenhagen files, or a built-in set from `seqlvq datasets`. "
    "chromosomes:a and chromosomes:b are that set's halves."
)


def add_arguments(parser: ArgumentParser, nargs: str = "+") -> None:
    parser.add_argument("data", nargs=nargs, metavar="DATA", help=DATA_HELP)
    add = parser.add_argument_group(
        "reading files", "Found from the content unless given. A COLUMN is a name or a position."
    ).add_argument
    add(
        "--sequence",
        action="append",
        metavar="COLUMN",
        help="The sequences; for one column a position, a range such as t1..t20, or repeat this.",
    )
    add("--label", metavar="COLUMN", help="The labels: a column, a FASTA field or 'file name'.")
    add("--ids", metavar="COLUMN", help="The names of the rows.")
    add("--separator", type=_tab, metavar="TEXT", help="Between tokens; '' for characters.")
    add("--delimiter", type=_tab, metavar="TEXT", help="Between columns or FASTA fields, or 'tab'.")
    add("--header", action=BooleanOptionalAction, help="The first row names the columns.")
    add("--fold-case", action=BooleanOptionalAction, help="Put sequences in upper case.")
    add("--keep-gaps", action=BooleanOptionalAction, help="Treat - and . as symbols.")
    add("--sheet", metavar="NAME", help="The sheet of a workbook.")
    add("--encoding", metavar="NAME", help="Such as cp1252, if it is not UTF-8.")
    add = parser.add_argument_group("built-in sets").add_argument
    add("--classes", metavar="A,B,...", help="Keep only these classes.")
    add(
        "--per-class",
        type=whole_number(1, seqlvq.limits.ROWS),
        metavar="N",
        help="Rows of each class.",
    )


def _tab(text: str) -> str:
    return "\t" if text in ("tab", r"\t") else text


def read_options(args: Namespace) -> dict[str, Any]:
    """The reader's options that were given as flags."""
    names = [field.name for field in fields(seqlvq.data.ReadOptions)]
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
    kinds = {is_built_in(source) for source in sources if source}
    if False not in kinds and (options := read_options(args)):
        raise seqlvq.InputError(f"{flag(next(iter(options)))} applies only to files.")
    if True not in kinds and (args.classes or args.per_class):
        raise seqlvq.InputError("--classes and --per-class apply only to built-in sets.")


def paths(*sources: list[str] | None) -> list[str]:
    """The files that would be read."""
    found: list[str] = []
    for source in filter(None, sources):
        own = seqlvq.data.chromosome_folder().glob("*") if is_built_in(source) else source
        found += map(str, own)
    return found


def built_in(source: str, args: Namespace, seed: int) -> seqlvq.Dataset:
    name, _, part = source.partition(":")
    options: dict[str, Any] = {"per_class": args.per_class, "part": part or None}
    if args.classes:
        known = {str(label): label for label in seqlvq.load(name, per_class=1).classes.tolist()}
        options["classes"] = [known.get(text.strip(), text) for text in args.classes.split(",")]
    data = seqlvq.load(name, seed, **options)
    data.name, data.ids = source, data.ids or [str(row + 1) for row in range(len(data))]
    return data


def labelled(args: Namespace, seed: int, report: Report) -> tuple[seqlvq.Dataset, Any]:
    """The data to learn from, and the reader's preview of it if it came from files."""
    if is_built_in(args.data):
        return built_in(args.data[0], args, seed), None
    if len(args.data) == 1 and args.data[0].isidentifier() and not Path(args.data[0]).exists():
        raise seqlvq.InputError(
            f"{args.data[0]!r} is neither a file nor one of {', '.join(seqlvq.data.DATASETS)}."
        )
    found = seqlvq.data.preview(args.data, **read_options(args))
    return require_labels(found, report), found


def require_labels(found: seqlvq.data.Preview, report: Report) -> seqlvq.Dataset:
    if found.data.labels is None:
        where = f" They may be in {listing(found.label_candidates)}." * bool(found.label_candidates)
        raise seqlvq.InputError(f"{found.data.name} has no labels; name them with --label.{where}")
    report.note(*found.notes)
    return found.data


def title(data: seqlvq.Dataset) -> str:
    return f"{data.name} (simulated)" if data.simulated else data.name


def describe(data: seqlvq.Dataset, found: seqlvq.data.Preview | None, report: Report) -> None:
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
