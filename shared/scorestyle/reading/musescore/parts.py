"""What the ``Part`` elements of a MuseScore file say about each staff."""

from contextlib import suppress
from dataclasses import dataclass

from scorestyle.errors import ScoreError
from scorestyle.reading.container import unpack_beside
from scorestyle.reading.signatures import interval_in_fifths
from scorestyle.reading.xml_document import Node, integer, open_xml, positive, select, text_of


@dataclass(frozen=True)
class StaffSetup:
    """What must be known of a staff before its bars are read."""

    part: int
    #: A second view of an earlier staff, such as its tablature.
    is_copy: bool
    is_unpitched: bool
    is_tablature: bool
    #: From written to concert keys, on the line of fifths.
    transposition: int
    #: The file gives keys as they sound, even those of transposing instruments.
    has_concert_keys: bool
    #: MuseScore 2's ticks in a quarter note.
    division: int


def staff_setups(root: Node, file: bytes) -> list[StaffSetup]:
    """Return the setup of each staff, from the top. ``file`` is the whole .mscx or .mscz."""
    score = root.child("Score")
    has_concert_keys = _has_concert_keys(root, file)
    division = positive(score.child_value("Division"), "Division", 480)
    setups: list[StaffSetup] = []
    earlier_names: set[str] = set()
    for index, part in enumerate(select(score, "Part")):
        instrument = part.child("Instrument")
        shift = transposition(instrument)
        for staff in select(part, "Staff"):
            # Links name a staff by its number or, in late versions, by its ``eid``.
            names = {str(len(setups) + 1), *map(text_of, select(staff, "eid | linkedTo"))} - {""}
            is_copy = not names.isdisjoint(earlier_names)
            earlier_names |= names
            group = text_of(staff, "StaffType/@group")
            is_unpitched = group == "percussion" or instrument.child_value("useDrumset") == "1"
            flags = (is_copy, is_unpitched, group == "tablature")
            setups.append(StaffSetup(index, *flags, shift, has_concert_keys, division))
    return setups


def _has_concert_keys(root: Node, file: bytes) -> bool:
    """Before 4.1, keys are stored as the view shows them. 4.0 has that setting in a style file."""
    version = text_of(root, "@version")
    if version >= "4.10" or text_of(root, "Score/Style/concertPitch") == "1":
        return True
    if version >= "4" and (style := unpack_beside(file, ".mss")):
        with suppress(ScoreError), open_xml(style) as settings:
            return text_of(settings, "Style/concertPitch") == "1"
    return False


def transposition(instrument: Node) -> int:
    """Return an instrument's step from written to sounding notes on the line of fifths."""
    semitones = integer(instrument.child_value("transposeChromatic"), "a transposition", 0)
    steps = integer(instrument.child_value("transposeDiatonic"), "a transposition", 0)
    return interval_in_fifths(semitones, steps)
