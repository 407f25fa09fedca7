"""ABC 2.1. music21 works out the rhythm: unit lengths, broken rhythms, tuplets and chords."""

import re
from collections.abc import Iterator
from fractions import Fraction

from music21 import abcFormat

from scorestyle.reading.anthologies import split_tunes
from scorestyle.reading.assembly import IN_CHORD, ORNAMENT, STEPS, TIE_START, TIE_STOP
from scorestyle.reading.text import decode_text
from scorestyle.reading.via_music21 import check_size, parsing
from scorestyle.reading.via_music21.abc_text import PITCH, Symbol, Tune, parse_tune
from scorestyle.reading.via_music21.bars import Bar, Event, Pitch, Staff, assemble_movements
from scorestyle.score.tables import Header, Score

_SHARPS = {"^^": 2, "^": 1, "=": 0, "_": -1, "__": -2}
_MODES = {"lyd": 1, "mix": -1, "dor": -2, "aeo": -3, "min": -3, "m": -3, "phr": -4, "loc": -5}
_KEY = re.compile(r"(?!bass|alto|bari|clef)([A-Ga-g])([#b]?)\s*([A-Za-z]{0,3})")
_KEY_ACCIDENTAL = re.compile(r"(?<![a-z]{4})(\^\^|__|[=^_])([A-Ga-g])(?![a-z])")
_METER = re.compile(r"\(?([1-9][0-9]?(?:\+[1-9][0-9]?)*)\)?\s*/\s*([1-9][0-9]{0,2})")
_UNIT = re.compile(r"([1-9][0-9]{0,2})(?:\s*/\s*([1-9][0-9]{0,2}))?")
_CHORD_NOTE = re.compile(PITCH.pattern + r"([0-9/]*)(-?)")
_TEXT_IN_CHORD = re.compile(r'![^!]*!|"[^"]*"')
_VOICE_NAME = re.compile(r'\b(?:name|nm)="([^"]*)"')
_SHIFT = re.compile(r"\b(transpose|octave)=([+-]?[0-9]{1,2})")
_OCTAVE_CLEF = re.compile(r"(?:treble|alto|tenor|bass)[0-9]?([+-])8")
_TIMED = ("note", "chord", "rest")


def read_abc(data: bytes, *, marks: bool = False) -> Score:
    """Read an ABC file. Several tunes in one file follow one another."""
    text = decode_text(data)
    check_size(text.count("\n") + text.count("|"), "ABC")
    tunes, size = [], 0
    for _, tune_text in split_tunes(text):
        tunes.append(parse_tune(tune_text))
        check_size(size := size + tunes[-1].size, "ABC")
    with parsing("ABC"):
        movements = [_staves(tune) for tune in tunes]
    fields = tunes[0].fields
    header = Header(
        title=fields.get("T", [""])[0],
        composer=fields.get("C", [""])[0],
        fields={tag: "\n".join(values) for tag, values in fields.items()},
    )
    return assemble_movements(movements, "abc", header, marks=marks, all_octaves=True)


def _staves(tune: Tune) -> list[Staff]:
    staves = [_Voice(name, tune.opening + each).staff for name, each in tune.voices.items()]
    return [staff for staff in staves if staff.bars]


def _meter(value: str) -> tuple[int, int] | None:
    if match := _METER.search(value):
        return sum(map(int, match[1].split("+"))), int(match[2])
    return {"C": (4, 4), "C|": (2, 2)}.get(value.upper())


def _key(value: str) -> tuple[int, dict[str, int]] | None:
    """Return a K field's fifths and its further accidentals, or None if it only sets a clef."""
    others = {name.upper(): _SHARPS[sign] for sign, name in _KEY_ACCIDENTAL.findall(value)}
    if value.startswith(("HP", "Hp")):  # Highland pipes
        return 2, others
    if (match := _KEY.match(value)) and "exp" not in value:
        tonic = STEPS[match[1].upper()][1] + {"#": 7, "b": -7, "": 0}[match[2]]
        return tonic + _MODES.get(match[3].lower(), 0), others
    return (0, others) if others or value.lower() in ("", "none") else None


def _pitch(accidental: str, letter: str, marks: str) -> Pitch:
    octave = 4 + letter.islower() + marks.count("'") - marks.count(",")
    return Pitch(letter.upper(), octave, _SHARPS.get(accidental))


def _chord_notes(text: str) -> list[tuple[str, str, str, str, str]]:
    """Return each note's accidental, letter, octave marks, length and tie."""
    return _CHORD_NOTE.findall(_TEXT_IN_CHORD.sub("", text))


