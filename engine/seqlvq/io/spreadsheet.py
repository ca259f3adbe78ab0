"""Text in cells: keeping it text in a spreadsheet, and getting it back."""

import re

UNCALCULATED = "#FORMULA!"  # stands for a formula that was saved without its result
# What is left of text that a spreadsheet took for a formula, a long number or a date.
DESTROYED = re.compile(
    r"#(FORMULA!|NAME\?|VALUE!|REF!|N/A|DIV/0!|NUM!|NULL!|ERROR!|SPILL!)"
    r"|\d([.,]\d+)?E\+\d\d+|\d{4}-\d\d-\d\d \d\d:\d\d:\d\d"
)
_PADDED = re.compile(r"\A'*[\s\u200b\ufeff]|[\s\u200b\ufeff]'*\Z")
_FORMULA = re.compile(r"'*[=+\-@]")
_NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?", re.ASCII)


def protect(text: str) -> str:
    """`text` with an apostrophe before a formula sign, or around spaces at its ends.

    >>> protect("=A1"), protect(" "), protect("it's")
    ("'=A1", "' '", "it's")
    """
    if _PADDED.search(text):
        return f"'{text}'"
    if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text):
        return f"'{text}"
    return text


def clean(cell: str) -> str:
    """A cell without its padding, and with `protect` undone."""
    text = cell.strip().strip("\u200b\ufeff")
    if not text.startswith("'"):
        return text
    if text.endswith("'") and _PADDED.search(text[1:-1]):
        return text[1:-1]
    return text[1:] if _FORMULA.match(text, 1) else text
