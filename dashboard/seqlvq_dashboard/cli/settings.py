"""A flag for each of the engine's settings and kernel options, made from their tables."""

from __future__ import annotations

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable
from typing import Any

import seqlvq
from seqlvq.kernels import KERNELS, KernelOptions

from .spelling import flag
from .terminal import Report

EPOCHS = 10
PRESETS = {"paper": seqlvq.Settings.paper, "teaching": seqlvq.Settings.teaching}


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        try:
            return seqlvq.limits.parse_whole("it", text, least, most)
        except seqlvq.InputError as error:
            raise ArgumentTypeError(error) from None

    return parse


def add_jobs(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-j",
        "--jobs",
        type=whole_number(1, 1024),
        metavar="N",
        help="Threads (default: all cores).",
    )


def add_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("settings")
    group.add_argument(
        "--epochs",
        type=whole_number(0, seqlvq.limits.EPOCHS),
        metavar="N",
        help=f"Train until this epoch. (default: {EPOCHS})",
    )
    presets = group.add_mutually_exclusive_group()
    for name, preset in PRESETS.items():
        presets.add_argument(flag(name), action="store_true", help=preset.__doc__)
    for name in seqlvq.Settings.names():
        setting = seqlvq.Settings.declared(name)
        group.add_argument(flag(name), default=SUPPRESS, **_appearance(name, setting))
    group.add_argument(
        "--gap-penalty",
        type=float,
        metavar="X",
        help="The cost of a gap, if --start-costs has none.",
    )
    group = parser.add_argument_group("learning on a kernel, in place of alignment")
    group.add_argument("--kernel", choices=KERNELS, metavar="NAME", help=", ".join(KERNELS))
    for name in KernelOptions.names():
        appearance = _appearance(name, KernelOptions.declared(name))
        group.add_argument(flag(f"kernel_{name}"), default=SUPPRESS, **appearance)


def _appearance(name: str, setting: Any) -> dict[str, Any]:
    text = setting.doc.replace("%", "%%")
    if name == "start_costs":
        return {"metavar": "MATRIX", "help": f"{text} A file, or a name such as BLOSUM62."}
    if isinstance(setting.default, bool):
        return {"action": BooleanOptionalAction, "help": text}
    default = f"default: {'empty' if setting.default is None else setting.default}"
    if hasattr(setting, "objects"):
        return {"metavar": "|".join(setting.objects), "help": f"{text} ({default})"}
    return {"metavar": "X", "help": "{} ({} to {}; {})".format(text, *setting.bounds, default)}


def given(args: Namespace) -> dict[str, Any]:
    """The checked values of the flags that were used, apart from the start matrix."""
    names = [name for name in seqlvq.Settings.names() if name in args and name != "start_costs"]
    return {name: seqlvq.Settings.parse(name, str(getattr(args, name))) for name in names}


def chosen(args: Namespace) -> seqlvq.Settings:
    preset = next((PRESETS[name] for name in PRESETS if getattr(args, name)), seqlvq.Settings)
    return preset(**given(args))


def kernel_options(args: Namespace) -> dict[str, Any]:
    texts = {name: getattr(args, f"kernel_{name}", None) for name in KernelOptions.names()}
    try:
        return {name: KernelOptions.parse(name, text) for name, text in texts.items() if text}
    except seqlvq.InputError as error:
        raise seqlvq.InputError(error.worded(lambda name: flag(f"kernel_{name}"))) from None


def kernel(args: Namespace) -> seqlvq.kernels.Kernel | None:
    """The unfitted kernel that the flags ask for."""
    options, heeded = kernel_options(args), KERNELS[args.kernel].options if args.kernel else ()
    if idle := [name for name in options if name not in heeded]:
        kinds = ", ".join(name for name, kind in KERNELS.items() if idle[0] in kind.options)
        raise seqlvq.InputError(f"{flag(f'kernel_{idle[0]}')} goes with --kernel {kinds}.")
    return KERNELS[args.kernel].make(n_jobs=args.jobs, **options) if args.kernel else None


def epochs(args: Namespace, default: int = EPOCHS) -> int:
    return default if args.epochs is None else args.epochs


def files(args: Namespace) -> list[str]:
    return [args.start_costs] if "start_costs" in args else []


def with_start_costs(
    settings: seqlvq.Settings, args: Namespace, data: seqlvq.Dataset, report: Report
) -> seqlvq.Settings:
    if "start_costs" not in args:
        if args.gap_penalty is not None:
            raise seqlvq.InputError("--gap-penalty goes with --start-costs.")
        return settings
    found = seqlvq.io.preview_costs(args.start_costs, data.alphabet, gap_penalty=args.gap_penalty)
    report.note(*found.notes)
    return settings.replace(start_costs=found.costs)


def as_flags(values: dict[str, Any]) -> str:
    """The flags that give these values."""
    flags = []
    for name, value in values.items():
        if isinstance(value, bool):
            flags.append(flag(name if value else f"no_{name}"))
        else:
            flags.append(f"{flag(name)} {'none' if value is None else value}")
    return " ".join(flags)


def describe(settings: seqlvq.Settings, kernel: Any, epochs: int, report: Report) -> None:
    if kernel is not None:
        settings = settings.with_fixed_costs()
    values, changed, costs = settings.values(), settings.changed(), settings.start_costs
    if costs is not None:
        values["start_costs"] = costs.as_keywords()
        changed["start_costs"] = "(given)"
    if kernel is not None:
        name, options = seqlvq.kernels.recognise(kernel)
        changed.pop("rule")
        changed |= {"kernel": name} | {f"kernel_{k}": v for k, v in options.changed().items()}
        report.add(kernel={"name": name, **options.changed()})
    line = f"Settings: {as_flags(changed | {'epochs': epochs})}"
    report.add(line, settings=values, epochs=epochs)
