"""Tiny scores for the worked examples."""

import math
from dataclasses import replace

import numpy as np

from scorestyle.score import marks
from tests.support.invented_kern import kern_score

NAN = math.nan
_LETTERS = ("c", "c#", "d", "e-", "e", "f", "f#", "g", "a-", "a", "b-", "b")
_TABLES = {
    "dynamics": marks.DYNAMIC_DTYPE,
    "hairpins": marks.HAIRPIN_DTYPE,
    "tempo_words": marks.TEMPO_WORD_DTYPE,
    "metronomes": marks.METRONOME_DTYPE,
    "articulations": marks.ARTICULATION_DTYPE,
    "slurs": marks.SLUR_DTYPE,
    "fermatas": marks.FERMATA_DTYPE,
    "lyrics": marks.LYRIC_DTYPE,
}


def pitch(midi):
    """Spell a MIDI pitch in kern."""
    letter, *accidental = _LETTERS[midi % 12]
    octave = midi // 12 - 1
    return (letter * (octave - 3) or letter.upper() * (4 - octave)) + "".join(accidental)


def tokens(notes):
    """Read "c 2d e+g . =" or a list of MIDI pitches and chords. Notes are quarters by default."""
    if not isinstance(notes, str):
        notes = " ".join("+".join(map(pitch, np.atleast_1d(chord).tolist())) for chord in notes)
    return [
        " ".join(note if note[0] in "0123456789.=*[" else f"4{note}" for note in token.split("+"))
        for token in notes.split()
    ]


def voices(*lines, meter="4/4"):
    """Return a score of one part per line, top first."""
    rows = ["|".join(row[::-1]) for row in zip(*map(tokens, lines), strict=True)]
    return kern_score(",".join(["|".join([f"*M{meter}" if meter else "*"] * len(lines)), *rows]))


def marked(score, instruments=(), **tables):
    """Give a score marks, as rows of their tables with times in quarter notes."""
    arrays = {name: np.array(tables.get(name, []), dtype) for name, dtype in _TABLES.items()}
    for array in arrays.values():
        for field in {"onset_ticks", "duration_ticks"} & set(array.dtype.names):
            array[field] *= score.ticks_per_quarter
    return replace(score, marks=marks.Marks(**arrays, instruments=instruments))


def entropy(*counts):
    return -sum(count / sum(counts) * math.log2(count / sum(counts)) for count in counts)


def shape(prefix, values):
    """Return the skewness and the excess kurtosis under their names."""
    z = (np.array(values) - np.mean(values)) / np.std(values)
    return {f"{prefix}_skewness": np.mean(z**3), f"{prefix}_kurtosis": np.mean(z**4) - 3}


def variation(*values):
    return np.std(values, ddof=1) / np.mean(values)
