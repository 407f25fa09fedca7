"""Performance marks as a reader finds them, in any order, and the tables made of them."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

import numpy as np

from scorestyle.reading.mark_words import meaning_of
from scorestyle.score import marks as tables
from scorestyle.score.marks import Marks

_MAX_QUARTERS_PER_MINUTE = 10_000
_NUMBER = re.compile(r"[0-9]{1,4}(?:\.[0-9]{1,20})?")
_DTYPES: dict[str, Any] = {
    "dynamics": tables.DYNAMIC_DTYPE,
    "hairpins": tables.HAIRPIN_DTYPE,
    "tempo_words": tables.TEMPO_WORD_DTYPE,
    "metronomes": tables.METRONOME_DTYPE,
    "articulations": tables.ARTICULATION_DTYPE,
    "slurs": tables.SLUR_DTYPE,
    "fermatas": tables.FERMATA_DTYPE,
    "lyrics": tables.LYRIC_DTYPE,
}
_MAX_VERSE = 2**15 - 1
_HYPHENS = " \n\t-_\u00a0\u00ad\u2010"


@dataclass
class MarkDraft:
    """Rows of marks, in a draft's ticks. Repeated rows, and those on a staff below 0, are dropped.

    >>> draft = MarkDraft()
    >>> draft.add_text(0, 0, "Adagio, pp")
    >>> draft.slurs.append((0, 0, 8))
    >>> draft.tables(4, 16, ("Flute",)).slurs.tolist()
    [(0, 0, 2)]
    """

    #: (onset, staff, level, is an accent); see :meth:`add_text`.
    dynamics: list[tuple] = field(default_factory=list)
    #: (onset, staff, end, 1 or -1, is in words). Without a marked end, the end is the onset.
    hairpins: list[tuple] = field(default_factory=list)
    #: (onset, text); see :meth:`add_text`.
    tempo_words: list[tuple] = field(default_factory=list)
    #: (onset, quarters per minute, is printed). At one onset, a printed mark hides the others.
    metronomes: list[tuple] = field(default_factory=list)
    #: (onset, staff, Articulation)
    articulations: list[tuple] = field(default_factory=list)
    #: (onset of the first note, staff, onset of the last note)
    slurs: list[tuple] = field(default_factory=list)
    #: (onset, staff)
    fermatas: list[tuple] = field(default_factory=list)
    #: (onset, staff, verse from 0, syllable, ends its word)
    lyrics: list[tuple] = field(default_factory=list)
    #: The standard name of each part's instrument. Blanks are filled from the parts' names.
    instruments: Sequence[str] = ()

    def add_text(self, onset: Any, staff: int, text: str, *, is_tempo: bool = False) -> None:
        """Add what a dynamic or a direction says: "sfz", "cresc.", "Lento ♩ = 50" and the like.

        Text that the file calls a tempo is kept as one even if no word of it is known.
        """
        dynamic, direction, words, names_tempo, speed = meaning_of(text)
        if dynamic:
            self.dynamics.append((onset, staff, *dynamic))
        if direction:
            self.hairpins.append((onset, staff, onset, direction, True))
        if names_tempo or (is_tempo and any(map(str.isalpha, words))):
            self.tempo_words.append((onset, words))
        if speed:
            self.metronomes.append((onset, speed, True))

    def add_metronome(self, onset: Any, beat: float, count: str, *, is_printed: bool) -> None:
        """Add a speed from a beat, in quarters, and the first number in a text such as "c. 60"."""
        if number := _NUMBER.search(count):
            self.metronomes.append((onset, beat * float(number[0]), is_printed))

    def end_hairpin(self, row: int, end: Any) -> None:
        """Give a hairpin the end that has now been found."""
        onset, staff, _, direction, in_words = self.hairpins[row]
        self.hairpins[row] = (onset, staff, end, direction, in_words)

    def extend(
        self,
        other: "MarkDraft",
        ticks: Callable[[Any], int],
        staves: Mapping[int, int] | None = None,
    ) -> None:
        """Add the marks of a draft that keeps time in its own way, which ``ticks`` converts.

        With ``staves``, only the marks on these are added, each on the staff that it maps to.
        """
        for name, dtype in _DTYPES.items():
            if rows := getattr(other, name):
                columns: list[Any] = list(zip(*rows, strict=True))
                columns[0] = map(ticks, columns[0])
                if staves is not None and "staff" in dtype.names:
                    columns[1] = map(staves.get, columns[1], repeat(-1))
                if "duration_ticks" in dtype.names:
                    columns[2] = map(ticks, columns[2])
                getattr(self, name).extend(zip(*columns, strict=True))

    def tables(self, tick: int, length: int, part_names: Sequence[str]) -> Marks:
        """Return the tables in ticks ``tick`` times as long, of which the score has ``length``."""
        speeds = {
            row[0]: row
            for row in sorted(self.metronomes, key=lambda row: row[2])
            if 0 < row[1] < _MAX_QUARTERS_PER_MINUTE
        }
        syllables = [
            (
                onset,
                staff,
                verse if 0 <= verse <= _MAX_VERSE else _MAX_VERSE * (verse > 0),
                syllable,
                ends_word,
            )
            for onset, staff, verse, text, ends_word in self.lyrics
            if (syllable := text.strip(_HYPHENS))
        ]
        standard = [*self.instruments, *[""] * len(part_names)]
        names = [*part_names, *[""] * (len(self.instruments) - len(part_names))]
        rows = vars(self) | {"metronomes": list(speeds.values()), "lyrics": syllables}
        return Marks(
            **{name: _table(rows[name], dtype, tick, length) for name, dtype in _DTYPES.items()},
            instruments=tuple(
                (own or name).lower() for own, name in zip(standard, names, strict=False)
            ),
        )


def _table(rows: list[tuple], dtype: Any, tick: int, length: int) -> np.ndarray:
    """Return the distinct rows in order, with their times coarsened and kept within the score."""
    if not rows:
        return np.empty(0, dtype)
    rows = sorted(dict.fromkeys(rows))
    table = np.fromiter(rows, dtype, len(rows))
    onsets = table["onset_ticks"]
    onsets //= tick
    if rows[0][0] < 0 or rows[-1][0] > length * tick:
        onsets.clip(0, length, out=onsets)
    if "duration_ticks" in dtype.names:
        ends = np.minimum(table["duration_ticks"] // tick, length)
        table["duration_ticks"] = np.maximum(ends - onsets, 0)
    if "staff" in dtype.names and table["staff"].min() < 0:
        return table[table["staff"] >= 0]
    return table
