"""Melody in detail: signed and spelled intervals, pairs of moves, arcs, phrases, outer voices.

A move joins two neighbouring notes of a line. A step is a move of 1 or 2 semitones, and a leap
is a larger one.
"""

import math

import numpy as np

from scorestyle.extraction.arrays import run_starts, sorted_with_order
from scorestyle.extraction.feature import Family
from scorestyle.extraction.histogram import Histogram, digits
from scorestyle.extraction.intervals import INTERVAL_NAMES, interval_words
from scorestyle.extraction.tally import count_of, mean_of, ratio
from scorestyle.extraction.texture import PITCHES, Texture
from scorestyle.extraction.views.moves import MOVE_CODES, NO_MOVE, REPEAT, WIDE, Moves
from scorestyle.extraction.views.sonorities import Sonorities

_MAX_FIFTHS = 13
_RETURN_NOTES = 16
#: By the kind of a move; 0 for a repeat or a rest.
_DIRECTION_OF_KIND = np.array([-1, -1, 0, 1, 1, 0])


class _Contour:
    def __init__(self, texture: Texture) -> None:
        self.texture, self.lines = texture, texture.lines
        self.moves, self.tally = texture.view(Moves), texture.move_tally


def _by_role(contour: _Contour) -> np.ndarray:
    sonorities, moves, midi = contour.texture.view(Sonorities), contour.moves, contour.lines.midi
    is_top, is_bass = midi == sonorities.top[moves.attack], midi == sonorities.bass[moves.attack]
    return (is_top * 2 + is_bass) * MOVE_CODES + moves.code[:-1]


def _spelled(contour: _Contour) -> np.ndarray:
    spelling = contour.texture.spelling[contour.lines.note]
    return np.minimum(abs(spelling[1:] - spelling[:-1])[contour.lines.joined], _MAX_FIFTHS)


def _sizes(contour: _Contour) -> list[float]:
    values: list[float] = []
    for sign in (1, -1):
        sizes = [(sign * move, n) for move, n in contour.tally.counts.items() if sign * move > 0]
        values.append(ratio(sum([size * n for size, n in sizes]), sum([n for _, n in sizes])))
        values.append(max(sizes)[0] if sizes else math.nan)
    return values


def _arcs(contour: _Contour) -> list[float]:
    kind = contour.moves.kind
    direction = _DIRECTION_OF_KIND[kind[(kind != REPEAT).nonzero()]]
    arcs = count_of(run_starts(direction) * direction)
    counts = contour.tally.counts
    moves = contour.tally.total - counts.get(0, 0)
    return [ratio(moves, arcs), ratio(sum([abs(move) * n for move, n in counts.items()]), arcs)]


def _phrases(contour: _Contour) -> list[float]:
    midi = contour.lines.midi
    first = (contour.moves.code[:-1] == NO_MOVE).nonzero()[0]
    ranges = np.maximum.reduceat(midi, first) - np.minimum.reduceat(midi, first)
    return [ratio(len(midi), len(first)), mean_of(ranges)]


def _pitch_return(contour: _Contour) -> float:
    pitch, note = sorted_with_order(contour.moves.voice * PITCHES + contour.lines.midi)
    distance = note[1:] - note[:-1]
    returns = (pitch[1:] == pitch[:-1]) & (distance <= _RETURN_NOTES)
    return ratio(int(distance.dot(returns)), count_of(returns))


FAMILY = Family("contour", _Contour, abridged=True)

_TOP, _BASS, _CODE = digits(2, 2, MOVE_CODES)
_MOVE, _IS_MOVE = _CODE - WIDE, _CODE != NO_MOVE
_SIZE = abs(_MOVE)
_moves = Histogram(FAMILY, len(_CODE), _by_role)
_moves.among("moves", _IS_MOVE)
for _way, _verb, _sign in (("up", "rising", 1), ("down", "falling", -1)):
    for _semitones, _name in INTERVAL_NAMES.items():
        _words = f"{_verb} {interval_words(_semitones)}s"
        _condition = f"that are {_words} ({_sign * _semitones:+} semitones)"
        _moves.share(f"line_{_name}_{_way}", _words, _condition, _sign * _semitones == _MOVE)
