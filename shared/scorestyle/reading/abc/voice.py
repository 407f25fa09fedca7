"""One voice of a tune, read into a track."""

import re
from typing import Any

from scorestyle.reading.abc import tokens
from scorestyle.reading.abc.fields import fraction_of, key_of, meter_of, plain_text, settings_of
from scorestyle.reading.abc.marks import VoiceMarks
from scorestyle.reading.abc.tokens import BARLINE, SOUND, TOKEN, Pitch, Sound, parse_token
from scorestyle.reading.clock import WHOLE, Clock, Time
from scorestyle.reading.draft import (
    DURATION,
    FLAGS,
    IN_CHORD,
    MIDI,
    ONSET,
    ORNAMENT,
    TIE_START,
    TIE_STOP,
    check_note_count,
)
from scorestyle.reading.general_midi import instrument_of
from scorestyle.reading.signatures import NATURALS, concert_key, interval_in_fifths, signature_of
from scorestyle.reading.tracks import NOTE_WIDTH, REST_WIDTH, Track

_ORNAMENT = re.compile(r"trill\(?|roll|[a-z]*mordent|pralltriller|[a-z]*turnx?|/{1,3}|trem[1-4]")
#: What single characters stand for, until a U field says otherwise.
_SHORTHAND = {
    "~": "roll",
    "T": "trill",
    "M": "mordent",
    "P": "pralltriller",
    "H": "fermata",
    "L": "accent",
    ".": "staccato",
}
_USER_SYMBOL = re.compile(r"([~H-Wh-w])\s*=\s*[!+]?([^!+]*)")
_CLEF = re.compile(r"\b(?:treble|alto|tenor|baritone|bass|perc|clef=[GCF])[0-9]?([+-]8)?(?![a-z])")
_INTEGER = re.compile(r"[+-]?[0-9]{1,3}")
_PROGRAM = re.compile(r"MIDI\W+(?:program(?: +[0-9]{1,2})? +|voice.*instrument=)([0-9]{1,3})\b")
_DRUM_CHANNEL = re.compile(r"MIDI\W+channel +10\b")
_C_MAJOR = signature_of(0)
#: The q of a tuplet that gives only its p. The others depend on the metre.
_USUAL_TUPLETS = {2: 3, 3: 2, 4: 3, 6: 2, 8: 3}
#: Voices on one staff are numbered this far apart, which leaves room for their overlays.
_OVERLAYS = 64
_TOKENS_BETWEEN_CHECKS = 2**16


