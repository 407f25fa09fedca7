"""Surveying the training scores: what is usual for each class, and how far they stray from it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from scorestyle.extraction.profile import Profile
from scorestyle.learning.calibration import Matrix
from scorestyle.learning.dataset import Rows
from scorestyle.learning.linear.class_means import ClassMeans
from scorestyle.learning.linear.columns import Columns, Floats, Row
from scorestyle.learning.linear.familiarity import (
    SINGLE_LINE,
    Familiarity,
    period_direction,
    share_alone,
    trait_distance,
)
from scorestyle.learning.linear.strangers import OWN_REFUSED
from scorestyle.learning.medians import lower_medians

#: The share of a class's training scores that the test of period may turn away.
_OWN_REFUSED_FOR_PERIOD = 0.05
#: The starter model is surer of the scores that it learned from than of others by their composer.
_LEAST_PERIOD_DISTANCE = 0.16
#: Single lines are known music if this share of the training scores are single lines.
_SINGLE_LINES_KNOWN = 0.05

#: The folds of an evaluation ask about the same profiles again and again.
_period_directions: WeakKeyDictionary[Profile, Floats] = WeakKeyDictionary()


def survey_classes(
    columns: Columns,
    profiles: Sequence[Profile],
    members: Sequence[Rows],
    clarity: Familiarity,
    *,
    standalone: bool,
) -> tuple[ClassMeans, Familiarity]:
    """Return the classes' means, and ``clarity`` with the tests of range and of period added.

    Parameters
    ----------
    members
        Each class's positions among the profiles. A score may be in several classes.
    standalone
        Leave out the test of period, which asks the starter model.
    """
    count, empty = len(columns.mean), np.zeros(0)
    shares = np.zeros((len(members), len(columns)), np.float32)
    is_member = np.zeros((len(profiles), len(members)), bool)
    for at, positions in enumerate(members):
        is_member[positions, at] = True
    rows, directions = [], []
    for profile, classes in zip(profiles, is_member, strict=True):
        row = columns.row(profile)
        for at in classes.nonzero()[0].tolist():
            shares[at][row.columns[count:]] += row.shares / len(members[at])
        # Whole rows would take more memory than the rest of training.
        rows.append(
            row._replace(columns=empty.astype(int), values=empty, counts=empty, shares=empty)
        )
        if not standalone:
            directions.append(_period_direction_of(profile))

    measures = np.array([row.measures for row in rows])
    medians = np.array([lower_medians(measures[positions]) for positions in members])
    usual = medians.repeat([len(positions) for positions in members], axis=0)
    familiarity = _with_ranges(
        clarity, [rows[at] for at in np.concatenate(members)], usual, columns
    )
    if not standalone:
        familiarity = _with_periods(familiarity, np.array(directions), members)
    return ClassMeans.of_quotable(medians, shares[:, count:], columns), familiarity


def _period_direction_of(profile: Profile) -> Floats:
    if profile not in _period_directions:
        _period_directions[profile] = period_direction(profile)
    return _period_directions[profile]


def _with_ranges(
    familiarity: Familiarity, rows: Sequence[Row], usual_measures: Matrix, columns: Columns
) -> Familiarity:
    """``usual_measures`` has those of each row's class."""
    pairs = zip(rows, usual_measures, strict=True)
    distances = [trait_distance(row, usual, columns) for row, usual in pairs]
    alone = [share_alone(row, columns) > SINGLE_LINE for row in rows]
    # A few scores lie nearer to their own mean than a new one will.
    slack = 1 + 20 / len(rows)
    return replace(
        familiarity,
        max_length=float(slack * np.quantile([row.length for row in rows], 1 - OWN_REFUSED)),
        max_trait_distance=float(slack * np.quantile(distances, 1 - OWN_REFUSED) or math.inf),
        knows_single_lines=bool(np.mean(alone) >= _SINGLE_LINES_KNOWN),
    )


def _with_periods(
    familiarity: Familiarity, directions: Matrix, members: Sequence[Rows]
) -> Familiarity:
    means = np.array([directions[rows].mean(axis=0) for rows in members])
    means /= np.linalg.norm(means, axis=1, keepdims=True)
    limits = [
        np.quantile(1 - directions[rows] @ mean, 1 - _OWN_REFUSED_FOR_PERIOD)
        for rows, mean in zip(members, means, strict=True)
    ]
    return replace(
        familiarity,
        period_directions=means,
        max_period_distances=np.maximum(limits, _LEAST_PERIOD_DISTANCE),
    )
