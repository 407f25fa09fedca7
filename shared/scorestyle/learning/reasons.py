"""Putting a trait's part in a decision into words, and pointing to it in the score."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from scorestyle.extraction.feature import Feature
from scorestyle.extraction.value_names import number, upper_first, value_name
from scorestyle.learning.classifier import Place, Reason
from scorestyle.score.tables import Score

MAX_REASONS = 5
MAX_PLACES = 40
_ACCIDENTALS = {-2: "𝄫", -1: "♭", 0: "", 1: "♯", 2: "𝄪"}


class Evidence(NamedTuple):
    """How often a score has a trait and, if its notes are at hand, where."""

    total: int = 0
    places: Sequence[Place] = ()
    #: The notes of the first place, such as ``C4+E4, D4``.
    first_notes: str = ""


_NO_EVIDENCE = Evidence()


def word_reason(
    feature: Feature,
    value: float,
    usual: float,
    effect: float,
    label: str,
    *,
    rival: tuple[str, float] | None = None,
    evidence: Evidence = _NO_EVIDENCE,
) -> Reason:
    """Set a score's value beside the one that is usual for a class.

    Parameters
    ----------
    value, usual
        The feature in this score and in the class ``label``; NaN where undefined.
    effect
        How far the feature moved the decision.
    rival
        Another class, and its usual value.

    Examples
    --------
    >>> trills = Feature("trills", "ornaments", "Share of trills.", "trills", "share")
    >>> word_reason(trills, 0.04, 0.05, 1, "Baroque", rival=("Modern", 0.001)).text
    'Trills: 4% here; 5% is usual for Baroque, 0.1% for Modern.'
    """
    text = (
        f"{upper_first(feature.phrase)}: {_shown(value, feature)} here; "
        f"{_shown(usual, feature)} is usual for {label}"
    )
    if rival:
        text += f", {_shown(rival[1], feature)} for {rival[0]}"
    total, places, first_notes = evidence
    if places:
        text += f". It occurs {total:,} times, first in bar {places[0].bar}: {first_notes}"
    return Reason(
        feature=feature.name,
        trait=feature.phrase,
        value=None if math.isnan(value) else float(value),
        usual=None if math.isnan(usual) else float(usual),
        effect=float(effect),
        text=f"{text}.",
        count=total,
        places=list(places),
    )


def cite_places(score: Score, total: int, notes: np.ndarray) -> Evidence:
    """Put occurrences in order of time, and name the first in the score's own spelling.

    Parameters
    ----------
    total
        How many there are in all.
    notes
        Rows of ``Score.notes`` for one or more of them. The first gives the bar and the staff.
    """
    firsts = score.notes.take(notes[:, 0])
    bars, staves = score.bars["number"][firsts["bar"]].tolist(), firsts["staff"].tolist()
    rows = notes.tolist()
    places = [
        Place(bars[at], staves[at] + 1, sorted(set(rows[at])))
        for at in firsts["onset_ticks"].argsort(kind="stable").tolist()
    ]
    return Evidence(total, places, _chord_names(score.notes.take(places[0].notes)))


def _chord_names(notes: np.ndarray) -> str:
    chords: dict[int, list[str]] = {}
    names = map(_note_name, notes["midi"].tolist(), notes["spelling"].tolist())
    for onset, name in zip(notes["onset_ticks"].tolist(), names, strict=True):
        chords.setdefault(onset, []).append(name)
    return ", ".join(map("+".join, chords.values()))


@cache
def _note_name(midi: int, spelling: int) -> str:
    """Name a pitch that has this place on the line of fifths.

    >>> _note_name(63, 9), _note_name(59, -7)
    ('D♯4', 'C♭4')
    """
    sharps, letter = divmod(spelling + 1, 7)
    accidental = _ACCIDENTALS.get(sharps, "♯" * sharps + "♭" * -sharps)
    return f"{'FCGDAEB'[letter]}{accidental}{(midi - sharps) // 12 - 1}"


def _shown(value: float, feature: Feature) -> str:
    if math.isnan(value):
        return "none"
    if feature.kind != "share":
        return value_name(value, feature)
    # Two decimals of a percentage are all that a rare pattern's share can bear.
    return _percent(round(float(value), 4))


@lru_cache(maxsize=10_001)
def _percent(share: float) -> str:
    return f"{number(100 * share)}%"