class Voice:
    """Reads a voice's text. ``rank`` is its place among the voices of its staff."""

    def __init__(self, staff: int, rank: int, clock: Clock, marks: bool) -> None:
        self.track = Track()
        self.name = self.instrument = ""
        self._staff, self._clock = staff, clock
        self._marks = VoiceMarks(self.track, staff) if marks else None
        self._first_layer = self._layer = rank * _OVERLAYS
        self._time: Time = 0
        self._bar_end: Time = 0  # the furthest that an earlier layer of this bar has reached
        self._unit: tuple[int, int] | None = None
        self._meter: tuple[int, int] | None = None
        self._key = _C_MAJOR
        self._shifts = {"transpose": 0, "octave": 0, "clef": 0}
        self._semitones = self._fifths = 0
        self._is_pitched = True
        self._propagation = "pitch"
        self._shorthand = _SHORTHAND
        self._accidentals: dict[object, int] = {}
        # What the signs so far do to the next note.
        self._flags = 0
        self._broken = (1, 1)
        self._tuplets: list[list[int]] = []  # p, q and the notes left
        self._tied: dict[tuple[int, int], int] = {}  # sharps, by letter and octave
        self._tied_in_layers: dict[int, dict[tuple[int, int], int]] = {}
        #: The latest note, chord or rest: its onset, and where its rows start.
        self._latest: tuple[Sound, Time, int, int] | None = None

    def read(self, text: str) -> None:
        """Read lines of music, and fields that each follow a line feed."""
        found = TOKEN.findall(text)
        for start in range(0, len(found), _TOKENS_BETWEEN_CHECKS):
            for kind, value in map(parse_token, found[start : start + _TOKENS_BETWEEN_CHECKS]):
                if kind == SOUND:
                    self._add_sound(value)
                elif kind == BARLINE:
                    self._end_bar()
                else:
                    self._add_sign(kind, value)
            check_note_count(self.track.row_count)
        self._end_bar()

    def _add_sound(self, sound: Sound) -> None:
        pitches, numerator, denominator, is_printed = sound
        unit = self._unit or self._set_default_unit()
        numerator, denominator = numerator * unit[0], denominator * unit[1]
        if self._broken[1] > 1:
            numerator, denominator = numerator * self._broken[0], denominator * self._broken[1]
            self._broken = (1, 1)
        if self._tuplets:
            for tuplet in self._tuplets:
                numerator, denominator = numerator * tuplet[1], denominator * tuplet[0]
                tuplet[2] -= 1
            self._tuplets = [tuplet for tuplet in self._tuplets if tuplet[2]]
        duration: Time
        duration, remainder = divmod(WHOLE * numerator, denominator)
        if remainder:
            duration = self._clock.ticks(WHOLE * numerator, denominator)
        track, time = self.track, self._time
        self._latest = (sound, time, len(track.notes), len(track.rests))
        if self._marks:
            self._marks.reach(time, is_note=bool(pitches))
        if pitches:
            self._add_notes(pitches, duration)
        else:
            self._tied, self._flags = {}, 0
            if is_printed and self._is_pitched:
                track.rests += (time, duration, self._staff, self._layer)
        self._time = time + duration

    def _add_notes(self, pitches: tuple[Pitch, ...], duration: Time) -> None:
        tied, flags, accidentals, notes = {}, 0, self._accidentals, self.track.notes
        if duration:  # a grace note leaves ties and ornaments to the next note
            flags, self._flags = self._flags, 0
            if self._tied:
                tied, self._tied = self._tied, {}
        for letter, octave, sharps, is_tied in pitches if self._is_pitched else ():
            reach = letter if self._propagation == "pitch" else (letter, octave)
            if tied and (letter, octave) in tied:
                flags |= TIE_STOP
            if sharps is None:
                sharps = accidentals.get(reach, self._key.sharps[letter])
                sharps = tied[letter, octave] if flags & TIE_STOP else sharps
            elif self._propagation != "not":
                accidentals[reach] = sharps
            if is_tied and duration:
                flags |= TIE_START
                self._tied[letter, octave] = sharps
            semitones, fifths = NATURALS[letter]
            midi = 12 * octave + 12 + semitones + sharps + self._semitones
            spelling = fifths + 7 * sharps + self._fifths
            notes += (self._time, duration, midi, spelling, self._staff, self._layer, flags)
            flags = IN_CHORD * bool(duration) | flags & ORNAMENT

    def _end_bar(self) -> None:
        self._time = max(self._time, self._bar_end)
        barlines = self.track.barlines
        if self._time > barlines[-1]:
            barlines.append(self._time)
            self._accidentals = {}
            if self._layer != self._first_layer:
                self._enter_layer(self._first_layer)

    def _enter_layer(self, layer: int) -> None:
        self._tied_in_layers[self._layer] = self._tied
        self._layer, self._tied = layer, self._tied_in_layers.get(layer, {})
        self._accidentals, self._latest = {}, None

    def _add_sign(self, kind: int, value: Any) -> None:
        if kind == tokens.FIELD:
            self._set_field(*value)
        elif kind == tokens.DECORATION:
            value = self._shorthand.get(value, value)
            self._flags |= ORNAMENT if _ORNAMENT.fullmatch(value) else 0
        elif kind == tokens.GRACES:
            self._add_notes(value, 0)
        elif kind == tokens.TIE:
            self._tie_latest()
        elif kind == tokens.BROKEN:
            self._break_rhythm(value)
        elif kind == tokens.TUPLET:
            self._open_tuplet(*value)
        elif kind == tokens.SILENT_BARS:
            self._add_silent_bars(*value)
        elif kind == tokens.OVERLAY:
            self._bar_end, self._time = max(self._bar_end, self._time), self.track.barlines[-1]
            self._enter_layer(self._layer + 1)
        if self._marks:
            self._marks.add(kind, value, self._time, self._unit or _default_unit(self._meter))

    def _tie_latest(self) -> None:
        if not self._latest or not self._is_pitched:
            return
        sound, _, first, _ = self._latest
        notes = self.track.notes
        for at, pitch in zip(range(first, len(notes), NOTE_WIDTH), sound.pitches, strict=False):
            notes[at + FLAGS] |= TIE_START
            natural = 12 * pitch.octave + 12 + NATURALS[pitch.letter][0] + self._semitones
            self._tied[pitch.letter, pitch.octave] = notes[at + MIDI] - natural

    def _break_rhythm(self, signs: int) -> None:
        """Lengthen or shorten the latest note, and note the reverse for the next."""
        if not self._latest or self._broken[1] > 1:
            return
        _, onset, first_note, first_rest = self._latest
        denominator = 1 << abs(signs)
        own, following = (2 * denominator - 1, 1)[:: 1 if signs > 0 else -1]
        duration = self._clock.ticks((self._time - onset) * own, denominator)
        self._time, self._broken = onset + duration, (following, denominator)
        notes, rests = self.track.notes, self.track.rests
        for at in range(first_note, len(notes), NOTE_WIDTH):
            if notes[at + DURATION]:
                notes[at + DURATION] = duration
            else:
                notes[at + ONSET] = self._time
        for at in range(first_rest, len(rests), REST_WIDTH):
            rests[at + DURATION] = duration

    def _open_tuplet(self, count: int, base: int, notes: int) -> None:
        beats = self._meter[0] if self._meter else 0
        base = base or _USUAL_TUPLETS.get(count, 3 if beats in (6, 9, 12) else 2)
        self._tuplets = [*self._tuplets[-3:], [count, base, notes or count]]

    def _add_silent_bars(self, count: int, is_printed: bool) -> None:
        beats, beat = self._meter or (4, 4)
        unit = self._unit or self._set_default_unit()
        for _ in range(count):
            self._add_sound(Sound((), beats * unit[1], beat * unit[0], is_printed))
            self._end_bar()

    def _set_default_unit(self) -> tuple[int, int]:
        self._unit = _default_unit(self._meter)
        return self._unit

    def _set_field(self, tag: str, value: str) -> None:
        if tag == "L":
            self._unit = fraction_of(value) or self._unit
        elif tag == "M":
            self._meter = meter_of(value)
            self.track.meters += [(self._time, *self._meter)] if self._meter else []
        elif tag in "KV":
            if tag == "K" and (key := key_of(value)):
                self._key, self._accidentals = key, {}
            if len(value) > 3:
                self._set_staff(value)
            fifths = concert_key(self._key.fifths, self._fifths)
            self.track.keys.append((self._time, self._staff, fifths))
        elif tag == "U" and (match := _USER_SYMBOL.match(value)):
            self._shorthand = self._shorthand | {match[1]: match[2]}
        elif tag == "I":
            self._follow_directive(value)

    def _set_staff(self, value: str) -> None:
        """Take in the name, clef and transposition of a K or V field."""
        settings = settings_of(value)
        self.name = plain_text(settings.get("name") or settings.get("nm") or self.name)
        if clef := _CLEF.search(value.replace(self.name, "") if self.name else value):
            self._shifts["clef"] = int(clef[1] or 0) // 8
            self._is_pitched = not clef[0].startswith("perc")
        for name in ("transpose", "octave"):
            if _INTEGER.fullmatch(amount := settings.get(name, "")):
                self._shifts[name] = int(amount)
        shifts = self._shifts
        self._semitones = shifts["transpose"] + 12 * (shifts["octave"] + shifts["clef"])
        self._fifths = interval_in_fifths(shifts["transpose"], None)

    def _follow_directive(self, value: str) -> None:
        name, *words = value.split() or [""]
        if name == "propagate-accidentals" and words[:1] in (["not"], ["octave"], ["pitch"]):
            self._propagation = words[0]
        elif program := _PROGRAM.match(value[:200]):
            # The standard's own directive counts from 1.
            self.instrument = instrument_of(int(program[1]) - ("instrument=" in value))
        elif _DRUM_CHANNEL.match(value):
            self._is_pitched = False


def _default_unit(meter: tuple[int, int] | None) -> tuple[int, int]:
    return (1, 16) if meter and 4 * meter[0] < 3 * meter[1] else (1, 8)
