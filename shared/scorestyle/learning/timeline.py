"""Classify a score passage by passage."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from scorestyle.extraction import extract_profile
from scorestyle.learning.classifier import Classifier
from scorestyle.score.excerpts import bar_edges, excerpt
from scorestyle.score.tables import Score

#: Less music than this says little about style.
MIN_PASSAGE_BARS = 8
MIN_PASSAGE_NOTES = 300
MAX_PASSAGES = 24


class Span(NamedTuple):
    """A run of whole bars, as a score of its own."""

    first_bar: int
    last_bar: int
    start: float
    end: float
    score: Score


@dataclass(frozen=True)
class Passage:
    """A run of whole bars and the model's answer for those bars alone."""

    first_bar: int
    """Its printed number."""
    last_bar: int
    """Its printed number; the bar is included."""
    start: float
    """In quarter notes from the start of the score."""
    end: float
    """In quarter notes from the start of the score."""
    label: str
    """The likeliest class; for a numeric target, `value` as text."""
    probabilities: dict[str, float]
    """By class, largest first; empty for a numeric target."""
    value: float | None = None
    """The estimate, for a numeric target."""
    interval: tuple[float, float] | None = None
    """The lowest and the highest likely value, for a numeric target."""


def timeline(classifier: Classifier, score: Score) -> list[Passage]:
    """Return passages that cover the score in order; none if it has no notes."""
    return timelines({"": classifier}, score)[""]


def timelines(classifiers: Mapping[str, Classifier], score: Score) -> dict[str, list[Passage]]:
    """Return the :func:`timeline` of each model, extracting each passage once for them all."""
    spans = cut_passages(score)
    wanted = {name for classifier in classifiers.values() for name in classifier.reads}
    profiles = [extract_profile(span.score, wanted) for span in spans]
    return {
        name: [
            Passage(*span[:4], answer.label, answer.probabilities, answer.value, answer.interval)
            for span, answer in zip(spans, classifier.answers(profiles), strict=True)
        ]
        for name, classifier in classifiers.items()
    }


def cut_passages(score: Score) -> list[Span]:
    """Cut a score into passages that are long enough to judge; none if it has no notes."""
    if not len(score.sounding_notes):
        return []
    quarters = (bar_edges(score) / score.ticks_per_quarter).tolist()
    numbers = score.bars["number"].tolist()
    return [
        Span(numbers[at], numbers[stop - 1], quarters[at], quarters[stop], excerpt(score, at, stop))
        for at, stop in pairwise(_passage_edges(score))
    ]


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
