"""What models make of the labels: accuracy, telling features and doubts, all on held-out works."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction import FAMILY_NAMES
from scorestyle.learning.classifier import Classifier, Reason
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.evaluation.cross_validation import Evaluation, evaluate
from scorestyle.learning.evaluation.splits import Rows
from scorestyle.learning.ranking import rank_features
from scorestyle.learning.recipes import Recipe, parse_recipe
from scorestyle.workflows.train import Material

#: A model learns from about this many scores at most. Every score is still tested.
MAX_LEARNED = 3000
#: Of more classes, the largest are studied: an SVM's cost grows with the square of their number.
MAX_CLASSES = 100
MAX_DOUBTS = 40
_MIN_LEARNED_PER_CLASS = 10


@dataclass(frozen=True)
class Doubt:
    """A score that a model, which never saw its work, put in another class."""

    sha256: str
    label: str
    label_probability: float
    answer: str
    answer_probability: float
    reasons: list[Reason]


@dataclass(frozen=True, eq=False)
class Findings:
    """All that needs two classes of two works each."""

    evaluation: Evaluation
    #: The thesis's SVM on all named features (``"all"``), and on each family alone.
    families: dict[str, Evaluation]
    #: Each named feature's importance, largest first.
    ranking: list[tuple[str, float]]
    doubts: list[Doubt]
    #: Whether the models learned from a sample of their training folds.
    is_sampled: bool


@dataclass(frozen=True)
class _Jury(Recipe):
    """A recipe that learns from a sample, and keeps each fold's model to ask for its reasons."""

    models: list[tuple[NDArray[np.int64], Classifier]] = field(default_factory=list)

    def fit(self, dataset: Dataset) -> Classifier:
        classifier = super().fit(dataset.take(sample_rows(dataset.labels, MAX_LEARNED)))
        self.models.append((dataset.works, classifier))
        return classifier

    def judge_of(self, work: int) -> Classifier:
        """Return the model that this work was held out from."""
        return next(classifier for works, classifier in self.models if work not in works)


def study_labels(material: Material, on_progress: Callable[[float], None]) -> Findings:
    """Cross-validate by work. ``on_progress`` is given the share done."""
    classes, sizes = np.unique(material.dataset.labels, return_counts=True)
    largest = classes[np.argsort(-sizes, kind="stable")[:MAX_CLASSES]]
    rows = np.flatnonzero(np.isin(material.dataset.labels, largest))
    dataset = material.dataset.take(rows)

    recipe = parse_recipe(material.plan.recipe)
    of_family = {name: parse_recipe(f"thesis:family={name}") for name in ("all", *FAMILY_NAMES)}
    distinct = dict.fromkeys([recipe, *of_family.values()])
    evaluations: dict[Recipe, Evaluation] = {}

    def on_fold(done: int, folds: int) -> None:
        on_progress((len(evaluations) + done / folds) / len(distinct))

    for tried in distinct:
        jury = _Jury(tried.name, tried.settings)
        evaluations[tried] = evaluate(dataset, jury, on_fold=on_fold)
        if tried == recipe:
            hashes = [material.scores[row].sha256 for row in rows.tolist()]
            doubts = _doubts(evaluations[tried], jury, dataset, hashes)
            is_sampled = any(len(works) > MAX_LEARNED for works, _ in jury.models)
    return Findings(
        evaluation=evaluations[recipe],
        families={name: evaluations[tried] for name, tried in of_family.items()},
        ranking=rank_features(dataset),
        doubts=doubts,
        is_sampled=is_sampled,
    )


def sample_rows(labels: NDArray[np.str_], size: int) -> Rows:
    """Draw about ``size`` positions, each class in proportion, but a few of even the smallest."""
    random, share = np.random.default_rng(0), size / len(labels)
    members = (random.permutation(np.flatnonzero(labels == label)) for label in np.unique(labels))
    drawn = [rows[: max(round(len(rows) * share), _MIN_LEARNED_PER_CLASS)] for rows in members]
    return np.sort(np.concatenate(drawn))


def most_doubted(result: Evaluation) -> Rows:
    """Order the wrong answers by how many times likelier than the label the answer is.

    Wrong labels come earlier by this ratio than by the difference, which stops growing near 1.
    """
    order = np.argsort(
        _label_probabilities(result) / result.probabilities.max(axis=1), kind="stable"
    )
    return order[~result.correct[order]]


def _label_probabilities(result: Evaluation) -> NDArray[np.float64]:
    columns = np.searchsorted(result.classes, result.labels)
    return result.probabilities[np.arange(len(columns)), columns]


def _doubts(result: Evaluation, jury: _Jury, dataset: Dataset, hashes: list[str]) -> list[Doubt]:
    of_label, answers = _label_probabilities(result), result.predicted
    doubts = []
    for at in most_doubted(result)[:MAX_DOUBTS]:
        row = result.rows[at]
        prediction = jury.judge_of(dataset.works[row]).predict(dataset.profiles[row])
        doubts.append(
            Doubt(
                sha256=hashes[row],
                label=str(result.labels[at]),
                label_probability=float(of_label[at]),
                answer=str(answers[at]),
                answer_probability=float(result.probabilities[at].max()),
                reasons=prediction.reasons,
            )
        )
    return doubts
