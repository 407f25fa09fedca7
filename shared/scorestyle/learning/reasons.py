"""Putting a trait's part in a decision into words."""

import math
from dataclasses import replace

import numpy as np

from scorestyle.extraction.feature import Feature
from scorestyle.extraction.value_names import upper_first, value_name
from scorestyle.learning.classifier import Place, Reason
from scorestyle.score.tables import Score

MAX_REASONS = 5
MAX_PLACES = 40
_ACCIDENTALS = {-2: "𝄫", -1: "♭", 0: "", 1: "♯", 2: "𝄪"}


def word_reason(
    feature: Feature,
    value: float,
    usual: float,
    effect: float,
    label: str,
    *,
    rival: tuple[str, float] | None = None,
) -> Reason:
    """Set a score's value beside the one that is usual for ``label``; NaN is undefined.

    ``rival`` is another class and its usual value.
    """
    text = (
        f"{upper_first(feature.phrase)}: {_shown(value, feature)} here; "
        f"{_shown(usual, feature)} is usual for {label}"
    )
    if rival:
        text += f", {_shown(rival[1], feature)} for {rival[0]}"
    return Reason(
        feature=feature.name,
        trait=feature.phrase,
        value=None if math.isnan(value) else float(value),
        usual=None if math.isnan(usual) else float(usual),
        effect=float(effect),
        text=f"{text}.",
    )


def with_places(reason: Reason, notes: np.ndarray, score: Score) -> Reason:
    """Add a reason's places, and name its first in the score's own spelling.

    ``notes`` has rows of ``Score.notes`` for each place; the first gives the bar and the staff.
    """
    firsts = score.notes[notes[:, 0]]
    order = firsts["onset_ticks"].argsort(kind="stable")
    bars, staves = score.bars["number"][firsts["bar"]], firsts["staff"] + 1
    fields = (field[order].tolist() for field in (bars, staves, notes))
    places = [
        Place(bar, staff, sorted(set(rows))) for bar, staff, rows in zip(*fields, strict=True)
    ]
    first = score.notes[places[0].notes]
    chords: dict[int, list[str]] = {}
    for onset, midi, spelling in first[["onset_ticks", "midi", "spelling"]].tolist():
        chords.setdefault(onset, []).append(_note_name(midi, spelling))
    names = ", ".join(map("+".join, chords.values()))
    text = f"{reason.text} It occurs {reason.count:,} times, first in bar {places[0].bar}: {names}."
    return replace(reason, text=text, places=places)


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
    # Two decimals of a percentage are all that a rare pattern's share can bear.
    return value_name(round(float(value), 4) if feature.kind == "share" else value, feature)
