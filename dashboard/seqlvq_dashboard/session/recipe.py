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

    def bench(self, earlier: Recipe | None, bench: Bench | None) -> Bench:
        """The split. An `earlier` run on the same one lends its `bench`."""
        seed = self.settings.seed
        if bench and earlier and (earlier.data, earlier.settings.seed) == (self.data, seed):
            fresh = Bench.of(bench.train, bench.test, self.settings)
            return bench if bench.soft == fresh.soft else fresh
        return Bench.of(*self.data.split(seed), self.settings)

    def run(self, bench: Bench) -> Run:
        """The run at epoch 0."""
        kernel = self.driver.make() if self.driver else None
        return seqlvq.Run(bench.train, bench.test, self.settings, kernel=kernel)


@dataclass(frozen=True)
class Request:
    """A run to make, and to train to `epochs` with the `changes` on the way."""

    recipe: Recipe
    epochs: int = 0
    changes: tuple[Change, ...] = ()
    shown_class: str | None = None  # whose matrix to show, as a link names it
    inherits: bool = False  # its starting matrix was chosen for other data

    def suited(self, bench: Bench) -> tuple[Recipe, str | None]:
        """The recipe, and what to say of it. An inherited matrix must know most of the symbols."""
        recipe, matrix = self.recipe, self.recipe.settings.start_costs
        if matrix is None or not self.inherits:
            return recipe, None
        symbols = bench.train.alphabet
        if sum(symbol in matrix.alphabet for symbol in symbols) > len(symbols) / 2:
            return recipe, "This run starts from your matrix too. The settings can remove it."
        remark = "Your starting matrix lacks these data's symbols, so this run starts without it."
        return replace(recipe, settings=recipe.settings.replace(start_costs=None)), remark

    def make_changes(self, run: Run) -> None:
        """Those that belong to the run's last epoch."""
        for change in self.changes:
            if change.epoch == run.snapshot.epoch:
                run.apply(change)

    def step(self, run: Run) -> None:
        run.step()
        self.make_changes(run)

    def on(self, name: str) -> Request:
        """The same on another built-in set."""
        return replace(self, recipe=replace(self.recipe, data=replace(self.recipe.data, name=name)))
