"""A run in words, for the methods section of a paper or a report."""

from importlib.metadata import version
from typing import Any

from ..data.dataset import Dataset
from ..errors import counted
from ..kernels.catalogue import KERNELS, recognise
from .history import History
from .run import Run
from .settings import COST_SETTINGS

_MOKBEL = "Mokbel, Paassen and Hammer (2014). Adaptive distance measures for sequential data."
_LAHTI = "Lahti (2004). Two approaches for kernel construction."
_TSUDA = "Tsuda et al. (2002). Marginalized kernels for biological sequences. Bioinformatics 18."
_SEEGER = "Seeger (2002). Covariance kernels from Bayesian generative models."

_RULES = {
    "fixed": "The costs were held fixed.",
    "hebbian": "The costs were learned by the Hebbian rule of that paper.",
    "gradient": "The costs were learned along the gradient of the loss, where that paper "
    "uses a Hebbian rule.",
}


def methods(run: Run | History, credit: str = "") -> str:
    """A paragraph with the version, data, split, settings and scores, and then its references.

    `credit` says where the data is from; for a built-in set, give `DATASETS[name].credit`.
    """
    history = run.history if isinstance(run, Run) else run
    method, references = _method(history)
    parts = _data(history, credit), _split(history), method, _settings(history), _scores(history)
    return "\n".join([" ".join(parts), "", "References", *references, ""])


def _data(history: History, credit: str) -> str:
    parts = [data for data in (history.train, history.test) if data]
    sequences = [sequence for data in parts for sequence in data.sequences]
    lengths = sorted({min(map(len, sequences)), max(map(len, sequences))})
    classes = set().union(*(data.classes.tolist() for data in parts))
    name = f' "{history.train.name}"' if history.train.name else ""
    symbols = counted(len(set().union(*sequences)), "symbol")
    kind = "simulated sequence" if history.experiment.simulated else "sequence"
    return (
        f"The data set{name}{f' ({credit})' if credit else ''} held "
        f"{counted(len(sequences), kind)} in {len(classes):,} classes, of length "
        f"{' to '.join(map(str, lengths))}, over {symbols}."
    )


def _split(history: History) -> str:
    train, test = history.train, history.test
    if not test:
        return "All were used for training."
    share, shared = len(test) / (len(train) + len(test)), test.count_shared(train)
    return (
        f"Of these, {len(train):,} were used for training and {len(test):,} ({share:.0%}) were "
        f"held out for testing, of which {shared or 'none'} also occurred in training."
    )


def _method(history: History) -> tuple[str, list[str]]:
    last = history.last
    opening = (
        f"With seqlvq {version('seqlvq')}, a relational GLVQ classifier (Mokbel, Paassen and "
        f"Hammer, 2014) with {len(last.model.spreads):,} prototypes on "
        f"{_landmarks(last.model.landmarks, history.train)} was trained for "
        f"{counted(last.epoch, 'epoch')}"
    )
    if (kernel := last.model.kernel) is None:
        alignment = last.model.alignment
        kind = f"{'soft ' if alignment.beta else ''}{alignment.title}"
        kind += ", normalised by length," if alignment.normalise else ""
        matrices = "each class" if last.settings.per_class_costs else "all classes"
        text = f"{opening}, on {kind} with one cost matrix for {matrices}."
        if alignment.start.reason:
            text = f"{text} {alignment.start}"
        if (costs := last.model.costs()).affine:
            text = f"{text} In the end, runs of gaps had these costs: {costs.affine_in_words}."
        text = f"{text} {_RULES[last.settings.rule]}"
        if weights := last.model.weights:
            return f"{text} {_blend(weights)}", sorted([_MOKBEL, _LAHTI, _TSUDA])
        return text, [_MOKBEL]
    name, options = recognise(kernel)
    values = _listed({option: getattr(options, option) for option in KERNELS[name].options})
    cited, reference = ("Seeger", _SEEGER) if name.startswith("mi-") else ("Tsuda et al.", _TSUDA)
    text = f'{opening}, on the kernel "{KERNELS[name].title}" (see {cited}, 2002; Lahti, 2004)'
    return f"{text} with {values}.", sorted([_MOKBEL, _LAHTI, reference])


def _blend(weights: dict[str, float]) -> str:
    shares = ", ".join(f"{name} {weight:.2f}" for name, weight in weights.items())
    return (
        "The alignment was blended with tf-idf k-mer counts (k = 1 to 2, and 3 to 8) and with the "
        "marginalized pair-count and Fisher kernels of an HMM (see Tsuda et al., 2002; Lahti, "
        f"2004), under weights learned on the training data: {shares}."
    )


def _landmarks(landmarks: Dataset, train: Dataset) -> str:
    return f"{'all' if len(landmarks) == len(train) else f'{len(landmarks):,}'} training sequences"


def _listed(values: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value}" for name, value in values.items())


def _settings(history: History) -> str:
    values = history.start_settings.values()
    if values.pop("start_costs") is not None:
        values["start"] = "a given matrix"
    if history.last.model.kernel is not None:
        values = {name: value for name, value in values.items() if name not in COST_SETTINGS}
    changes = (f" After epoch {c.epoch}, this was set by hand: {c}." for c in history.changes)
    return f"The settings were {_listed(values)}.{''.join(changes)}"


def _scores(history: History) -> str:
    last, *baseline = history.frames[-1]
    scores = last.test or last.train
    measure = "Test accuracy" if last.test else "Training accuracy, an optimistic estimate,"
    text = (
        f"{measure} was {scores.accuracy:.1%} (balanced accuracy {scores.balanced_accuracy:.1%}, "
        f"majority class {scores.majority_rate:.1%})"
    )
    for fixed in baseline:
        text += f", against {(fixed.test or fixed.train).accuracy:.1%} with fixed alignment costs"
    return f"{text}."
