"""Cross-validating a plan on the library's scores."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from scorestyle.errors import LearningError
from scorestyle.extraction.registry import versions
from scorestyle.learning.evaluation.cross_validation import cross_validate, partition
from scorestyle.learning.evaluation.requirements import thin_classes
from scorestyle.learning.evaluation.results import Evaluation
from scorestyle.learning.recipes import parse_recipe
from scorestyle.store.database import Database
from scorestyle.workflows.plans import Material, Plan, gather, program_versions


@dataclass(frozen=True)
class Protocol:
    """How scores are held out, and how the result is broken down.

    Parameters
    ----------
    split
        What is never on both sides of a fold: ``score``, ``work``, or any label.
    folds
        By default 10, but up to 50 values of a label are left out one at a time.
    by
        Labels for each of whose values the measures are also given.
    train_per_class
        In place of folds, train once on so many scores of each class, and test on the rest.
    skip_thin
        Leave out the classes that have only one work, or one value of the split's label.

    Examples
    --------
    >>> Protocol(split="Collection", by=("Genre",)).labels
    ['collection', 'genre']
    """

    split: str = "work"
    folds: int | None = None
    by: tuple[str, ...] = ()
    train_per_class: int | None = None
    skip_thin: bool = False

    def __post_init__(self) -> None:
        by = tuple(dict.fromkeys(name.strip().lower() for name in self.by))
        vars(self).update(split=self.split.strip().lower(), by=by)

    @property
    def splits_by_label(self) -> bool:
        """Whether the split is by a label's values, not by scores or works."""
        return self.split not in ("score", "work")

    @property
    def labels(self) -> list[str]:
        """The labels that it needs beside the target."""
        return list(dict.fromkeys([self.split] * self.splits_by_label + list(self.by)))


@dataclass(frozen=True)
class Outcome:
    """An evaluation with the scores that it rests on."""

    material: Material
    protocol: Protocol
    evaluation: Evaluation

    @property
    def summary(self) -> dict[str, Any]:
        """The measures and all that is needed to repeat them, ready for JSON."""
        material, plan, rows = self.material, self.material.plan, self.evaluation.rows
        return {
            "target": plan.target,
            "corpus": plan.corpus,
            **self.evaluation.summary(),
            "by": {
                name: self.evaluation.breakdown(_values(material, name)[rows])
                for name in self.protocol.by
            },
            "note": material.note,
            "selection": plan.selection.to_json(),
            "train_per_class": self.protocol.train_per_class,
            "seed": plan.seed,
            "versions": program_versions(),
            "reads": versions(sorted(parse_recipe(plan.recipe).needs)),
            "data_fingerprint": material.fingerprint,
            "labelled_scores": [
                {"id": score.id, "sha256": score.sha256, "label": score.label}
                for score in material.scores
            ],
        }

    @property
    def predictions(self) -> Iterator[Mapping[str, Any]]:
        """Each tested score's held-out answer, as the rows of a table."""
        result = self.evaluation
        details: np.ndarray
        if result.estimates is None:
            names, details = [f"p({name})" for name in result.classes], result.probabilities
        else:
            names, details = ["low", "high"], result.estimates[["low", "high"]]
        answers = zip(result.labels.tolist(), result.predicted.tolist(), details, strict=True)
        for row, (label, predicted, detail) in zip(result.rows, answers, strict=True):
            score = self.material.scores[row]
            own = {"id": score.id, "path": score.path, "label": label, "predicted": predicted}
            yield own | dict(zip(names, detail.tolist(), strict=True))


def evaluate_plan(
    database: Database,
    plan: Plan,
    protocol: Protocol | None = None,
    *,
    on_fold: Callable[[int, int], None] | None = None,
) -> Outcome:
    """Answer for each of a plan's scores with a model that did not learn from it.

    ``on_fold`` is called after each fold with the number done and the number in all.
    """
    protocol = protocol or Protocol()
    sampled = bool(protocol.train_per_class)
    material = gather(database, plan, keep_thin=True, for_sampling=sampled, others=protocol.labels)
    for name in protocol.labels:
        if not any(score.others[name] for score in material.scores):
            raise LearningError(
                f"no score with a {plan.target} has the label {name!r}; "
                "give it as a column with `ingest --labels`"
            )
    unit = protocol.split if protocol.splits_by_label else "work"
    if protocol.skip_thin:
        material = material.without_thin_classes(_groups(material, protocol), unit)
    material = material.with_largest_classes()
    try:
        parts = partition(
            material.dataset,
            split=protocol.split,
            values=_groups(material, protocol),
            folds=protocol.folds,
            train_per_class=protocol.train_per_class,
            seed=plan.seed,
        )
    except LearningError as error:
        labels = material.dataset.labels
        if 0 < len(thin_classes(labels, _groups(material, protocol))) <= len(set(labels)) - 2:
            raise LearningError(f"{error} (--skip-thin leaves out such classes)") from None
        raise
    evaluation = cross_validate(material.dataset, parse_recipe(plan.recipe), parts, on_fold)
    untested = len(material.scores) - len(evaluation.rows)
    if untested and not protocol.train_per_class:
        everything = np.ones(len(material.scores), bool)
        material = material.take(everything, f"left out for having no {unit}: {untested:,}")
    return Outcome(material, protocol, evaluation)


def _groups(material: Material, protocol: Protocol) -> np.ndarray:
    return _values(material, protocol.split) if protocol.splits_by_label else material.dataset.works


def _values(material: Material, name: str) -> np.ndarray:
    return np.array([score.others[name] for score in material.scores], str)
