"""Text setting. A sung staff is one with lyrics, and its first verse is measured.

A sung note is the notes that start together on such a staff, from its first syllable on.
Without lyrics, the counts are 0 and the rest is NaN.
"""

import math
import re

import numpy as np

from scorestyle.extraction.arrays import run_starts, runs
from scorestyle.extraction.feature import Family
from scorestyle.extraction.tally import mean_of, ratio, share_of
from scorestyle.extraction.texture import Texture
from scorestyle.extraction.views.marked import end_to_end, marks_of

_PUNCTUATION = re.compile("[" + re.escape(".,;:!?…\"'“”„‘’«»()[]<>-–—_") + "]")


class _Lyrics:
    def __init__(self, texture: Texture) -> None:
        self.texture = texture
        self.syllables = lyrics = marks_of(texture).lyrics
        self.verses = len(set(lyrics["verse"].tolist()))
        if self.verses > 1:
            staff, verse = lyrics["staff"].astype(np.int64), lyrics["verse"].astype(np.int64)
            first_verse = np.full(staff.max() + 1, verse.max())
            np.minimum.at(first_verse, staff, verse)
            lyrics = lyrics.compress(verse == first_verse[staff])
        if self.verses:
            self.syllables = lyrics.take(lyrics["staff"].argsort(kind="stable"))
        self.staves = len(set(self.syllables["staff"].tolist()))


def _words(lyrics: _Lyrics) -> list[float]:
    syllables = lyrics.syllables
    pieces = zip(syllables["text"].tolist(), syllables["ends_word"].tolist(), strict=True)
    text = "".join([text + " " if ends else text for text, ends in pieces])
    words = _PUNCTUATION.sub("", text.lower()).split()
    return [len(words), ratio(len(syllables), len(words)), ratio(len(set(words)), len(words))]


def _setting(lyrics: _Lyrics) -> list[float]:
    texture, syllables = lyrics.texture, lyrics.syllables
    if not (len(syllables) and len(texture)):
        return [math.nan] * 8
    starts = end_to_end(texture, syllables["staff"], syllables["onset_ticks"])
    places = texture.staff << 32 | texture.spans.start
    syllable = starts.searchsorted(places, "right") - 1
    sung = ((syllable >= 0) & ((starts >> 32)[syllable] == texture.staff)).nonzero()[0]
    if not len(sung):
        return [math.nan] * 8
    sung = sung[places[sung].argsort(kind="stable")]
    notes = runs(syllable[sung[run_starts(places[sung])]])[1]
    together = runs(np.sort(starts & 0xFFFFFFFF))[1]
    midi = texture.midi[sung]
    return [
        mean_of(notes),
        share_of(notes > 1),
        notes.max(),
        together[together > 1].sum() / len(starts) if lyrics.staves > 1 else math.nan,
        len(sung) / len(texture),
        np.count_nonzero(np.bincount(texture.bar[sung])) / len(texture.score.bars),
        mean_of(midi),
        midi.max() - midi.min(),
    ]


FAMILY = Family("lyrics", _Lyrics, needs_marks=True)

FAMILY.define_several(
    [
        ("lyr_staves", "count", "number of sung staves", "Number of staves with lyrics."),
        ("lyr_verses", "count", "number of verses", "Number of lines of text under the notes."),
        ("lyr_syllables", "count", "number of syllables", "Number of syllables, over all staves."),
    ],
    lambda lyrics: [lyrics.staves, lyrics.verses, len(lyrics.syllables)],
)
FAMILY.define_several(
    [
        ("lyr_words", "count", "number of words", "Number of words, over all staves."),
        ("lyr_word_length", "syllables", "length of words", "Syllables divided by words."),
        (
            "lyr_distinct_words",
            "share",
            "variety of words",
            "Distinct words divided by words, whatever their case and punctuation.",
        ),
    ],
    _words,
)
FAMILY.define_several(
    [
        ("lyr_notes_per_syllable", "notes", "notes per syllable", "Mean sung notes to a syllable."),
        ("lyr_melismas", "share", "melismas", "Share of syllables with more than one note."),
        ("lyr_longest_melisma", "count", "longest melisma", "The most notes to one syllable."),
        (
            "lyr_together",
            "share",
            "syllables declaimed together",
            "With several sung staves, the share of syllables that start with another.",
        ),
        ("lyr_sung_notes", "share", "sung notes", "Share of all notes that are sung."),
        (
            "lyr_sung_bars",
            "share",
            "bars with singing",
            "Share of bars in which a sung note starts.",
        ),
        ("lyr_pitch_mean", "MIDI pitch", "average sung pitch", "Mean pitch of the sung notes."),
        ("lyr_range", "semitones", "sung compass", "Highest less lowest sung pitch."),
    ],
    _setting,
)
