"""Signatures and lines on a MuseScore staff: all that changes how later notes are read."""

from functools import lru_cache

from scorestyle.reading.clock import WHOLE, Time, divide
from scorestyle.reading.draft import ORNAMENT
from scorestyle.reading.musescore.parts import StaffSetup, transposition
from scorestyle.reading.signatures import concert_key
from scorestyle.reading.strands import Place, Strand
from scorestyle.reading.xml_document import (
    Node,
    integer,
    parse_fraction,
    positive,
    query,
    split_summary,
    text_of,
)

Ratio = tuple[int, int]  # (normal, actual): the time of so many notes is filled by so many

_OTTAVAS = {"8va": 12, "8vb": -12, "15ma": 24, "15mb": -24, "22ma": 36, "22mb": -36}
_OTTAVAS |= {str(number): shift for number, shift in enumerate(_OTTAVAS.values())}

_summarise_length = query("next/location/measures", "next/location/fractions")


class Signatures:
    """The state of one staff. ``SIGNATURE_READERS`` has the method for each element."""

    def __init__(self, strand: Strand, staff: int, setup: StaffSetup) -> None:
        self.meter_length: Time = WHOLE
        #: How a local time signature scales every duration; None without one.
        self.stretch: Ratio | None = None
        #: ``ORNAMENT`` while a trill line waits for its chord.
        self.pending_flags = 0
        #: (start, end, semitones)
        self.ottavas: list[tuple[Place, Place, int]] = []
        self._strand = strand
        self._staff = staff
        self._has_concert_keys = setup.has_concert_keys
        self._transposition = setup.transposition
        self._open_ottavas: dict[str | None, tuple[Place, int]] = {}
        self._known_ticks: dict[str | None, Time] = {}
        self._next_meter: list[str | None] | None = None
        self._add_written_key((0, 0), 0)

    def ticks(self, wholes: str | None) -> Time:
        """Return the ticks of a fraction of a whole note, such as ``-3/8``."""
        if wholes not in self._known_ticks:
            numerator, denominator = parse_fraction(wholes, "a time")
            self._known_ticks[wholes] = self._strand.ticks(numerator * WHOLE, denominator)
        return self._known_ticks[wholes]

    def begin_bar(self, bar: int) -> None:
        """Put in force a time signature that stood before the barline."""
        if self._next_meter:
            self._set_meter(self._next_meter, bar)
            self._next_meter = None

    def _meter(self, signature: Node, place: Place) -> None:
        if signature.child_value("isCourtesy") == "1":
            return
        values = [signature.child_value(name) for name in ("sigN", "sigD", "stretchD", "stretchN")]
        if place[1] > 0:
            self._next_meter = values
        else:
            self._set_meter(values, place[0])

    def _set_meter(self, values: list[str | None], bar: int) -> None:
        beats = positive(values[0], "a time signature's top")
        unit = positive(values[1], "a time signature's bottom")
        normal, actual = (positive(value, "a stretch", 1) for value in values[2:])
        self.stretch = None if normal == actual else (normal, actual)
        self.meter_length = self._strand.ticks(beats * WHOLE * normal, unit * actual)
        self._strand.meters.append((bar, 0, beats, unit))

    def _key(self, signature: Node, place: Place) -> None:
        if signature.child_value("isCourtesy") == "1":
            return
        if concert := signature.child_value("concertKey"):
            self._strand.keys.append((*place, self._staff, integer(concert, "a key")))
        else:
            self._add_written_key(place, integer(signature.child_value("accidental"), "a key", 0))

    def _add_written_key(self, place: Place, fifths: int) -> None:
        shift = 0 if self._has_concert_keys else self._transposition
        self._strand.keys.append((*place, self._staff, concert_key(fifths, shift)))

    def _instrument_change(self, change: Node, place: Place) -> None:
        self._transposition = transposition(change.child("Instrument"))

    def _spanner(self, spanner: Node, place: Place) -> None:
        kind = spanner.attribute("type").value
        if kind == "Trill" and spanner.child("Trill"):
            self._trill(spanner, place)
        elif kind == "Ottava" and (ottava := spanner.child("Ottava")):
            self.ottavas.append((place, end_of(spanner, place), _semitones(ottava)))

    def _trill(self, trill: Node, place: Place) -> None:
        self.pending_flags = ORNAMENT

    def _ottava_start(self, ottava: Node, place: Place) -> None:
        self._open_ottavas[ottava.attribute("id").value] = (place, _semitones(ottava))

    def _spanner_end(self, end: Node, place: Place) -> None:
        if opened := self._open_ottavas.pop(end.attribute("id").value, None):
            self.ottavas.append((opened[0], place, opened[1]))


SIGNATURE_READERS = {
    "TimeSig": Signatures._meter,
    "KeySig": Signatures._key,
    "InstrumentChange": Signatures._instrument_change,
    "Spanner": Signatures._spanner,
    # Version 2 has no ``Spanner``: a line stands bare, and its end names its id.
    "Trill": Signatures._trill,
    "Ottava": Signatures._ottava_start,
    "endSpanner": Signatures._spanner_end,
}


def end_of(spanner: Node, start: Place) -> Place:
    """Return where a line ends, which its ``Spanner`` gives as a distance."""
    bars, ticks = _parse_length(_summarise_length(spanner))
    return start[0] + bars, start[1] + ticks


@lru_cache(maxsize=1024)
def _parse_length(summary: str) -> Place:
    bars, fraction = split_summary(summary, 2)
    wholes, per = parse_fraction(fraction or "0", "a line's length")
    return integer(bars, "a line's length in bars", 0), divide(wholes * WHOLE, per)


def _semitones(ottava: Node) -> int:
    return _OTTAVAS.get(text_of(ottava, "subtype"), 12)
