"""What a part's ``attributes`` elements put in force."""

from functools import lru_cache
from typing import TypeVar

from scorestyle.errors import LimitError, ScoreError
from scorestyle.reading.clock import QUARTER, WHOLE, Time, divide
from scorestyle.reading.signatures import concert_key, interval_in_fifths
from scorestyle.reading.strands import Strand
from scorestyle.reading.xml_document import (
    Node,
    integer,
    parse_fraction,
    positive,
    query,
    split_summary,
    text_of,
)

MAX_STAVES_IN_PART = 64
_MAX_METERS_IN_SIGNATURE = 6

T = TypeVar("T")

_summarise_meter = query(
    *(
        f"{name}[{n + 1}]"
        for n in range(_MAX_METERS_IN_SIGNATURE)
        for name in ("beats", "beat-type")
    )
)


class Attributes:
    """The state of one part. Staves count from 0 within it; ``None`` stands for all of them."""

    def __init__(self, strand: Strand) -> None:
        self.staff_count = 1
        #: How many there were when notes last changed their meaning; a note may name more.
        self.declared_staves = 1
        #: Divisions in a quarter note, as a numerator and a denominator.
        self.divisions = (1, 1)
        self.meter_length: Time = 0
        #: Staves on which an unpitched note has stood.
        self.has_unpitched: set[int] = set()
        #: Tablature, and other staves that may show the notes of their neighbour again.
        self.alternates: set[int] = set()
        #: How many bars back each staff's repeat signs now point.
        self.repeats: dict[int, int] = {}
        self._strand = strand
        self._keys: dict[int | None, int] = {}
        self._transpositions: dict[int | None, tuple[int, int]] = {}
        #: (bar, onset, keys, transpositions); the staves may not all be known yet.
        self._key_changes: list[
            tuple[int, Time, dict[int | None, int], dict[int | None, tuple[int, int]]]
        ] = []

    def update(self, attributes: Node, bar: int, time: Time) -> bool:
        """Take in an ``attributes`` element; tell whether notes now mean something else."""
        names = set()
        for element in attributes.children():
            name = element.name
            names.add(name)
            if name == "clef":
                if element.child_value("sign") == "TAB":
                    self.alternates.add(_staff_of(element))
            elif name == "divisions":
                self.divisions = parse_fraction(element.child_value(), "divisions")
                if self.divisions[0] <= 0:
                    raise ScoreError("divisions must be above 0")
            elif name == "key":
                fifths = integer(element.child_value("fifths"), "a key", 0)
                self._keys = _with_value(self._keys, element, fifths)
            elif name == "time":
                self._read_meter(element, bar, time)
            elif name == "staves":
                self.use_staff(staff_index(element.child_value()))
            elif name == "transpose":
                self._transpositions = _with_value(
                    self._transpositions, element, _interval(element)
                )
            elif name == "staff-details" and element.child_value("staff-type") == "alternate":
                self.alternates.add(_staff_of(element))
            elif name == "measure-style" and element.child("measure-repeat"):
                self._read_repeat(element)
        if not names.isdisjoint(("key", "transpose")):
            self._key_changes.append((bar, time, self._keys, self._transpositions))
        if names.isdisjoint(("divisions", "time", "transpose", "staves")):
            return False
        self.declared_staves = self.staff_count
        return True

    def use_staff(self, staff: int) -> None:
        """Count a staff in, even an undeclared one."""
        if staff >= self.staff_count:
            self.staff_count = staff + 1

    def ticks(self, numerator: int, denominator: int) -> Time:
        """Return the ticks of so many divisions."""
        return self._strand.ticks(ticks_of_divisions(numerator, denominator, self.divisions), 1)

    def transposition(self, staff: int) -> tuple[int, int] | None:
        """Return any step from written to sounding notes, in semitones and in fifths."""
        return self._transpositions.get(staff) or self._transpositions.get(None)

    def concert_keys(self, first_staff: int) -> list[tuple[int, Time, int, int]]:
        """Return the keys of the whole part, as a strand holds them, on the score's staves."""
        return [
            (
                bar,
                time,
                first_staff + staff,
                concert_key(_for_staff(keys, staff, 0), _for_staff(shifts, staff, (0, 0))[1]),
            )
            for bar, time, keys, shifts in self._key_changes
            for staff in range(self.staff_count)
        ]

    def _read_meter(self, signature: Node, bar: int, time: Time) -> None:
        """Sum a composite signature, such as 3+2/8 or 2/4 + 3/8, over its finest unit."""
        if _staff_of(signature):
            return
        self.meter_length = 0
        pairs = _meter_pairs(_summarise_meter(signature))
        if pairs:
            unit = max(unit for _, unit in pairs)
            beats = sum(beats * unit // own_unit for beats, own_unit in pairs)
            self.meter_length = self._strand.ticks(beats * WHOLE, unit)
            self._strand.meters.append((bar, time, beats, unit))

    def _read_repeat(self, style: Node) -> None:
        number, sign = style.attribute("number").value, style.child("measure-repeat")
        for staff in [staff_index(number)] if number else range(self.staff_count):
            self.repeats.pop(staff, None)
            if text_of(sign, "@type") == "start":
                self.repeats[staff] = integer(sign.child_value(), "a repeat's length", 1)


def ticks_of_divisions(numerator: int, denominator: int, divisions: tuple[int, int]) -> Time:
    """Return the ticks of so many divisions, of which a quarter note has the given ratio."""
    return divide(numerator * divisions[1] * QUARTER, denominator * divisions[0])


def staff_index(number: str | None) -> int:
    """Return the index within its part of the staff with this number."""
    staff = max(1, integer(number, "a staff's number", 1))
    if staff > MAX_STAVES_IN_PART:
        raise LimitError(f"a part has more than the limit of {MAX_STAVES_IN_PART} staves")
    return staff - 1


def _staff_of(element: Node) -> int:
    return staff_index(element.attribute("number").value)


def _with_value(values: dict[int | None, T], element: Node, value: T) -> dict[int | None, T]:
    """Return the values after an element has set one for its staff, or for all."""
    number = element.attribute("number").value
    return {**values, staff_index(number): value} if number else {None: value}


@lru_cache
def _meter_pairs(summary: str) -> list[tuple[int, int]]:
    """Return each (beats, unit); none for free text, which the format allows."""
    try:
        values = split_summary(summary, 2 * _MAX_METERS_IN_SIGNATURE)
        return [
            (positive(beats, "beats"), positive(unit, "a beat"))
            for top, unit in zip(values[::2], values[1::2], strict=True)
            if top
            for beats in top.split("+")
        ]
    except ScoreError:
        return []


def _for_staff(values: dict[int | None, T], staff: int, default: T) -> T:
    return values.get(staff, values.get(None, default))


def _interval(transpose: Node) -> tuple[int, int]:
    semitones = whole_semitones(transpose.child_value("chromatic"), "a transposition")
    octaves = integer(transpose.child_value("octave-change"), "an octave change", 0)
    diatonic = transpose.child_value("diatonic")
    steps = integer(diatonic, "a transposition", 0) if diatonic else None
    return semitones + 12 * octaves, interval_in_fifths(semitones, steps)


def whole_semitones(text: str | None, what: str) -> int:
    """Round to the nearest semitone; a quarter tone goes towards 0."""
    numerator, denominator = parse_fraction(text, what) if text and not text.isspace() else (0, 1)
    size = (2 * abs(numerator) + denominator - 1) // (2 * denominator)
    return size if numerator > 0 else -size
