"""What a run is made from."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import seqlvq
from seqlvq import Settings

from .data_choice import DataChoice
from .kernel_bench import Bench
from .kernel_choice import KernelChoice

if TYPE_CHECKING:
    from seqlvq import Change, Run


@dataclass(frozen=True)
class Recipe:
    data: DataChoice
    settings: Settings  # as asked for; a run on a kernel heeds only a part of them
    driver: KernelChoice | None = None  # the kernel that LVQ runs on; None for alignment

    def make(self, earlier: Recipe | None, bench: Bench | None) -> tuple[Run, Bench]:
        """The run at epoch 0. An `earlier` run on the same split lends its `bench`."""
        seed = self.settings.seed
        if bench and earlier and (earlier.data, earlier.settings.seed) == (self.data, seed):
            fresh = Bench.of(bench.train, bench.test, self.settings)
            bench = bench if bench.soft == fresh.soft else fresh
        else:
            bench = Bench.of(*self.data.split(seed), self.settings)
        kernel = self.driver.make() if self.driver else None
        return seqlvq.Run(bench.train, bench.test, self.settings, kernel=kernel), bench


@dataclass(frozen=True)
class Request:
    """A run to make, and to train to `epochs` with the `changes` on the way."""

    recipe: Recipe
    epochs: int = 0
    changes: tuple[Change, ...] = ()

    def on(self, name: str) -> Request:
        """The same on another built-in set."""
        return replace(self, recipe=replace(self.recipe, data=replace(self.recipe.data, name=name)))
