"""The guided lessons. Names in braces are `Facts` of the run that is shown.

tests/dashboard/test_lessons.py checks the other claims on real runs.
"""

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
    "first": Lesson(
        "First steps",
        "replacement",
        (
            Step(
                "How alike are the two strings {pair}? The Alignment tab writes one above the "
                "other. To turn one into the other takes {edits}.",
                TEACHING,
            ),
            Step(
                "The scoring matrix gives each edit a cost, drawn as a bar below its column. The "
                "costs add up to a distance of {distance}. No alignment is cheaper: the table "
                "beside it tries them all, and the line is the best way through.",
                TEACHING,
            ),
            Step(
                "Each class has a prototype, a diamond on the map. This string is {verdict}. "
                "That is all there is to LVQ, and so far it gets {test} of the test strings right.",
                TEACHING,
            ),
            Step(
                "Now the string asks for an update: edits that lead to its own class should get "
                "cheaper (blue), and those that lead to the other dearer (red). That would lower "
                "the loss. Press Slow motion to follow it.",
                TEACHING,
                view={"tab": "Update"},
            ),
            Step(
                "An epoch adds up the wishes of all training strings, and takes one small step. "
                "The scoring matrix now shows that step, and the test accuracy has gone from "
                "{start} to {test}. Press Play, and watch which edits win in the end.",
                TEACHING,
                1,
                view={"cost_mode": "change"},
            ),
        ),
    ),
    "replacement": Lesson(
        "Paper 1: replacements",
        "replacement",
        (
            Step(
                "The classes differ in their two middle letters; swapping A with B, or C with D, "
                "is noise. With the Paper preset and fixed costs, the noise counts as much as "
                "the signal: the test accuracy is {test} at epoch {epoch}, where chance is "
                "{chance}.",
                PAPER_FIXED,
                EPOCHS,
            ),
            Step(
                "Now the Hebbian rule changes the scoring matrix in every third epoch. At epoch "
                "{epoch}, the cheapest replacements are {cheapest_swaps}, and the test accuracy "
                "is {test}.",
                PAPER,
                EPOCHS,
            ),
            Step(
                "The Teaching preset follows the full gradient, in small steps. The accuracy "
                "climbs from {start} to {test}, and the cheapest replacements are "
                "{cheapest_swaps}. Press Stability to see which of the costs to believe.",
                TEACHING,
                TEACHING_EPOCHS,
            ),
            Step(
                "As the Paper preset learns, the kernel matrix gets a clear block for each class. "
                "Drag the epoch slider back to 0, and the blocks fade: the costs made them.",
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
                "apart. With the Paper preset and fixed costs, the test accuracy is {test} at "
                "epoch {epoch}, where chance is {chance}.",
                PAPER_FIXED,
                EPOCHS,
            ),
            Step(
                "The Hebbian rule makes gaps (the last row and column) dearer than replacements. "
                "At epoch {epoch}, they cost {gap_range}, against {swap_range}. The test "
                "accuracy is {test}.",
                PAPER,
                EPOCHS,
            ),
            Step(
                "The Teaching preset gets there in small steps: gaps cost {gap_range}, and "
                "replacements {swap_range}. The test accuracy is {test}; fixed costs (dashed) "
                "get {fixed}.",
                TEACHING,
                TEACHING_EPOCHS,
            ),
        ),
    ),
    "chromosomes": Lesson(
        "Paper 3: chromosomes",
        "chromosomes",
        (
            Step(
                "The band patterns of chromosomes 4, 5 and 6 (the paper does not name its three). "
                "With the Paper preset, fixed costs already get {test} right. The Prototypes tab "
                "shows an exemplar of each.",
                PAPER_FIXED,
                EPOCHS,
                view={"tab": "Prototypes"},
            ),
            Step(
                "The Hebbian rule, with a smaller step than on short strings, gets {test} against "
                "{fixed}; the paper reports a gain of 5 points. The letters are steps in density, "
                "in order, and the cheapest replacements are {cheapest_swaps}.",
                PAPER_CHROMOSOMES,
                EPOCHS,
            ),
            Step(
                "The Defaults have freer prototypes: {test} with learned costs, and {fixed} with "
                "fixed costs. The cheapest gap is that of {cheapest_gap}. The sign = means no "
                "change in density, so its gap only stretches a band.",
                epochs=EPOCHS,
            ),
        ),
    ),
    "local": Lesson(
        "Local alignment",
        "motif",
        (
            Step(
                "Each simulated sequence hides its class's motif of 10 letters somewhere among "
                "random ones. Global alignment must align all of them, so chance matches drown the "
                "motif. Even with learned costs, the test accuracy is {test}; chance is {chance}.",
                Settings(alignment="global"),
                EPOCHS,
            ),
            Step(
                "Local alignment leaves the flanks out, and aligns only the two most similar "
                "stretches. The Alignment tab shades them: here, {aligned_part}. The test "
                "accuracy is {test}.",
                Settings(alignment="local"),
                EPOCHS,
            ),
            Step(
                "Two more costs, below the scoring matrix, keep the aligned part short. A run of "
                "gaps in it pays the opening cost ({opening}) once, and the extension cost "
                "({extension}) for each gap. Both are learned, and you can edit them here.",
                Settings(alignment="local"),
                EPOCHS,
                view={"tab": "Cost", "cell": "opening"},
            ),
            Step(
                "You need not know which kind suits your data: by default, the training sequences "
                "decide. {choice} The test accuracy is {test}.",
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
                "its matrix has one colour, and an SVM gets {svm count}. (The other views still "
                "show the run on alignment.)",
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
                "classes differ in which letters lie in which region, so its matrix has two "
                "blocks, and the SVM gets {svm marginalized}.",
                kernel=KernelChoice("marginalized", _TWO_STATES),
                view={"tab": "Kernels", "kernels_part": "states"},
            ),
            Step(
                "Neighbours are context too: counting words of three letters gets {svm count}. "
                "But its target alignment is {target count}, and the marginalized kernel's "
                "{target marginalized}: hidden states give the cleaner blocks.",
                kernel=KernelChoice("count", _TWO_STATES.replace(k=3)),
                view={"tab": "Kernels"},
            ),
            Step(
                "LVQ needs only distances, so it can run on the marginalized kernel. The map shows "
                "two clusters, and the test accuracy is {test}.",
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
                "chains come from the prior, and hardly any suits two sequences. A typical value "
                "of the kernel is {typical mi-markov}.",
                kernel=KernelChoice("mi-markov", KernelOptions(trust=0.0)),
                view={"enlarged": "Kernel matrix"},
            ),
            Step(
                "At full trust the chains come from the posterior given all training sequences. "
                "They barely differ, so most pairs look much alike. A typical value is now "
                "{typical mi-markov}.",
                kernel=KernelChoice("mi-markov", KernelOptions(trust=100.0)),
                view={"enlarged": "Kernel matrix"},
            ),
            Step(
                "The default lies between, and the two blocks stand out more than at either end. "
                "Drag the Trust slider. Here a typical value is {typical mi-markov}, and the SVM "
                "gets {svm mi-markov}.",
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
    if not state.lesson:
        player.store.set(before_lesson=state)
    player.store.set(lesson=(name, index), kernel=step.kernel, stop_every=None, **view)
    player.start(data, settings)
    if step.epochs:
        player.play(until=step.epochs)


def is_set_up(state: State) -> bool:
    """Whether the run is still the one that the lesson's step speaks of."""
    assert state.lesson
    lesson = LESSONS[state.lesson[0]]
    step = lesson.steps[state.lesson[1]]
    same = state.settings == step.settings.replace(seed=state.settings.seed)
    return same and state.data == lesson.data and state.kernel.drives == step.kernel.drives
