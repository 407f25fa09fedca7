"""Random pieces in three invented styles that any recipe can tell apart."""

import random
from dataclasses import replace
from functools import cache

import numpy as np

from scorestyle.extraction import extract_profile
from scorestyle.extraction.registry import THESIS_FAMILIES
from scorestyle.learning.dataset import Dataset
from scorestyle.reading.assembly import assemble
from scorestyle.reading.draft import Draft

#: Melodic moves in scale steps, durations in 16ths, and semitones of each chord below the tune.
STYLES = {
    "chorale": ((-1, 1, 0, 2, -2), (4, 4, 8), (0, 4, 9, 24)),
    "invention": ((-1, -1, 1, 1, 2, -3), (1, 1, 2), (0,)),
    "prelude": ((-4, 4, 3, -5, 7, -6), (2, 3, 6), (0, 6)),
}
_MAJOR_SCALE = (0, 2, 4, 5, 7, 9, 11)


def invented_notes(style, seed, chords=120):
    """Return rows of onset, duration and pitch."""
    moves, durations, voicing = STYLES[style]
    chance = random.Random(f"{style} {seed}")
    notes, onset, degree = [], 0, 42
    for _ in range(chords):
        degree = min(max(degree + chance.choice(moves), 35), 49)
        top, duration = degree // 7 * 12 + _MAJOR_SCALE[degree % 7], chance.choice(durations)
        notes += [(onset, duration, top - below) for below in voicing]
        onset += duration
    return notes


def score_of(notes, transposition=0):
    """Return a score in 4/4 from rows of onset and duration in 16ths, pitch and maybe voice."""
    rows = [
        (onset, duration, pitch + transposition, 0, 0, sum(voice), 0)
        for onset, duration, pitch, *voice in notes
    ]
    end = max((onset + duration for onset, duration, *_ in notes), default=1)
    bars = [(onset, onset // 16 + 1) for onset in range(0, end, 16)]
    return assemble(Draft("kern", 4, notes=rows, bars=bars, meters=[(0, 4, 4)]))


@cache
def invented_profile(style, seed):
    wanted = (*THESIS_FAMILIES, "style", "tokens", "fingerprint")
    return extract_profile(score_of(invented_notes(style, seed)), wanted)


def style_profile(score):
    return extract_profile(score, ["style"])


def invented_dataset(per_style=12, styles=tuple(STYLES)):
    """Each work has two scores, and each composer two works."""
    pieces = [(style, seed) for style in styles for seed in range(per_style)]
    return Dataset(
        [invented_profile(*piece) for piece in pieces],
        labels=np.array([style for style, _ in pieces]),
        works=np.array([styles.index(style) * 1000 + seed // 2 for style, seed in pieces]),
        composers=np.array([f"{style} {seed // 4}" for style, seed in pieces]),
    )


def invented_years(per_style=12):
    """The styles date from about 1500, 1700 and 1900."""
    noise = np.random.default_rng(0).integers(-20, 21, 3 * per_style)
    years = np.repeat([1500.0, 1700.0, 1900.0], per_style) + noise
    return replace(invented_dataset(per_style), labels=years)
