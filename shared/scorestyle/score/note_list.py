"""A score's sounding notes as plain rows, for people and other programs."""

import numpy as np

from scorestyle.score.tables import Score

NOTE_COLUMNS = ("onset", "duration", "midi", "pitch", "part", "staff", "voice", "bar")


def note_rows(score: Score) -> list[tuple]:
    r"""Return a row of ``NOTE_COLUMNS`` for each note, by onset, pitch and duration.

    Times are in quarter notes. Parts, staves and voices count from 1, and bars as printed.

    >>> from scorestyle.reading import read_score
    >>> note_rows(read_score(b"**kern\n=1\n4.f#\n*-\n", "a.krn"))
    [(0, 1.5, 66, 'F#4', 1, 1, 1, 1)]
    """
    notes = score.sounding_notes
    notes = notes[np.lexsort((notes["duration_ticks"], notes["midi"], notes["onset_ticks"]))]
    midi = notes["midi"].tolist()
    spelt = list(zip(midi, notes["spelling"].tolist(), strict=True))
    names = {pitch: _pitch_name(*pitch) for pitch in set(spelt)}
    columns = [
        _quarters(notes["onset_ticks"], score.ticks_per_quarter),
        _quarters(notes["duration_ticks"], score.ticks_per_quarter),
        midi,
        [names[pitch] for pitch in spelt],
        *((notes[name] + 1).tolist() for name in ("part", "staff", "voice")),
        score.bars["number"][notes["bar"]].tolist(),
    ]
    return list(zip(*columns, strict=True))


def _quarters(ticks: np.ndarray, ticks_per_quarter: int) -> list[float]:
    values = np.round(ticks / ticks_per_quarter, 6).tolist()
    return [int(value) if value.is_integer() else value for value in values]


def _pitch_name(midi: int, spelling: int) -> str:
    """Name a pitch as in C4, F#5 or Bb2. The octave is the letter's, so B#3 is MIDI 60."""
    sharps, letter = divmod(spelling + 1, 7)
    return f"{'FCGDAEB'[letter]}{'#' * sharps}{'b' * -sharps}{(midi - sharps) // 12 - 1}"
