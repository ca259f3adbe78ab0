"""The reader's errors, questions and notes. Each names its file."""

from collections.abc import Iterable, Sequence
from typing import Any

from ...errors import InputError, Note, OptionName

MOST_ANSWERS = 12


class ChoiceNeeded(InputError):
    """A file can be read in several ways: set the option `option` to one of `candidates`.

    `columns` holds all column names, once they are known.
    """

    def __init__(
        self,
        *parts: str,
        option: str = "",
        candidates: Iterable[Any] = (),
        columns: Iterable[str] = (),
    ) -> None:
        super().__init__(*parts)
        self.option, self.candidates, self.columns = option, list(candidates), list(columns)


class Subject:
    """A file, or a table made of files, with what has been settled and noted about it so far."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.columns: list[str] = []
        self.notes: list[str] = []
        self.settled: dict[str, Any] = {}  # options, to read it the same way again
        self.guesses: list[tuple[str, Any]] = []  # those that no header and no user settled

    def error(self, *parts: str, line: int | None = None) -> InputError:
        return InputError(f"{self.name}, line {line}: " if line else f"{self.name}: ", *parts)

    def note(self, *parts: str) -> None:
        self.notes.append(Note(f"{self.name}: ", *parts))

    def guess(self, option: str, value: Any) -> Any:
        self.guesses.append((option, value))
        return value

    def ask(self, cause: str, option: str, candidates: Sequence[Any]) -> ChoiceNeeded:
        answers = spelled([(option, value) for value in candidates[:MOST_ANSWERS]], " or ")
        end = ", or another." if len(candidates) > MOST_ANSWERS else "."
        parts = f"{self.name}: {cause}. Use ", *answers, end
        return ChoiceNeeded(*parts, option=option, candidates=candidates, columns=self.columns)

    def pick(self, cause: str, option: str, candidates: Sequence[Any]) -> Any:
        """The only candidate, as a guess; or else the question."""
        if len(candidates) != 1:
            raise self.ask(cause, option, candidates or self.columns)
        return self.guess(option, candidates[0])


def spelled(options: Iterable[tuple[str, Any]], between: str) -> list[str]:
    """Options and their values, as the parts of a message."""
    parts = [part for name, value in options for part in (between, OptionName(name, value))]
    return parts[1:]
