"""The `seqlvq` command: finds the subcommand, and turns whatever goes wrong into one line.

Each command is a module with `add_arguments(parser)` and `run(args)`. Annotations are postponed and
the engine is reached as `seqlvq.name`, so that `--help` loads little.
"""

import os
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from typing import NoReturn

from seqlvq import InputError

from .spelling import as_flag
from .terminal import tell

COMMANDS = {
    "serve": "Open the dashboard; `seqlvq` alone does the same.",
    "train": "Learn costs and prototypes, and save a model.",
    "predict": "Classify sequences with a saved model.",
    "compare": "Say whether learning helps on this data.",
    "tune": "Find good settings within a time budget.",
    "evaluate": "Score settings by cross-validation or repeated splits.",
    "sweep": "Rank a grid of settings on validation data.",
    "stability": "Say which learned costs to believe.",
    "datasets": "List the built-in data sets.",
    "fetch": "Download the Copenhagen chromosomes.",
}
FAILED, BAD_USAGE, INTERRUPTED = 1, 2, 130


class _Parser(ArgumentParser):
    def __init__(self, prog: str, usage: str, description: str | None) -> None:
        style = RawDescriptionHelpFormatter
        super().__init__(prog, usage, description, formatter_class=style, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        tell(f"Error: {message.rstrip('.')}. See `{self.prog} --help`.")
        sys.exit(BAD_USAGE)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    # Python gives None for a stream that was closed before the start.
    sys.stdout = sys.stdout or Path(os.devnull).open("w")  # noqa: SIM115
    sys.stderr = sys.stderr or Path(os.devnull).open("w")  # noqa: SIM115
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may not fit the encoding
    try:
        _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except KeyboardInterrupt:
        tell("Interrupted.")
        return INTERRUPTED
    except BrokenPipeError:  # as after `| head`; Python would complain again when it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    except (InputError, OSError, MemoryError) as error:
        tell(f"Error: {_cause(error)}")
        return FAILED
    return 0


def _run(words: list[str]) -> None:
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words = ["serve", *words]
    name, *rest = words
    if name not in COMMANDS:
        _answer_alone(name)
    # Only the chosen command is imported, which keeps --help quick.
    command = import_module(f".{name}", __name__)
    parser = _Parser(f"seqlvq {name}", "", command.__doc__)
    command.add_arguments(parser)
    parser.usage = f"%(prog)s {getattr(command, 'USAGE', '[options]')}"
    command.run(parser.parse_intermixed_args(rest))


def _answer_alone(word: str) -> NoReturn:
    """Print the overview, the version, or that there is no such command."""
    lines = [f"  {name:<11}{summary}" for name, summary in COMMANDS.items()]
    about = "Learn an alignment scoring matrix from labelled sequences.\n\ncommands:\n"
    parser = _Parser("seqlvq", "%(prog)s [COMMAND] [--help]", about + "\n".join(lines))
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    if not parser.parse_known_args([word])[0].version:
        parser.error(f"{word!r} is not one of {', '.join(COMMANDS)}")
    from importlib.metadata import version

    print(f"seqlvq {version('seqlvq')}")
    sys.exit()


def _cause(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "There is not enough memory. Use fewer --landmarks, --jobs or rows."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return error.worded(as_flag) if isinstance(error, InputError) else str(error)
