"""Simulated chromosomes: band templates, stretched and disturbed, then difference-coded."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from .chromosomes import ALPHABET, PARTS
from .dataset import Dataset

# Each class's mean density along its mean length, measured on the Copenhagen chromosomes.
TEMPLATES = {
    1: "1122222111222221122211124454433344422222232225555222122223332235552222233311112232211",
    2: "112222232222333223444222233322333222332233322222555445553333666633344422333111211",
    3: "11232212255543222222233322235655653334444322222224555455555111122211",
    4: "1121111115555444455433355543344455554455555666333334454444112111",
    5: "11121111555533334444333334332336665665455663323343334441111211",
    6: "112221113433221222255544466644444455533335555434542222222211",
    7: "1111155543333433333445522222266662222266662222333111211",
    8: "11232233322234333333433333355554333366651112221111",
    9: "111444345543333555222222266663333355555211111211",
    10: "112222133332224543333666622222444333344411112211",
    11: "112222112444433323444111111111666666611112222211",
    12: "112111144443333444211112235566662221111111222211",
    13: "11211113333222333322226666555662222332111",
    14: "1122111233322336666633343333454511112211",
    15: "11221115554434444466662222233333333311",
    16: "1112222222211116666222332122211111",
    17: "1112233222555332222226666661111211",
    18: "11333222343236666633333456551111",
    19: "1122221111166611111221222211",
    20: "111445443356662223333333111",
    21: "1122111116666111112211",
    22: "1122111666622223332122211",
}
# Set so that the share of "=" and the nearest-neighbour accuracy are near the real ones.
LEVEL_NOISE = 0.5
WIDTH_NOISE = 0.26


def simulated_chromosomes(
    classes: Sequence[int], parts: Sequence[str], per_class: int, seed: int
) -> Dataset:
    """`per_class` rows of each class. A class's rows do not depend on the other classes chosen."""
    sequences: list[str] = []
    for number in classes:
        for index, part in enumerate(parts):
            random = np.random.default_rng([seed, number, PARTS.index(part)])
            count = len(range(index, per_class, len(parts)))
            sequences += _draw(TEMPLATES[number], count, random)
    return Dataset(sequences, np.repeat(classes, per_class), alphabet=ALPHABET)


def _draw(template: str, count: int, random: np.random.Generator) -> list[str]:
    bands = [(int(level), len(list(run))) for level, run in groupby(template)]
    mean_levels, mean_widths = np.transpose(bands)
    shape = (count, len(bands))

    levels = mean_levels + random.normal(0, LEVEL_NOISE, shape)
    levels[:, [0, -1]] = 1  # the tips are always pale
    levels = np.rint(levels).clip(1, 6).astype(int)

    # Long chromosomes vary more in length, also relative to their size.
    spread = 0.035 + 0.0006 * len(template)
    lengths = len(template) * (1 + spread * random.normal(size=(count, 1)).clip(-2.2, 2.5))
    edges = np.cumsum(mean_widths * random.lognormal(0, WIDTH_NOISE, shape), axis=1)
    edges = np.rint(edges / edges[:, -1:] * lengths).astype(int)
    widths = np.diff(edges, prepend=0)
    widths[:, [0, -1]] = widths[:, [0, -1]].clip(1)

    # All rows end to end, each closed by one position of background.
    levels = np.pad(levels, ((0, 0), (0, 1)))
    widths = np.pad(widths, ((0, 0), (0, 1)), constant_values=1)
    steps = np.diff(np.repeat(levels, widths.ravel()), prepend=0)
    letters = np.frombuffer("".join(ALPHABET).encode(), np.uint8)
    text = letters[steps + ALPHABET.index("=")].tobytes().decode()
    ends = np.cumsum(widths.sum(axis=1)).tolist()
    return [text[start:end] for start, end in zip([0, *ends], ends, strict=False)]
