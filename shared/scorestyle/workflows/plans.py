"""What to learn and from which scores; loading that from the library."""

import hashlib
import json
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from typing import Any

import numpy as np

from scorestyle.errors import LearningError, UsageError
from scorestyle.extraction.registry import ingested_names
from scorestyle.labels.dates import year_of
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.evaluation.requirements import check_learnable, name_some, thin_classes
from scorestyle.learning.recipes import DEFAULT_RECIPE, FAMILY_RECIPE, parse_recipe
from scorestyle.store.database import Database
from scorestyle.store.labelled import LabelledScore, labelled_scores, load_dataset, with_features
from scorestyle.store.selection import Selection
from scorestyle.workflows.extract import extract_missing

MAX_SEED = 2**31 - 1
#: Of more classes, the largest are learned: a model's memory grows with the square of their number.
MAX_CLASSES = 1000
#: A label with more different numbers than this, and little else, is a numeric target.
_MAX_NUMBERED_CLASSES = 20
_SHARE_OF_NUMBERS = 0.9
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d\d?$)")


@dataclass(frozen=True)
class Plan:
    """What to learn, from which scores, and how.

    Parameters
    ----------
    target
        ``period``, ``composer``, ``year`` or any other label.
    selection
        The scores; by default all but the demo's.
    recipe
        A recipe's spec. ``parse_recipe(spec, families).spec`` gives one for chosen families.
    numeric
        Whether the target is a number to estimate. By default, ``year`` is, and so is a label
        with more than 20 different numbers.
    seed
        Decides which works are held out together.

    Examples
    --------
    >>> plan = Plan("Composer", Selection.of("quartets"), "Thesis")
    >>> plan.target, plan.recipe, Plan.from_json(plan.to_json()) == plan
    ('composer', 'thesis', True)
    """

    target: str
    selection: Selection = field(default_factory=Selection)
    recipe: str = DEFAULT_RECIPE
    numeric: bool | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        target, recipe = self.target.strip().lower(), parse_recipe(self.recipe)
        if not target:
            raise UsageError("name a target, such as period or composer")
        if not 0 <= self.seed <= MAX_SEED:
            raise UsageError(f"a seed is from 0 to {MAX_SEED:,}, not {self.seed}")
        if target == "year" and self.numeric is False:
            raise UsageError("year is always a number; for classes, use a label such as decade")
        if (self.numeric or target == "year") and not recipe.takes_numbers:
            raise UsageError(
                f"recipe {recipe.name} cannot estimate a number such as {target}; "
                f"{DEFAULT_RECIPE} and {FAMILY_RECIPE} can"
            )
        vars(self).update(target=target, recipe=recipe.spec)

    @property
    def corpus(self) -> str | None:
        """The names of the selected corpora; None for all."""
        return ", ".join(self.selection.corpora) or None

    def to_json(self) -> dict[str, Any]:
        """Return the plan as a job's request holds it."""
        return {**vars(self), "selection": self.selection.to_json()}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Plan":
        """Rebuild a plan from a job's request. Those of release 0.1.0 name a ``corpus``."""
        chosen = stored.get("selection")
        selection = Selection.from_json(chosen) if chosen else Selection.of(stored.get("corpus"))
        numeric, seed = stored.get("numeric"), stored.get("seed", 0)
        return cls(stored["target"], selection, stored["recipe"], numeric, seed)


@dataclass(frozen=True)
class Material:
    """A plan's scores and, in the same order, their dataset."""

    plan: Plan
    fingerprint: str
    scores: Sequence[LabelledScore]
    dataset: Dataset
    #: Says which classes or scores were left out.
    note: str | None

    def take(self, kept: np.ndarray, note: str | None) -> "Material":
        """Keep the marked scores, and add a note on the others."""
        rows = np.flatnonzero(kept)
        scores, dataset = [self.scores[row] for row in rows.tolist()], self.dataset.take(rows)
        return replace(self, scores=scores, dataset=dataset, note=join_notes(self.note, note))

    def without_thin_classes(self, groups: np.ndarray, unit: str) -> "Material":
        """Leave out the classes that have only one of these groups, unless too few remain."""
        labels = self.dataset.labels
        known = groups != "" if groups.dtype.kind == "U" else np.ones(len(groups), bool)
        thin = thin_classes(labels[known], groups[known])
        if not thin or len(np.unique(labels)) - len(thin) < 2:
            return self
        note = f"left out, with only one {unit} each: {name_some(thin)}"
        return self.take(~np.isin(labels, thin), note)

    def with_largest_classes(self, count: int = MAX_CLASSES) -> "Material":
        """Leave out all but so many classes, those with most scores."""
        classes, sizes = np.unique(self.dataset.labels, return_counts=True)
        if self.dataset.numeric or len(classes) <= count:
            return self
        smaller = classes[np.argsort(-sizes, kind="stable")[count:]].tolist()
        note = f"left out, beyond the {count:,} largest classes: {name_some(smaller)}"
        return self.take(~np.isin(self.dataset.labels, smaller), note)


