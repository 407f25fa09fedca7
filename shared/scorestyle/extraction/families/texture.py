"""Texture: how many notes sound, how far apart, and how the voices share the work."""

import math

import numpy as np

from scorestyle.extraction.arrays import runs
from scorestyle.extraction.feature import Family
from scorestyle.extraction.histogram import Histogram, digits
from scorestyle.extraction.tally import count_of, mean_of, ratio, share_of, spread_of, variation_of
from scorestyle.extraction.texture import PITCHES, Texture
from scorestyle.extraction.views.moves import Moves
from scorestyle.extraction.views.sonorities import Sonorities

_MOST_STRUCK = 4
#: A pedal point lasts for this many attacks or more.
_PEDAL_ATTACKS = 8


class _Voices:
    def __init__(self, texture: Texture) -> None:
        self.texture, self.slices, self.lines = texture, texture.slices, texture.lines
        self.sonorities, self.moves = texture.view(Sonorities), texture.view(Moves)


def _attack_codes(voices: _Voices) -> np.ndarray:
    attacks, sonorities = voices.texture.attacks, voices.sonorities
    return (
        np.minimum(attacks.size, _MOST_STRUCK) * 8
        + (attacks.bass == sonorities.bass) * 4
        + (attacks.top == sonorities.top) * 2
        + (attacks.size >= sonorities.size)
    )


def _pedal_points(voices: _Voices) -> float:
    lengths = runs(voices.sonorities.bass)[1]
    return ratio(int(lengths[lengths >= _PEDAL_ATTACKS].sum()), voices.sonorities.count)


def _sounding_voices(voices: _Voices) -> list[float]:
    note, (_, start, stop) = voices.lines.note, voices.texture.spans
    time, count = voices.slices.duration, len(voices.moves.voice_first)
    size = len(time) + 1
    sounding = (np.bincount(start[note], None, size) - np.bincount(stop[note], None, size)).cumsum()
    sounding = np.minimum(sounding[:-1], count)
    total = int(time.sum())
    return [ratio(int(time.dot(sounding)), total), ratio(int(time.dot(sounding == count)), total)]


def _unisons(voices: _Voices) -> float:
    onset, midi = voices.texture.onset, voices.texture.midi
    return ratio(count_of((onset[1:] == onset[:-1]) & (midi[1:] == midi[:-1])), len(midi))


def _spacing(voices: _Voices) -> list[float]:
    attacks, midi = voices.texture.attacks, voices.texture.midi
    full = (attacks.size >= 3).nonzero()[0]
    first, last = attacks.first[full], attacks.last[full]
    return [mean_of(midi[first + 1] - midi[first]), mean_of(midi[last] - midi[last - 1])]


def _by_voice(voices: _Voices) -> list[float]:
    lines, moves, first = voices.lines, voices.moves, voices.moves.voice_first
    if not len(first):
        return [0] + [math.nan] * 12
    notes = moves.voice_size
    time = np.add.reduceat(lines.duration, first)
    pitch = np.add.reduceat(lines.midi, first) / notes
    ranges = np.maximum.reduceat(lines.midi, first) - np.minimum.reduceat(lines.midi, first)
    distance = np.bincount(moves.voice[1:], abs(lines.motion) * lines.joined, len(first)) / notes
    mean_length = mean_of(lines.duration)
    highest, lowest = pitch.argmax(), pitch.argmin()
    return [
        len(first),
        mean_of(np.minimum(time / voices.texture.score.length_ticks, 1)),
        ratio(float(pitch[highest] - pitch[lowest]), len(first) - 1),
        *map(variation_of, (notes, time, ranges, distance)),
        notes[highest] / len(lines.midi),
        ranges[highest],
        time[highest] / notes[highest] / mean_length,
        notes[lowest] / len(lines.midi),
        ranges[lowest],
        time[lowest] / notes[lowest] / mean_length,
    ]


FAMILY = Family("texture", _Voices, abridged=True)

_COUNT = np.arange(PITCHES + 1)
_sizes = Histogram(FAMILY, len(_COUNT), lambda v: v.slices.size, lambda v: v.slices.duration)
_sizes.among("sounding time", _COUNT > 0)
for _size in range(1, 8):
    _words = {1: "1 pitch", 7: "7 pitches or more"}.get(_size, f"{_size} pitches")
    _codes = _COUNT.clip(0, 7) == _size
    _sizes.share(f"tex_pitches_{_size}", f"time with {_words}", f"with {_words}", _codes)
_sizes.mean(
    "tex_pitches_mean",
    "pitches",
    "thickness of the texture",
    "Mean number of pitches over the sounding time.",
    _COUNT,
)
FAMILY.define(
    "tex_pitches_std",
    "pitches",
    "variation in the thickness of the texture",
    "Standard deviation of the number of pitches that sound at each attack.",
    lambda voices: spread_of(voices.sonorities.size),
)
FAMILY.define(
    "tex_pitches_max",
    "count",
    "fullest sonority",
    "The most pitches that sound at once.",
    lambda voices: voices.sonorities.size.max(initial=0),
)
FAMILY.define(
    "tex_thickness_changes",
    "share",
    "changes of thickness",
    "Share of attacks at which another number of pitches sounds than at the attack before.",
    lambda voices: share_of(voices.sonorities.size[1:] != voices.sonorities.size[:-1]),
)

