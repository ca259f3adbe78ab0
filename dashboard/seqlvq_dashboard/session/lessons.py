"""The guided lessons. tests/dashboard/test_lessons.py checks each step's claims on real runs."""

from dataclasses import dataclass, field
from typing import Any

import seqlvq
from seqlvq import Settings
from seqlvq.kernels import KernelOptions

from .data_choice import DataChoice
from .kernel_choice import KernelChoice
from .player import Player
from .state import State

EPOCHS, TEACHING_EPOCHS = 10, 12
TEACHING = Settings.teaching()
PAPER = Settings.paper()
PAPER_FIXED = Settings.paper(rule="fixed")
PAPER_CHROMOSOMES = DataChoice.built_in("chromosomes").paper_settings()


@dataclass(frozen=True)
class Step:
    text: str
    settings: Settings = Settings()
    epochs: int = 0
    kernel: KernelChoice = KernelChoice()
    view: dict[str, Any] = field(default_factory=dict)  # attributes of `State`


@dataclass(frozen=True)
class Lesson:
    title: str
    dataset: str
    steps: tuple[Step, ...]

    @property
    def data(self) -> DataChoice:
        absent = self.dataset == "chromosomes" and not seqlvq.data.has_chromosomes()
        return DataChoice.built_in("chromosomes-simulated" if absent else self.dataset)


_TWO_STATES = KernelOptions(n_states=2, topology="ergodic")