def gather(
    database: Database,
    plan: Plan,
    *,
    keep_thin: bool = False,
    for_sampling: bool = False,
    others: Sequence[str] = (),
    also_read: Sequence[str] = (),
    labels: Mapping[str, str] | None = None,
) -> Material:
    """Load what a plan learns from, or raise a LearningError that says what is lacking.

    Parameters
    ----------
    keep_thin
        Keep all classes, even those of one work, and do not check that they can be learned.
    for_sampling
        Only a sample will be learned, so the scores may be more than the recipe takes.
    others
        Further labels to load with each score.
    also_read
        Families and groups to load beside the recipe's.
    labels
        Use only these contents, by hash, and with these labels.
    """
    recipe = parse_recipe(plan.recipe)
    if recipe.max_scores and not for_sampling:
        with database.read() as connection:
            count = len(labels or labelled_scores(connection, plan.target, plan.selection))
        if count > recipe.max_scores:
            raise LearningError(
                f"recipe {recipe.name} learns from at most {recipe.max_scores:,} scores, not "
                f"{count:,}; choose fewer with --corpus or --where, or use the recipe "
                f"{DEFAULT_RECIPE}"
            )
    wanted = {*recipe.needs, *also_read}
    extract_missing(database, also=sorted(wanted.difference(ingested_names())))
    with database.read() as connection:
        scores = labelled_scores(connection, plan.target, plan.selection, others=others)
        if labels is not None:
            scores = [replace(s, label=labels[s.sha256]) for s in scores if s.sha256 in labels]
        complete = with_features(connection, scores, wanted)
        dataset = load_dataset(connection, complete, wanted)
    lacking = len(scores) - len(complete)
    note = f"left out, since their features cannot be extracted: {lacking:,}" if lacking else None
    if lacking and not complete:
        raise LearningError(f"{note}; `scorestyle features --family all FILE` says why")
    material = _with_numbers(
        Material(plan, data_fingerprint(plan, scores), complete, dataset, note)
    )
    if not keep_thin:
        material = material.without_thin_classes(material.dataset.works, "work")
        material = material.with_largest_classes()
        check_learnable(material.dataset)
    return material


def data_fingerprint(plan: Plan, scores: Sequence[LabelledScore]) -> str:
    """Return a hash of the recipe, the scores and their labels."""
    rows = sorted((score.sha256, score.label, score.composer, score.works) for score in scores)
    # The 1 numbers this layout, which stored fingerprints depend on.
    return hashlib.sha256(json.dumps([1, plan.recipe, rows]).encode()).hexdigest()


def number_of(target: str, label: str) -> float | None:
    """Return the number that a label of a numeric target states, or None.

    >>> number_of("year", "c. 1787"), number_of("grade", "3,5"), number_of("grade", "hard")
    (1787.0, 3.5, None)
    """
    if target == "year":
        year = year_of(label)
        return None if year is None else float(year)
    try:
        number = float(_DECIMAL_COMMA.sub(".", label))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def program_versions() -> dict[str, str]:
    """Return the versions of the programs on which a result depends."""
    return {name: version(name) for name in ("scorestyle", "numpy", "scipy", "scikit-learn")}


def join_notes(*notes: str | None) -> str | None:
    """Join the notes that there are."""
    return "; ".join(filter(None, notes)) or None


def _with_numbers(material: Material) -> Material:
    """Turn a numeric target's labels into numbers, leaving out those that state none."""
    plan, texts = material.plan, material.dataset.labels
    numbers = np.array([number_of(plan.target, text) for text in texts.tolist()], float)
    stated, note = ~np.isnan(numbers), None
    if plan.numeric is None and plan.target != "year":
        many = len(np.unique(numbers[stated])) > _MAX_NUMBERED_CLASSES
        takes_numbers = parse_recipe(plan.recipe).takes_numbers
        if not (many and takes_numbers and stated.mean() >= _SHARE_OF_NUMBERS):
            return material
        note = f"{plan.target} is estimated as a number; --classes makes classes of its values"
    elif plan.numeric is False:
        return material
    if others := np.unique(texts[~stated]).tolist():
        if not stated.any():
            raise LearningError(f"no {plan.target} is a number: {name_some(others)}")
        note = join_notes(note, f"left out, since they are no numbers: {name_some(others)}")
    return replace(material, dataset=replace(material.dataset, labels=numbers)).take(stated, note)