_spans = Histogram(
    FAMILY, len(_COUNT), lambda v: v.slices.top - v.slices.bass, lambda v: v.slices.duration
)
_spans.among("the time with two pitches or more", _COUNT > 0)
_spans.mean(
    "tex_span_mean",
    "semitones",
    "distance between the outer voices",
    "Mean distance from the lowest pitch to the highest, over the time with two or more.",
    _COUNT,
)
_spans.share("tex_close", "close spacing", "that spans an octave at most", _COUNT <= 12)
_spans.share("tex_wide", "wide spacing", "that spans over three octaves", _COUNT > 36)
FAMILY.define_several(
    [
        (
            f"tex_{name}_gap",
            "semitones",
            f"gap between the two {extreme} notes",
            f"Mean distance between the two {extreme} notes, where three or more start together.",
        )
        for name, extreme in (("bass", "lowest"), ("top", "highest"))
    ],
    _spacing,
)

_STRUCK, _BASS, _TOP, _ALL = digits(_MOST_STRUCK + 1, 2, 2, 2)
_attacks = Histogram(FAMILY, len(_STRUCK), _attack_codes)
_attacks.among("attacks")
for _size in range(1, _MOST_STRUCK + 1):
    _words = {1: "1 note", _MOST_STRUCK: f"{_size} notes or more"}.get(_size, f"{_size} notes")
    _attacks.share(f"tex_struck_{_size}", f"attacks of {_words}", f"of {_words}", _size == _STRUCK)
_attacks.share(
    "tex_homorhythm",
    "homorhythm",
    "of two notes or more, and of as many notes as there are pitches sounding",
    _ALL & (_STRUCK > 1),
)
for _name, _words, _codes in (
    ("top_only", "the highest pitch over a held bass", _TOP > _BASS),
    ("bass_only", "the lowest pitch under a held top note", _BASS > _TOP),
    ("inner_only", "inner notes between held outer ones", _TOP + _BASS == 0),
):
    _attacks.share(f"tex_{_name}", f"attacks that strike {_words}", f"that strike {_words}", _codes)

FAMILY.define(
    "tex_pedal_points",
    "share",
    "pedal points",
    f"Share of attacks within runs of {_PEDAL_ATTACKS} or more over the same lowest pitch.",
    _pedal_points,
)
FAMILY.define(
    "tex_notes_in_chords",
    "share",
    "chord notes within one voice",
    "Share of notes that lie under a higher note of the same voice and onset.",
    lambda voices: 1 - ratio(len(voices.lines.note), len(voices.texture)),
)
FAMILY.define(
    "tex_notes",
    "count",
    "number of notes",
    "Number of notes.",
    lambda voices: count_of(~voices.texture.whole.notes["grace"]),
)
FAMILY.define(
    "tex_unisons",
    "share",
    "unisons",
    "Share of notes that double another of the same pitch and onset.",
    _unisons,
)
FAMILY.define_several(
    [
        (
            "tex_voices_mean",
            "voices",
            "voices sounding at once",
            "Mean number of voices that sound, from the first note to the end of the last.",
        ),
        ("tex_all_voices", "share", "full texture", "Share of that time in which no voice rests."),
    ],
    _sounding_voices,
)
FAMILY.define_several(
    [
        ("tex_voices", "count", "number of voices", "Number of voices, over all staves."),
        (
            "tex_voice_presence",
            "share",
            "presence of the voices",
            "Mean over voices of their line's total duration, divided by the score's length.",
        ),
        (
            "tex_voice_separation",
            "semitones",
            "separation of the voices",
            "Mean distance between the mean pitches of neighbouring voices.",
        ),
        *(
            (
                f"tex_unequal_{name}",
                "ratio",
                f"inequality of the voices in {words}",
                f"Coefficient of variation, between the voices' lines, of {words}.",
            )
            for name, words in (
                ("notes", "the number of notes"),
                ("time", "total duration"),
                ("ranges", "range"),
                ("motion", "semitones moved per note"),
            )
        ),
        *(
            (
                f"tex_{extreme}_{name}",
                unit,
                f"{name.replace('length', 'note lengths')} of the {extreme} voice",
                f"{words} the voice with the {extreme} mean pitch.",
            )
            for extreme in ("highest", "lowest")
            for name, unit, words in (
                ("notes", "share", "Share of the lines' notes that are in"),
                ("range", "semitones", "Range of the line of"),
                ("length", "ratio", "Mean duration, over that of all lines' notes, in"),
            )
        ),
    ],
    _by_voice,
)
