"""Tables with a row per class."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import median

import numpy as np
from numpy.typing import NDArray

from scorestyle.learning.evaluation.results import Evaluation
from scorestyle.report.ordering import in_order
from scorestyle.report.subject import Subject
from scorestyle.store.scores import StoredScore

#: Plots and confusion matrices show this many classes, the largest.
MAX_SHOWN = 20


@dataclass(frozen=True, eq=False)
class Makeup:
    """What a class consists of. The unlabelled scores have the empty label."""

    label: str
    scores: int
    works: int
    median_notes: float
    composers: Counter[str]
    scorings: Counter[str]


@dataclass(frozen=True, eq=False)
class Confusion:
    """Counts by label and answer. A further row and column, if any, hold all other classes."""

    classes: list[str]
    counts: NDArray[np.int64]

    @property
    def names(self) -> list[str]:
        """The name of each row."""
        return [*self.classes, "all others"][: len(self.counts)]


def shown_classes(sizes: Counter[str]) -> list[str]:
    """Return the classes that plots tell apart, in the given order; none if there is only one."""
    largest = sorted(sizes, key=lambda name: (-sizes[name], name))[:MAX_SHOWN]
    return [name for name in sizes if name in largest] if len(sizes) > 1 else []


def makeups(subject: Subject) -> list[Makeup]:
    """Describe each class, and last the unlabelled scores."""
    members: dict[str, list[StoredScore]] = defaultdict(list)
    for score, label in zip(subject.scores, subject.class_of.tolist(), strict=True):
        members[label].append(score)
    return [
        Makeup(
            label=label,
            scores=len(scores),
            works=len({score.work or score.id for score in scores}),
            median_notes=median(score.note_count for score in scores),
            composers=Counter(score.composer for score in scores if score.composer),
            scorings=Counter(score.instrumentation.replace("-", " ") for score in scores),
        )
        for label in [*subject.classes, ""]
        if (scores := members[label])
    ]


def confusion(evaluation: Evaluation) -> Confusion:
    """Return the matrix of the largest classes, in their order."""
    classes = in_order(shown_classes(Counter(evaluation.labels.tolist())))
    places = [classes.index(c) if c in classes else len(classes) for c in evaluation.classes]
    merging = np.eye(max(places) + 1, dtype=np.int64)[places]
    return Confusion(classes, merging.T @ evaluation.confusion @ merging)


def usual_mistakes(evaluation: Evaluation, groups: NDArray[np.str_]) -> dict[str, tuple[str, int]]:
    """Return each group's commonest wrong answer and its count; ``groups`` is per tested score."""
    wrong = ~evaluation.correct
    pairs = Counter(zip(groups[wrong].tolist(), evaluation.predicted[wrong].tolist(), strict=True))
    return {group: (answer, count) for (group, answer), count in reversed(pairs.most_common())}
