"""The trainer as a scikit-learn classifier, and its learned distance as a transformer."""

import os
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin, clone
from sklearn.utils import Tags, check_random_state
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import check_is_fitted

from . import limits
from .alignment.costs import Costs
from .data.alphabet import as_sequences
from .data.dataset import Dataset
from .io.atomic import write_atomically
from .io.model_file import PathOrBytes
from .training.experiment import without_weightless
from .training.model import Model
from .training.model_storage import model_bytes, read_model
from .training.settings import Settings
from .training.trainer import Trainer

_DEFAULT = Settings()


class _OnSequences(BaseEstimator):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = tags.target_tags.required = True
        tags.input_tags.two_d_array = False
        return tags


class AlignmentLVQ(ClassifierMixin, _OnSequences):
    """Relational GLVQ that learns its own alignment costs.

    The parameters are those of `Settings`, with `random_state` for its seed. `class_weight` is
    None, "balanced" or a dict. `start_costs` is `Costs`, Biopython's matrix or a name such as
    "BLOSUM62". Fitting sets `classes_`, `costs_`, `class_costs_`, `exemplars_` and `model_`.
    `alignment_` is the kind of alignment that training started from: "global", "affine" or
    "local". With a `kernel`, which `fit` fits anew, that and the costs are None.
    With `blend`, `blend_` is the learned weight of each part; otherwise it is None.
    """

    def __init__(
        self,
        rule: str = _DEFAULT.rule,
        epochs: int = 10,
        *,
        alignment: str = _DEFAULT.alignment,
        normalise: bool = _DEFAULT.normalise,
        blend: bool = _DEFAULT.blend,
        prototypes_per_class: int = _DEFAULT.prototypes_per_class,
        per_class_costs: bool = _DEFAULT.per_class_costs,
        landmarks: int | None = _DEFAULT.landmarks,
        beta: float | None = _DEFAULT.beta,
        class_weight: Any = None,
        start: str = _DEFAULT.start,
        start_costs: Any = None,
        freeze: str = _DEFAULT.freeze,
        cost_rate: float = _DEFAULT.cost_rate,
        cost_prior: float = _DEFAULT.cost_prior,
        hebbian_rate: float = _DEFAULT.hebbian_rate,
        hebbian_every: int = _DEFAULT.hebbian_every,
        prototype_update: str = _DEFAULT.prototype_update,
        prototype_rate: float = _DEFAULT.prototype_rate,
        prototype_prior: float | None = _DEFAULT.prototype_prior,
        sharpness: float = _DEFAULT.sharpness,
        squashing: str = _DEFAULT.squashing,
        locality: float = _DEFAULT.locality,
        kernel: Any = None,
        random_state: Any = _DEFAULT.seed,
        n_jobs: int | None = None,
    ) -> None:
        given = locals()
        for name in self._get_param_names():
            setattr(self, name, given[name])

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train on the sequences `X`, each a string or a list of tokens, with the labels `y`.

        A row with a `sample_weight` of 0 is left out.
        """
        values = self.get_params(deep=False)
        epochs, seed, n_jobs = (values.pop(key) for key in ("epochs", "random_state", "n_jobs"))
        kernel = values.pop("kernel") and self.kernel.unfitted()
        limits.whole_number("epochs", epochs, 0, limits.EPOCHS)
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31)
        data, weighting = Dataset(X, y), values.pop("class_weight")
        if isinstance(weighting, dict):
            by_class, weighting = compute_sample_weight(weighting, data.labels), None
            sample_weight = by_class if sample_weight is None else by_class * sample_weight
        data, sample_weight = without_weightless(data, sample_weight)
        settings = Settings(seed=seed, class_weight=weighting or "none", **values)
        trainer = Trainer(
            data, None, settings, kernel=kernel, sample_weight=sample_weight, n_jobs=n_jobs
        )
        for _ in range(epochs):
            trainer.step()
        return self._adopt(trainer.snapshot.model, trainer.settings, int(epochs))

    def _adopt(self, model: Model, settings: Settings, epochs: int) -> Self:
        self.model_, self.settings_, self.epochs_ = model, settings, epochs
        self.classes_, self.blend_ = model.classes, model.weights
        self.costs_: Costs | None = None
        self.class_costs_: dict[Any, Costs] | None = None
        self.alignment_: str | None = None
        if model.kernel is None:
            self.alignment_ = model.alignment.start.kind
            self.costs_ = model.costs()
            self.class_costs_ = {label: model.costs(label) for label in model.classes.tolist()}
        self.exemplars_ = [
            (label, model.exemplar_sequences(prototype))
            for prototype, label in enumerate(model.prototype_labels.tolist())
        ]
        return self

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.model_.predict(X, self.n_jobs)

    def decision_function(self, X: Any) -> np.ndarray:
        """(n, classes) margins in [-1, 1]; for two classes, the (n,) margins of the second."""
        check_is_fitted(self)
        margins = self.model_.margins(X, self.n_jobs)
        return margins[:, 1] if len(self.classes_) == 2 else margins

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to one file, atomically; `load_model` reads it."""
        check_is_fitted(self)
        write_atomically(path, model_bytes(self.model_, self.settings_, self.epochs_))


def load_model(source: PathOrBytes) -> AlignmentLVQ:
    """The fitted classifier in a model file (a path, or the file's bytes)."""
    model, settings, epochs = read_model(source)
    values = settings.values()
    values["random_state"] = values.pop("seed")
    values["class_weight"] = None if settings.class_weight == "none" else settings.class_weight
    return AlignmentLVQ(epochs=epochs, kernel=model.kernel, **values)._adopt(
        model, settings, epochs
    )


class LearnedDistance(TransformerMixin, _OnSequences):
    """Distances to the training sequences under learned costs, for `metric="precomputed"`.

    `learner` is the `AlignmentLVQ` whose clone learns them.
    """

    def __init__(self, learner: AlignmentLVQ | None = None) -> None:
        self.learner = learner

    def fit(self, X: Any, y: Any) -> Self:
        self.train_ = Dataset(X, y)
        self.learner_ = clone(self.learner or AlignmentLVQ()).fit(self.train_.sequences, y)
        return self

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """A name for each training sequence, as `set_output` needs them."""
        check_is_fitted(self)
        return np.array([f"learneddistance{row}" for row in range(len(self.train_))], object)

    def transform(self, X: Any) -> np.ndarray:
        """The (len(X), training sequences) distances."""
        check_is_fitted(self)
        sequences, train = as_sequences(X), self.train_
        cells = len(sequences) * len(train)
        limits.check(cells, limits.MATRIX_CELLS, "distances", "Transform blocks of rows.")
        learned, n_jobs = self.learner_.model_.dissimilarity, self.learner_.n_jobs
        return learned.distances(sequences, train.sequences, train.label_codes(), n_jobs)
