"""What ``scoreDef``, ``staffDef`` and ``layerDef`` set: keys, metres, defaults and instruments."""

import re
from dataclasses import dataclass, field
from math import prod
from typing import Any, NamedTuple

from scorestyle.errors import LimitError
from scorestyle.reading.general_midi import instrument_of
from scorestyle.reading.mei.symbols import ACCIDENTALS, LETTERS, VALUES, whole_number
from scorestyle.reading.mei.tree import attribute, attributes, content, words
from scorestyle.reading.signatures import Signature, interval_in_fifths, signature_of
from scorestyle.reading.xml_document import Node, select

MAX_STAVES = 500

_KEY = re.compile(r"0|([0-9]{1,2})([sf])")
_MIXED_KEY = re.compile(r"([a-g])[0-9]([a-z]+)")
_COUNT = re.compile(r"[0-9]{1,3}(?: *[+*] *[0-9]{1,3}){0,16}")
_METER_SIGNS = {"common": (4, 4), "cut": (2, 2)}
_DEFAULTS = {"oct.default": "octave", "ppq": "pulses_per_quarter"}
#: More staves than these under one brace are a section of an orchestra, and no keyboard.
_MAX_STAVES_IN_PART = 3
_KEYBOARD = re.compile(r"pian|klav|clav|cemb|harps|org|harp|arpa|harf|celest|keyb", re.IGNORECASE)


class Setting(NamedTuple):
    """All that is in force on a staff."""

    key: Signature = signature_of(0)
    meter: tuple[int, int] | None = None
    #: From written to sounding pitch.
    semitones: int = 0
    fifths: int = 0
    is_percussion: bool = False
    #: For notes that give none; the value is in ticks.
    value: int = 0
    octave: int | None = None
    pulses_per_quarter: int | None = None


#: The staff's index, the layer's number, and what is in force there.
Line = tuple[int, int, Setting]


@dataclass(eq=False)
class Staff:
    """A staff of the whole score. Staves with the same ``part`` are one instrument."""

    index: int
    setting: Setting
    part: int
    name: str = ""
    #: The General MIDI name or other standard name of its instrument.
    instrument: str = ""
    is_used: bool = False
    #: What a ``layerDef`` changes in the setting, by the layer's number.
    layers: dict[int | None, dict[str, Any]] = field(default_factory=dict)

    def line(self, voice: int) -> Line:
        """Return a layer's place, with what is now in force there."""
        changes = self.layers.get(voice)
        return self.index, voice, self.setting._replace(**changes) if changes else self.setting


class Definitions:
    """The staves of one ``score`` or ``part``, by their numbers there.

    ``staves`` lists those of the whole document. A staff goes on from one of ``earlier``, the
    staves of the movements before by number, unless it has another name.
    """

    def __init__(self, staves: list[Staff], earlier: dict[str, Staff]) -> None:
        self.by_number: dict[str, Staff] = {}
        self._staves = staves
        self._earlier = earlier
        self._common = Setting()

    def staff(self, number: str, name: str = "") -> Staff:
        """Return the staff with this number, which need not have been defined."""
        if number not in self.by_number:
            staff = self._earlier.get(number)
            if staff and name and staff.name not in ("", name):
                named = (each for each in self._staves if each.name == name)
                staff = next((each for each in named if each not in self.by_number.values()), None)
            if staff is None or staff in self.by_number.values():
                if len(self._staves) == MAX_STAVES:
                    raise LimitError(f"the score has more than the limit of {MAX_STAVES:,} staves")
                staff = Staff(len(self._staves), self._common, len(self._staves))
                self._staves.append(staff)
            self.by_number[number] = staff
        return self.by_number[number]

    def define_score(self, definition: Node) -> None:
        """Take in a ``scoreDef``, which holds for every staff until a ``staffDef`` differs."""
        changes = changes_of(definition)
        self._common = self._common._replace(**changes)
        for staff in self.by_number.values() if changes else ():
            staff.setting = staff.setting._replace(**changes)
        self._define_group(definition)

    def define_staff(self, definition: Node, number: str = "", group_name: str = "") -> Staff:
        """Take in a ``staffDef``; ``number`` serves if it has none."""
        number = attribute(definition, "n") or number or "1"
        name = group_name or _label(definition)
        is_new = number not in self.by_number
        staff = self.staff(number, name)
        if is_new:
            meter = self._common.meter or staff.setting.meter
            staff.setting, staff.layers = self._common._replace(meter=meter), {}
        staff.setting = staff.setting._replace(**changes_of(definition))
        staff.name = staff.name or name
        staff.instrument = staff.instrument or _instrument(definition)
        for layer in select(definition, "layerDef"):
            staff.layers.setdefault(whole_number(attribute(layer, "n")), {}).update(
                changes_of(layer)
            )
        return staff

    def _define_group(self, group: Node) -> None:
        members = [(name, child) for name, child in content(group) if name.startswith("staff")]
        is_one = _is_one_instrument(group, [child for name, child in members if name == "staffDef"])
        part = None
        for name, child in members:
            if name == "staffGrp":
                self._define_group(child)
                continue
            number = str(len(self.by_number) + 1)
            staff = self.define_staff(child, number, _label(group) if is_one else "")
            staff.name = staff.name or _label(group)
            if is_one:
                staff.part = part = staff.part if part is None else part
                staff.instrument = staff.instrument or _instrument(group)


