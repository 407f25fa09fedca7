"""Why the default model chose the winning class over the runner-up.

The model is linear, so a reason's effect is exact: the log-odds of winner to runner-up that
would be lost if that one measure, or block of patterns, were as usual for the runner-up.
"""

import heapq
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from scorestyle.extraction.feature import Feature
from scorestyle.extraction.patterns import BLOCKS, block_of, pattern_words
from scorestyle.learning.classifier import Reason
from scorestyle.learning.linear.columns import MEASURES, Columns, Floats, Row
from scorestyle.learning.linear.habits import Habits
from scorestyle.learning.reasons import MAX_REASONS, word_reason


class Contest(NamedTuple):
    """The winner against the runner-up, for one score."""

    classes: list[int]
    labels: tuple[str, str]
    #: What a unit of each of the score's columns adds to the winner's lead.
    slopes: Floats
    #: What each block adds to that lead in the runner-up's average score.
    rival_blocks: Floats


def explain(row: Row, contest: Contest, columns: Columns, habits: Habits) -> list[Reason]:
    """Return the measures and the blocks that did most for the winner, strongest first."""
    kinds = (find(row, contest, columns, habits) for find in (_measure_reasons, _block_reasons))
    return list(islice(heapq.merge(*kinds, key=lambda reason: -reason.effect), MAX_REASONS))


def _measure_reasons(
    row: Row, contest: Contest, columns: Columns, habits: Habits
) -> Iterator[Reason]:
    count = len(MEASURES)
    values, (usual, rival) = row.shown[:count], habits.measures[contest.classes]
    effects = contest.slopes[:count] * (row.values[:count] - columns.scaled(rival))
    # A weight may only offset a related measure's; the figures must bear the reason out.
    borne_out = abs(values - usual) < abs(values - rival)
    for at in _strongest(effects * borne_out):
        yield _worded(MEASURES[at], values[at], usual[at], rival[at], effects[at], contest)


def _block_reasons(
    row: Row, contest: Contest, columns: Columns, habits: Habits
) -> Iterator[Reason]:
    """Yield each block with the pattern that speaks most for the winner."""
    count = len(MEASURES)
    patterns, shares = row.columns[count:] - count, row.shown[count:]
    keys, gains = columns.keys[patterns], (contest.slopes * row.values)[count:]
    blocks = block_of(keys)
    effects = np.bincount(blocks, gains, len(BLOCKS)) - contest.rival_blocks
    usual, rival = (habits.shares[at].take(patterns).astype(np.float64) for at in contest.classes)
    # A good example gains much, and is commoner here and in the winner than in the runner-up.
    telling = gains * np.maximum(np.minimum(usual, shares) - rival, 0) / np.sqrt(shares)
    for at in _strongest(effects):
        best = np.argmax(telling * (blocks == at))
        if blocks[best] == at and telling[best] > 0:
            block, example = BLOCKS[at], pattern_words(int(keys[best]))
            phrase = f"{block.phrase}, such as “{example}”"
            feature = Feature(block.name, "patterns", phrase, phrase, "share")
            yield _worded(feature, shares[best], usual[best], rival[best], effects[at], contest)


def _strongest(effects: Floats) -> list[int]:
    """Return the positions of the positive effects, largest first."""
    return np.argsort(-effects, kind="stable")[: np.count_nonzero(effects > 0)].tolist()


def _worded(
    feature: Feature, value: float, usual: float, rival: float, effect: float, contest: Contest
) -> Reason:
    label, rival_label = contest.labels
    return word_reason(feature, value, usual, effect, label, rival=(rival_label, rival))
