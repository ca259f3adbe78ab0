"""The format of the Copenhagen chromosomes: `/ id cell class length centromere /`, a string."""

from ...data.chromosomes import LINE
from .source import Records, Source


def is_copenhagen(source: Source) -> bool:
    return any(LINE.match(line.strip()) for line in source.head[:10])


def records(source: Source) -> Records:
    source.check_rows(source.utf8.count(b"/") // 2)
    for number, line in enumerate(map(str.strip, source.lines()), start=1):
        if not line or line.startswith("#"):
            continue
        if not (match := LINE.fullmatch(line)):
            raise source.error(
                "Expected five numbers between slashes, then letters of a-f, = and A-F.", number
            )
        if int(match[4]) != len(match[6]):
            raise source.error(f"The string has {len(match[6])} letters, not {match[4]}.", number)
        yield number, match.groups()
