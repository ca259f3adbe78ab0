"""Shortening users' names so that no two read alike."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile


def short_names(names: Iterable[object], most: int) -> list[str]:
    """Each name in about `most` letters. Names that begin alike keep the part that differs."""
    given = list(map(str, names))
    distinct = list(dict.fromkeys(given))
    short = _short_names(tuple(" ".join(name.split()) for name in distinct), most)
    shortened = dict(zip(distinct, short, strict=True))
    return [shortened[name] for name in given]


@lru_cache(64)
def _short_names(names: tuple[str, ...], most: int) -> list[str]:
    short = [name if len(name) <= most else name[: most - 1].rstrip() + "…" for name in names]
    alike = defaultdict(list)
    for place, text in enumerate(short):
        alike[text].append(place)
    for places in (places for places in alike.values() if len(places) > 1):
        for place, text in zip(places, _apart([names[k] for k in places], most), strict=True):
            short[place] = text
    if len(set(short)) < len(short):  # they differ in white space alone, or by ill luck
        short = [f"{text} #{place + 1}" for place, text in enumerate(short)]
    return short


def _apart(names: list[str], most: int) -> list[str]:
    """The first letters of each, and then the word in which they part."""
    agreeing = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    shared, head = "".join(letters[0] for letters in agreeing), max(most // 3, 1)
    room = max(most - head - 1, 3)
    word = re.search(r"[^\W_]*$", shared)
    cut = word.start() if word and len(word[0]) < room - 1 else len(shared)
    if cut == 0 or len(set(names)) == 1:
        return [name[:most] for name in names]
    rests = _short_names(tuple(name[cut:] for name in names), room)
    return [f"{shared[:head].rstrip()}…{rest}" for rest in rests]