def changes_of(definition: Node) -> dict[str, Any]:
    """Return the fields of a :class:`Setting` that a definition or a signature gives."""
    own = attributes(definition)
    changes: dict[str, Any] = {}
    if definition.name == "keySig":
        key = _key(own.get("sig", ""), own.get("sig.mixed", ""), select(definition, "keyAccid"))
    else:
        key = _key(own.get("keysig") or own.get("key.sig", ""), own.get("key.sig.mixed", ""), [])
    if key:
        changes["key"] = key
    if meter := _meter(definition, own):
        changes["meter"] = meter
    if shape := own.get("shape" if definition.name == "clef" else "clef.shape"):
        changes["is_percussion"] = shape == "perc"
    if (semitones := whole_number(own.get("trans.semi", ""))) is not None:
        steps = whole_number(own.get("trans.diat", ""))
        changes |= {"semitones": semitones, "fifths": _fifths(semitones, steps)}
    if value := VALUES.get(own.get("dur.default", "")):
        changes["value"] = value
    for name, setting in _DEFAULTS.items():
        if (number := whole_number(own.get(name, ""))) is not None:
            changes[setting] = number
    for name, child in content(definition) if definition.name.endswith("Def") else ():
        if name in ("keySig", "meterSig", "meterSigGrp", "clef"):
            changes |= changes_of(child)
    return changes


def _fifths(semitones: int, steps: int | None) -> int:
    """Converters leave the octaves out of ``trans.diat``, so only its remainder counts."""
    if steps is not None:
        steps += 7 * round((7 * semitones / 12 - steps) / 7)
    return interval_in_fifths(semitones, steps)


def _key(name: str, mixed: str, accidentals: list[Node]) -> Signature | None:
    signs = _MIXED_KEY.findall(mixed)
    signs += [(attribute(each, "pname"), attribute(each, "accid")) for each in accidentals]
    others = {
        LETTERS[letter]: ACCIDENTALS.get(sign, 0) for letter, sign in signs if letter in LETTERS
    }
    if match := _KEY.match(name):
        return signature_of(int(match[1] or 0) * (-1 if match[2] == "f" else 1), others)
    return signature_of(0, others) if others else None


def _meter(definition: Node, own: dict[str, str]) -> tuple[int, int] | None:
    if definition.name == "meterSigGrp":
        meters = [_meter(each, attributes(each)) for each in select(definition, "meterSig")]
        known = [meter for meter in meters if meter]
        if not known or own.get("func") != "mixed":
            return next(iter(known), None)
        unit = max(unit for _, unit in known)
        return sum(count * unit // each for count, each in known), unit
    prefix = "" if definition.name == "meterSig" else "meter."
    count, unit_text, sign = (own.get(prefix + name, "") for name in ("count", "unit", "sym"))
    if not _COUNT.fullmatch(count):
        return _METER_SIGNS.get(sign)
    beats = sum(prod(map(int, term.split("*"))) for term in count.split("+"))
    unit = whole_number(unit_text) or 4
    return (beats, unit) if 0 < beats < 1000 and 0 < unit <= 2048 else None


def _label(definition: Node) -> str:
    label = definition.child("label")
    return (words(label) if label else "") or attribute(definition, "label")


def _instrument(definition: Node) -> str:
    element = definition.child("instrDef")
    if not element:
        return ""
    # Program 0, the piano, is also what converters write when they know nothing.
    program = whole_number(attribute(element, "midi.instrnum").removeprefix("in")) or -1
    return attribute(element, "midi.instrname").replace("_", " ") or instrument_of(program)


def _is_one_instrument(group: Node, members: list[Node]) -> bool:
    """Tell a keyboard's staves from the staves of several players."""
    if not 1 < len(members) <= _MAX_STAVES_IN_PART or group.child("staffGrp"):
        return False
    names = set(map(_label, members)) - {""}
    is_keyboard = bool(_KEYBOARD.search(" ".join([_label(group), *names])))
    if len(names) > 1:
        return is_keyboard and bool(_label(group))
    return is_keyboard or bool(select(group, "self::*[@symbol='brace' or grpSym/@symbol='brace']"))
