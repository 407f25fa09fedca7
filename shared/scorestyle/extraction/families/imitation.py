"""Imitation and sequence: motifs that return soon, in another voice or in their own.

A motif is five notes of a line, not all of one pitch. Two are alike if their moves have the same
direction and size, major and minor counting alike, and the first four notes the same rhythm of
longer, shorter and equal. A motif is set against the last one like it, within 64 attacks.
"""

import numpy as np

from scorestyle.extraction.arrays import run_starts, sorted_with_order
from scorestyle.extraction.feature import Family
from scorestyle.extraction.histogram import Histogram, digits
from scorestyle.extraction.intervals import INTERVAL_SIZE
from scorestyle.extraction.pitch_classes import CLASS_OF
from scorestyle.extraction.tally import count_of, mean_of, ratio
from scorestyle.extraction.texture import HUGE_NOTES, Texture
from scorestyle.extraction.views.moves import NO_MOVE, REST, WIDE, Moves

_REACH = 64
#: Enough for the attacks of an abridged score, and a gap wider than the reach.
_ATTACK_BITS = (HUGE_NOTES + _REACH).bit_length()
_SEMITONES = np.arange(NO_MOVE) - WIDE
#: By the code of a move: a digit of 6 bits with room for the rhythm. A rest makes a sum negative.
_DIGIT = np.append((np.sign(_SEMITONES) * INTERVAL_SIZE[abs(_SEMITONES)] + 9) * 3, -(1 << 30))
_ALL_REPEATS = _DIGIT[WIDE] * (1 + 64 + 64**2 + 64**3)
_NEW, _OTHER_VOICE, _OWN_VOICE, _DOUBLING = range(4)


class _Motifs:
    def __init__(self, texture: Texture) -> None:
        lines, moves = texture.lines, texture.view(Moves)
        digit = _DIGIT[moves.code[1:-1]]
        rhythm = np.sign(lines.duration[1:] - lines.duration[:-1]) + 1
        two_moves, two_values = digit[:-1] + (digit[1:] << 6), rhythm[:-1] + (rhythm[1:] << 6)
        shape = two_moves[:-2] + (two_moves[2:] << 12)
        first = ((shape >= 0) & (shape != _ALL_REPEATS)).nonzero()[0]
        shape += two_values[:-2] + (rhythm[2:-1] << 12)
        places, order = sorted_with_order(shape[first] << _ATTACK_BITS | moves.attack[first])
        first = first[order]
        self.distinct = count_of(run_starts(places >> _ATTACK_BITS))

        voice, midi = moves.voice[first], lines.midi[first]
        lag = places[1:] - places[:-1]
        kind = np.where(lag == 0, _DOUBLING, _OTHER_VOICE + (voice[1:] == voice[:-1]))
        kind *= lag <= _REACH
        self.lags = lag[kind == _OTHER_VOICE]
        self.codes = (moves.kind[first] == REST) * 48
        self.codes[1:] += kind * 12 + CLASS_OF[midi[1:] - midi[:-1]]


FAMILY = Family("imitation", _Motifs, abridged=True)

_ENTRY, _KIND, _UP = digits(2, 4, 12)
_IMITATES, _RETURNS = _KIND == _OTHER_VOICE, _KIND == _OWN_VOICE
_motifs = Histogram(FAMILY, len(_KIND), lambda motifs: motifs.codes)
_motifs.among("motifs")
for _name, _phrase, _words, _codes in (
    ("imitated", "imitation", "take up another voice's motif", _IMITATES),
    (
        "doubled",
        "doubled motifs",
        "start together with their like in another voice",
        _KIND == _DOUBLING,
    ),
    (
        "repeated",
        "repeated motifs",
        "repeat their own voice's, in any octave",
        _RETURNS & (_UP == 0),
    ),
    ("sequenced", "sequences", "repeat their own voice's on another degree", _RETURNS & (_UP != 0)),
):
    _motifs.share(f"imit_{_name}", _phrase, f"that {_words}", _codes)
_motifs.among("entries, the motifs that open a line or follow a rest,", _ENTRY)
_motifs.share("imit_entries", "imitative entries", "that take up another voice's motif", _IMITATES)
_motifs.among("imitations", _IMITATES)
for _name, _words, _intervals in (
    ("octave", "the unison or octave", (0,)),
    ("fifth", "the fourth or fifth", (5, 7)),
    ("third", "the third or sixth", (3, 4, 8, 9)),
    ("second", "the second or seventh", (1, 2, 10, 11)),
):
    _motifs.share(
        f"imit_at_{_name}", f"imitation at {_words}", f"at {_words}", np.isin(_UP, _intervals)
    )
FAMILY.define(
    "imit_lag",
    "attacks",
    "delay of imitation",
    "Mean number of attacks from the start of a motif to the start of its imitation.",
    lambda motifs: mean_of(motifs.lags),
)
FAMILY.define(
    "imit_variety",
    "share",
    "variety of motifs",
    "Distinct motifs in the whole score, divided by motifs.",
    lambda motifs: ratio(motifs.distinct, len(motifs.codes)),
)