def _durations(symbols: list[Symbol]) -> Iterator[Fraction]:
    """Return how long each note, chord and rest lasts."""
    texts, started = [], False
    for kind, text in symbols:
        if kind == "field" and text[0] == "M" and (meter := _meter(text[2:])):
            texts.append("\nM:{}/{}\n".format(*meter))
        elif kind == "field" and text[0] == "L" and (unit := _UNIT.match(text[2:])):
            texts.append(f"\nL:{unit[1]}/{unit[2] or 1}\n")
        elif kind in ("tuplet", "broken"):
            texts.append(text)
        elif kind in _TIMED:
            if not started and not any(each.startswith("\n") for each in texts):
                texts.insert(0, "L:1/8\n")
            started = True
            # Pitch does not matter here, so each symbol stands as a rest, or a chord of one note.
            length = text.lstrip("=^_ABCDEFGabcdefg,'zx")
            if kind == "chord":
                inner = "".join(note[3] for note in _chord_notes(text)[:1])
                texts.append(f"[c{inner}]{text.rpartition(']')[2]}")
            else:
                texts.append(f"z{length}")
    handler = abcFormat.ABCHandler()
    handler.process(" ".join(texts) + " \n")
    for token in handler.tokens:
        if isinstance(token, abcFormat.ABCNote):
            ratio = token.activeTuplet.tupletMultiplier() if token.activeTuplet else 1
            yield Fraction(token.quarterLength * ratio).limit_denominator(2**16)


class _Voice:
    """Reads one voice's symbols into a staff."""

    def __init__(self, name: str, symbols: list[Symbol]) -> None:
        self.staff = Staff(part=name)
        self._bar = Bar()
        self._offset = Fraction(0)
        self._layer = 0
        self._meter = (4, 4)
        self._shifts = {"transpose": 0, "octave": 0, "clef": 0}
        self._ornament = 0
        self._latest: tuple[list[Event], int] = ([], 0)  # the last note or chord, as a slice
        self._tied: set[tuple[str, int]] = set()
        durations = _durations(symbols)
        for kind, text in symbols:
            if kind in _TIMED:
                self._add_timed(kind, text, next(durations))
            else:
                self._add_other(kind, text)
        self._close_bar()

    def _add_timed(self, kind: str, text: str, duration: Fraction) -> None:
        events = self._bar.events
        self._latest = (events, len(events))
        tied, self._tied = self._tied, set()
        if text[0] == "z":
            events.append(Event(self._offset, duration, None, self._layer))
        for count, (*name, _, tie) in enumerate([] if kind == "rest" else _chord_notes(text)):
            pitch = _pitch(*name)
            flags = self._ornament | (IN_CHORD if count else 0) | (TIE_START if tie else 0)
            flags |= TIE_STOP if pitch[:2] in tied else 0
            events.append(Event(self._offset, duration, pitch, self._layer, flags))
            if tie:
                self._tied.add(pitch[:2])
        self._ornament = 0
        self._offset += duration
        self._bar.length = max(self._bar.length, self._offset)

    def _add_other(self, kind: str, text: str) -> None:
        if kind == "bar":
            self._close_bar()
        elif kind == "ornament":
            self._ornament = ORNAMENT
        elif kind == "overlay":
            self._offset, self._layer = Fraction(0), self._layer + 1
        elif kind == "graces":
            for name in PITCH.findall(text):
                self._bar.events.append(
                    Event(self._offset, Fraction(0), _pitch(*name), self._layer)
                )
        elif kind == "tie":
            self._tie_latest()
        elif kind == "silent_bars":
            length = Fraction(4 * self._meter[0], self._meter[1])
            for _ in range(int(text[1:] or 1)):
                self._add_timed("rest", text.lower(), length)
                self._close_bar()
        elif kind == "field":
            self._add_field(text[0], text[2:])

    def _tie_latest(self) -> None:
        events, first = self._latest
        for index, event in enumerate(events[first:], first):
            if event.pitch and event.duration:
                events[index] = event._replace(flags=event.flags | TIE_START)
                self._tied.add(event.pitch[:2])
        self._latest = ([], 0)

    def _add_field(self, tag: str, value: str) -> None:
        if tag == "M" and (meter := _meter(value)):
            self._meter = self._bar.meter = meter
        elif tag == "K" and (key := _key(value)):
            self._bar.keys.append((self._offset, *key))
        elif tag == "V" and (name := _VOICE_NAME.search(value)):
            self.staff.name = name[1]
        self._shifts |= {name: int(amount) for name, amount in _SHIFT.findall(value)}
        if clef := _OCTAVE_CLEF.search(value):
            self._shifts["clef"] = int(f"{clef[1]}1")

    def _close_bar(self) -> None:
        if self._bar.length:
            semitones = self._shifts["transpose"]
            octaves = self._shifts["octave"] + self._shifts["clef"]
            self._bar.transposition = (semitones + 12 * octaves, (7 * semitones + 6) % 12 - 6)
            self.staff.bars.append(self._bar)
            self._bar = Bar()
        self._offset, self._layer = Fraction(0), 0