_KINDS = {
    "repeats": ("repeat the pitch", _SIZE == 0),
    "steps": ("are steps", (_SIZE == 1) | (_SIZE == 2)),
    "thirds": ("span 3 or 4 semitones", (_SIZE == 3) | (_SIZE == 4)),
    "fifths": ("are perfect fourths or fifths", (_SIZE == 5) | (_SIZE == 7)),
    "wide_leaps": ("span 8 semitones or more", _SIZE > 7),
}
_moves.share("line_steps", "stepwise motion", "that are steps", _KINDS["steps"][1])
_moves.share("line_leaps", "motion by leap", "that are leaps", _SIZE > 2)
_moves.among("leaps", _IS_MOVE & (_SIZE > 2))
_moves.share("line_leaps_up", "leaps that rise", "that rise", _MOVE > 0)
_moves.among("steps", _KINDS["steps"][1])
_moves.share("line_steps_up", "steps that rise", "that rise", _MOVE > 0)
for _role, _extreme, _codes in (("top", "highest", _TOP), ("bass", "lowest", _BASS)):
    _moves.among(f"moves to the {_extreme} sounding pitch", _IS_MOVE & (_codes == 1))
    for _name, (_words, _kind) in _KINDS.items():
        _moves.share(
            f"line_{_role}_{_name}", f"{_role} moves that {_words}", f"that {_words}", _kind
        )

_FIRST, _SECOND = digits(MOVE_CODES, MOVE_CODES) - WIDE
_IS_PAIR = (_FIRST <= WIDE) & (_SECOND <= WIDE)
_pairs = Histogram(FAMILY, len(_FIRST), lambda c: c.moves.pair)
_pairs.among("pairs of successive moves", _IS_PAIR)
_pairs.share(
    "line_chromatic_runs",
    "two semitones in a row",
    "that are two semitones in one direction",
    _FIRST * _SECOND == 1,
)
_pairs.share(
    "line_triad_outlines",
    "outlined triads",
    "that outline a major or minor triad in close position, in one direction",
    np.isin(_FIRST * _SECOND, (12, 15, 20)) & (np.minimum(abs(_FIRST), abs(_SECOND)) > 2),
)
_pairs.share(
    "line_oscillations",
    "leaps there and back",
    "that leap, by an octave at most, and return to the same pitch",
    (_FIRST == -_SECOND) & (abs(_FIRST) > 2) & (abs(_FIRST) < WIDE),
)

_spelling = Histogram(FAMILY, _MAX_FIFTHS + 1, _spelled)
_spelling.among("moves")
for _name, _fifths, _words in (
    ("chromatic_semitones", 7, "augmented unisons or diminished octaves"),
    ("diminished_fourths", 8, "diminished fourths or augmented fifths"),
    ("augmented_seconds", 9, "augmented seconds or diminished sevenths"),
    ("diminished_thirds", 10, "diminished thirds or augmented sixths"),
    ("enharmonic", 12, "enharmonic changes"),
):
    _codes = np.arange(_MAX_FIFTHS + 1) == _fifths
    _spelling.share(f"line_{_name}", f"melodic {_words}", f"spelled as {_words}", _codes)

FAMILY.define_several(
    [
        (f"line_{way}_{name}", "semitones", f"{words} {verb} move", f"The {words} {verb} move.")
        for way, verb in (("rise", "rising"), ("fall", "falling"))
        for name, words in (("mean", "mean"), ("max", "largest"))
    ],
    _sizes,
)
FAMILY.define_several(
    [
        (
            "line_mean",
            "semitones",
            "net melodic direction",
            "Mean of the moves; falling is negative.",
        ),
        ("line_std", "semitones", "spread of signed moves", "Standard deviation of signed moves."),
        ("line_entropy", "bits", "variety of melodic moves", "Entropy of the signed moves."),
        ("line_skewness", "number", "skewness of melodic moves", "Skewness of the signed moves."),
        (
            "line_kurtosis",
            "number",
            "kurtosis of melodic moves",
            "Excess kurtosis of signed moves.",
        ),
    ],
    lambda c: [c.tally.mean, c.tally.std, c.tally.entropy, *c.tally.shape()],
)
FAMILY.define_several(
    [
        (
            "line_arc_moves",
            "moves",
            "length of melodic arcs",
            "Mean number of moves in an arc: a run in one direction, ignoring repeated notes.",
        ),
        ("line_arc_size", "semitones", "size of melodic arcs", "Mean distance that an arc covers."),
    ],
    _arcs,
)
FAMILY.define_several(
    [
        (
            "line_phrase_notes",
            "notes",
            "notes between rests",
            "Mean number of notes between rests.",
        ),
        ("line_phrase_range", "semitones", "compass between rests", "Mean range between rests."),
    ],
    _phrases,
)
FAMILY.define(
    "line_pitch_return",
    "notes",
    "time until a pitch returns",
    f"Mean number of notes until a voice has the same pitch again, if within {_RETURN_NOTES}.",
    _pitch_return,
)
