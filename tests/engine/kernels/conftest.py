from itertools import product

import numpy as np
import pytest

from seqlvq.kernels import HMM

TRAIN = ["ABCAB", "AABBC", "CBA", "ABBCC", "BCCA", "ACBCA", "AB"]


class Paths:
    """An HMM evaluated by listing every hidden path, from its public probabilities alone."""

    def __init__(self, hmm):
        self.symbols = list(hmm.alphabet_)
        self.start, self.emissions = hmm.start_, hmm.emissions_
        self.transitions, self.end = hmm.transitions_, hmm.end_

    def joint(self, x):
        """p(x, h) of each path h."""
        codes, found = [self.symbols.index(symbol) for symbol in x], {}
        for path in product(range(len(self.start)), repeat=len(x)):
            p = self.start[path[0]] * self.transitions[path[:-1], path[1:]].prod()
            p *= self.emissions[path, codes].prod() * (self.end[path[-1]] if self.end.any() else 1)
            if p > 0:
                found[path] = p
        return found

    def score(self, x):
        return np.log(sum(self.joint(x).values()))

    def posterior(self, x):
        joint = self.joint(x)
        total = sum(joint.values())
        return {path: p / total for path, p in joint.items()}


@pytest.fixture
def train():
    return list(TRAIN)


@pytest.fixture(params=["ergodic", "left-right", "anchored"])
def hmm(request):
    return HMM(3, request.param, n_iter=2).fit(TRAIN)


@pytest.fixture
def paths(hmm):
    return Paths(hmm)


@pytest.fixture
def strings():
    """`strings(n, low, high)` are seeded random strings with lengths from low to high."""

    def draw(count, low, high, letters="ABC", seed=0):
        rng = np.random.default_rng(seed)
        lengths = rng.integers(low, high + 1, count)
        return ["".join(rng.choice(list(letters), length)) for length in lengths]

    return draw
