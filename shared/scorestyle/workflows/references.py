"""The library's scores of secure authorship, from which a verification draws its evidence."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from scorestyle.errors import LearningError, UsageError
from scorestyle.labels.attribution import read_credit
from scorestyle.labels.dates import year_of
from scorestyle.labels.names import fold
from scorestyle.labels.spellings import label_key
from scorestyle.learning.verification.impostors import ScoreFacts
from scorestyle.store.labelled import LabelledScore, labelled_scores
from scorestyle.store.selection import Selection

#: A score whose label ``attribution`` is none of these is neither a reference nor an impostor.
_SECURE = ("", "secure", "certain", "authentic")
_ADULT_AGE = 20


def secure_scores(connection: Connection, selection: Selection) -> list[LabelledScore]:
    """Return the selected scores whose composer is named and not in doubt."""
    others = ["attribution", "instrumentation", "year"]
    try:
        scores = labelled_scores(connection, "composer", selection, others=others)
    except LearningError:
        return []
    doubted = {name for name in {score.label for score in scores} if read_credit(name).objection}
    return [
        score
        for score in scores
        if score.label not in doubted and fold(score.others["attribution"]) in _SECURE
    ]


def facts_of(scores: Sequence[LabelledScore]) -> ScoreFacts:
    """Describe the scores. One with no ``year`` is dated by its composer's life, if known."""
    years = [year_of(score.others["year"]) or _mid_career(score.label) for score in scores]
    return ScoreFacts(
        composers=np.array([score.label for score in scores], str),
        years=np.array(years, np.float64),
        scorings=np.array([score.others["instrumentation"] for score in scores], str),
    )


def composer_meant(typed: str, names: NDArray[np.str_]) -> str:
    """Return the stored name that a user means, or the typed one if there is none.

    >>> composer_meant("josquin", np.array(["Josquin des Prez", "Pierre de la Rue"]))
    'Josquin des Prez'
    """
    if not typed.strip():
        raise UsageError("name the composer whose authorship is in question")
    stored = sorted(set(names.tolist()))
    key, words = label_key("composer", typed), set(fold(typed).split())
    meant = [name for name in stored if label_key("composer", name) == key] or [
        name for name in stored if words <= set(fold(name).split())
    ]
    if len(meant) > 1:
        raise UsageError(f"{typed!r} may be {' or '.join(meant)}; give the whole name")
    return meant[0] if meant else typed.strip()


@cache
def _mid_career(name: str) -> float:
    composer = read_credit(name).match.composer
    if composer is None:
        return np.nan
    grown_up = composer.born + _ADULT_AGE
    return (grown_up + (composer.died or grown_up + 2 * _ADULT_AGE)) / 2
