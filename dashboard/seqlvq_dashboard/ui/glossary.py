"""Terms that explain themselves. The entries are those of the manual's glossary.md."""

import re
from pathlib import Path

from .html import Node, el

_TEXT = Path(__file__).parents[1].joinpath("glossary.md").read_text("utf-8").replace("`", "")
ENTRIES = {
    term.lower(): f"{term}: {meaning}"
    for term, meaning in re.findall(r"^\*\*(.+?)\*\*: (.+)$", _TEXT, re.MULTILINE)
}
HANDLER = "Explain a term"
_TERMS = re.compile(rf"\b({'|'.join(sorted(ENTRIES, key=len, reverse=True))})s?\b", re.IGNORECASE)


def explained(text: str) -> list[Node]:
    """`text`, with the first mention of each term marked. It must hold no users' words."""
    nodes: list[Node] = []
    seen, end = set(), 0
    for found in _TERMS.finditer(text):
        if (term := found[1].lower()) not in seen:
            marked = el("dfn", found[0], title=ENTRIES[term], on=HANDLER, value=term, role="button")
            nodes += [text[end : found.start()], marked]
            seen.add(term)
            end = found.end()
    return [*nodes, text[end:]]