LESSONS = {
    "replacement": Lesson(
        "Paper 1: replacements",
        "replacement",
        (
            Step(
                "The classes differ in their two middle letters; swapping A with B, or C with D, "
                "is noise. With the paper's settings and fixed costs, the noise wins: watch the "
                "test accuracy stay between about 50% and 80%.",
                PAPER_FIXED,
                EPOCHS,
            ),
            Step(
                "Now the paper's Hebbian rule changes the scoring matrix in every third epoch. "
                "A ↔ B and C ↔ D become the cheapest edits, and the test accuracy reaches 100%.",
                PAPER,
                EPOCHS,
            ),
            Step(
                "The teaching preset finds the same two swaps by the full gradient, in small steps "
                "that you can follow. Afterwards, press Stability above the scoring matrix to see "
                "which costs would come out alike on other samples.",
                TEACHING,
                TEACHING_EPOCHS,
            ),
            Step(
                "The kernel matrix now has a clear block for each class. Drag the epoch slider "
                "back to 0, and the blocks fade: learning the costs made them.",
                PAPER,
                EPOCHS,
                view={"matrix_mode": "kernel"},
            ),
        ),
    ),
    "gap": Lesson(
        "Paper 2: gaps",
        "gap",
        (
            Step(
                "These are random strings of 10 letters and of 12, so only gaps tell the classes "
                "apart. With the paper's settings and fixed costs, the test accuracy stays at "
                "around 60%, not far above chance.",
                PAPER_FIXED,
                EPOCHS,
            ),
            Step(
                "The paper's Hebbian rule makes every gap (the last row and column) dearer than "
                "any replacement, and the test accuracy reaches 100%.",
                PAPER,
                EPOCHS,
            ),
            Step(
                "seqlvq's defaults make the gaps far dearer too, and get to about 100% as well. "
                "Their prototypes are freer, so that even fixed costs (dashed) usually pass 75%.",
                epochs=EPOCHS,
            ),
        ),
    ),
    "chromosomes": Lesson(
        "Paper 3: chromosomes",
        "chromosomes",
        (
            Step(
                "The band patterns of chromosomes 4, 5 and 6 (the paper does not name its three). "
                "With the paper's settings, fixed costs already get about nine in ten right, or "
                "more. The Prototypes tab shows typical ones.",
                PAPER_FIXED,
                EPOCHS,
                view={"tab": "Prototypes"},
            ),
            Step(
                "The Hebbian rule, with a smaller step than on the short strings, gains about 2 "
                "points on real chromosomes, where the paper reports 5. The cheapest swaps are "
                "between neighbouring steps in density, such as A ↔ B.",
                PAPER_CHROMOSOMES,
                EPOCHS,
            ),
            Step(
                "With seqlvq's defaults the test accuracy passes 95%, and fixed costs come close. "
                "The cheapest gap is now that of =, which means no change in density: stretching "
                "a band matters least.",
                epochs=EPOCHS,
            ),
        ),
    ),
    "context": Lesson(
        "Hidden context",
        "coding",
        (
            Step(
                "Each DNA sequence has 30 of each letter. To the count kernel all are the same: "
                "the kernel matrix has one colour, and the SVM below it can only guess. (The "
                "other views still show the run on alignment.)",
                kernel=KernelChoice("count"),
                view={"tab": "Sequences"},
            ),
            Step(
                "Without seeing a label, an HMM finds two kinds of region. Under Emissions, one "
                "state prefers C and G and the other A and T. Along a sequence, each lasts for a "
                "stretch. Restart EM and step it to watch them form.",
                kernel=KernelChoice("count", _TWO_STATES),
                view={"tab": "Kernels", "kernels_part": "states"},
            ),
            Step(
                "The marginalized kernel counts each letter once for each hidden state. The "
                "classes differ in which letters lie in which region, so the kernel matrix has "
                "two blocks, and the SVM gets about 100%.",
                kernel=KernelChoice("marginalized", _TWO_STATES),
                view={"tab": "Kernels", "kernels_part": "states"},
            ),
            Step(
                "Neighbours are context too: counting words of three letters, and alignment, also "
                "get 90% or more. But compare their target alignment with the marginalized "
                "kernel's: hidden states give the cleaner blocks.",
                kernel=KernelChoice("count", _TWO_STATES.replace(k=3)),
                view={"tab": "Kernels"},
            ),
            Step(
                "LVQ needs only distances, so it can run on the marginalized kernel. The map shows "
                "two clusters, and the test accuracy is about 100%.",
                epochs=EPOCHS,
                kernel=KernelChoice("marginalized", _TWO_STATES, drives=True),
                view={"tab": "Mistakes"},
            ),
        ),
    ),
    "trust": Lesson(
        "Model trust",
        "coding",
        (
            Step(
                "Two sequences are alike if the same Markov chains explain both. At trust 0 the "
                "chains come from the prior, and hardly any suits two sequences: off its diagonal, "
                "the kernel matrix is nearly all dark.",
                kernel=KernelChoice("mi-markov", KernelOptions(trust=0.0)),
                view={"enlarged": "Kernel matrix"},
            ),
            Step(
                "At full trust the chains come from the posterior given all training sequences. "
                "They barely differ, so most pairs look much alike, and the matrix is bright.",
                kernel=KernelChoice("mi-markov", KernelOptions(trust=100.0)),
                view={"enlarged": "Kernel matrix"},
            ),
            Step(
                "The default lies between, where a typical value is about ½ and the two blocks "
                "stand out more than at either end. Drag the Trust slider. On data this easy, "
                "the SVM does well at all three settings.",
                kernel=KernelChoice("mi-markov"),
                view={"enlarged": "Kernel matrix"},
            ),
        ),
    ),
}

_USUAL_VIEW = ("tab", "enlarged", "cost_mode", "matrix_mode", "kernels_part", "kernels_paused")


def show_step(player: Player, name: str, index: int) -> None:
    """Set the page up for a step, and play its run. The seed stays the user's."""
    lesson, state = LESSONS[name], player.state
    step, data = lesson.steps[index], lesson.data
    settings = step.settings.replace(seed=state.settings.seed)
    view = {key: getattr(State, key) for key in _USUAL_VIEW} | step.view
    player.store.set(lesson=(name, index), kernel=step.kernel, stop_every=None, **view)
    player.start(data, settings)
    if step.epochs:
        player.play(until=step.epochs)
