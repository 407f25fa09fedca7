"""Classify a score passage by passage."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction import extract_profile
from scorestyle.learning.classifier import Classifier
from scorestyle.score.tables import Score, Table

#: Less music than this says little about style.
MIN_PASSAGE_BARS = 8
MIN_PASSAGE_NOTES = 200
MAX_PASSAGES = 24


@dataclass(frozen=True)
class Passage:
    """A run of whole bars and the model's answer for it."""

    first_bar: int  # printed numbers, both included
    last_bar: int
    start: float  # in quarter notes
    end: float
    label: str
    probabilities: dict[str, float]  # largest first


def timeline(classifier: Classifier, score: Score) -> list[Passage]:
    """Return passages that cover the score in order; none if it has no notes.

    Each is heard with half of the passage on either side. Models learn from whole pieces, and a
    few bars alone, in one key and one texture, sound like a miniature whoever wrote them.
    """
    if not len(score.sounding_notes):
        return []
    edges = _passage_edges(score)
    spans = list(pairwise(edges))
    middles = [0, *((first + stop) // 2 for first, stop in spans), edges[-1]]
    heard = zip(middles[:-2], middles[2:], strict=True)
    profiles = [extract_profile(excerpt(score, first, stop)) for first, stop in heard]
    quarters = _bar_edges(score) / score.ticks_per_quarter
    passages = []
    for (first, stop), row in zip(spans, classifier.probabilities(profiles), strict=True):
        ranked = {classifier.classes[i]: float(row[i]) for i in np.argsort(-row, kind="stable")}
        passages.append(
            Passage(
                first_bar=int(score.bars["number"][first]),
                last_bar=int(score.bars["number"][stop - 1]),
                start=float(quarters[first]),
                end=float(quarters[stop]),
                label=next(iter(ranked)),
                probabilities=ranked,
            )
        )
    return passages


def excerpt(score: Score, first: int, stop: int) -> Score:
    """Return rows ``first`` to ``stop - 1`` of the bars as a score that starts at time 0."""
    start, end = (int(edge) for edge in _bar_edges(score)[[first, stop]])
    notes = _starting_in(score.notes, start, end)
    notes["bar"] = np.clip(notes["bar"] - first, 0, stop - first - 1)
    notes["duration_ticks"] = np.minimum(
        notes["duration_ticks"], end - start - notes["onset_ticks"]
    )
    low, high = np.searchsorted(score.written_onsets, [start, end])
    bars = score.bars[first:stop].copy()
    bars["onset_ticks"] -= start
    return replace(
        score,
        notes=notes,
        rests=_starting_in(score.rests, start, end),
        bars=bars,
        meters=_in_force(score.meters, np.zeros(len(score.meters), np.int16), start, end),
        keys=_in_force(score.keys, score.keys["staff"], start, end),
        written_onsets=score.written_onsets[low:high] - start,
        length_ticks=end - start,
    )


def _bar_edges(score: Score) -> NDArray[np.int64]:
    return np.append(score.bars["onset_ticks"], score.length_ticks)


def _passage_edges(score: Score) -> list[int]:
    """Return the rows of the bars that open passages, and then the number of bars."""
    bars = score.sounding_notes["bar"]
    bar_count = len(score.bars)
    notes_before = np.searchsorted(bars, np.arange(bar_count + 1))
    least_bars = max(MIN_PASSAGE_BARS, -(-bar_count // MAX_PASSAGES))
    edges = [0]
    while True:
        enough = int(np.searchsorted(notes_before, notes_before[edges[-1]] + MIN_PASSAGE_NOTES))
        stop = max(edges[-1] + least_bars, enough)
        # A remainder too short to judge stays with the last passage.
        if (
            stop + MIN_PASSAGE_BARS > bar_count
            or len(bars) - notes_before[stop] < MIN_PASSAGE_NOTES
        ):
            return [*edges, bar_count]
        edges.append(stop)


def _starting_in(table: Table, start: int, end: int) -> Table:
    """Return the rows with an onset in the span, timed from its start."""
    rows = table[(table["onset_ticks"] >= start) & (table["onset_ticks"] < end)]
    rows["onset_ticks"] -= start
    return rows


def _in_force(signatures: Table, staves: NDArray[np.int16], start: int, end: int) -> Table:
    """Return each staff's signature at the start of the span, and then the changes within it."""
    earlier = np.flatnonzero(signatures["onset_ticks"] <= start)[::-1]
    opening = signatures[earlier[np.unique(staves[earlier], return_index=True)[1]]]
    opening["onset_ticks"] = 0
    changes = _starting_in(signatures, start, end)
    return np.concatenate([opening, changes[changes["onset_ticks"] > 0]], dtype=signatures.dtype)
