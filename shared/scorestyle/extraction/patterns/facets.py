"""The aspects in which a note or a sonority is described, and the words for each value."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from scorestyle.extraction.intervals import interval_words
from scorestyle.extraction.patterns import chord_names
from scorestyle.extraction.tonality import CLASS_NAMES

ENTRY = "a new entry"
#: The note is itself the bass that it would be measured against.
IS_BASS = "as the bass itself"


class Facet(NamedTuple):
    """An attribute of a stream, with values from 0 to ``size - 1``."""

    name: str
    size: int
    words: Callable[..., str]
    #: Its values are moves, so a run of them begins one event earlier.
    moves: bool = False
    #: Its values are note values, whose names depend on the edition.
    timed: bool = False


def _listed(name: str, *words: str) -> Facet:
    return Facet(name, len(words), words.__getitem__)


def _motions(name: str, sizes: tuple[str, ...]) -> Facet:
    """Falls from the widest, then no motion, then rises, then a note that follows none."""
    falls = [f"down {size}" for size in reversed(sizes)]
    words = (*falls, "a repeated note", *(f"up {size}" for size in sizes), ENTRY)
    return Facet(name, len(words), words.__getitem__, moves=True)


def _other_part(name: str, template: str) -> Facet:
    """What a part does at the same moment: any ``STEP``, or nothing."""
    steps = [STEP.words(code) for code in range(STEP.size)]
    verbs = [
        step if step == ENTRY else template.format(f"goes {step}" if step[0] != "a" else "repeats")
        for step in steps
    ]
    return _listed(name, *verbs, template.format("is held"))


def value_words(code: int, doublings: int = 0) -> str:
    """Name one of ``NOTE_VALUES``, in an edition whose values are doubled this many times.

    >>> value_words(9), value_words(9, 1), value_words(5, -1)
    ('a dotted eighth', 'a dotted quarter', 'a triplet 16th')
    """
    fraction, power = math.frexp(NOTE_VALUES[code] * 2.0**doublings)
    kind = {0.5: "", 0.75: "dotted "}.get(fraction, "triplet ")
    power += kind == "triplet "
    return _article(kind + _PLAIN_VALUES[min(max(power + 5, 0), len(_PLAIN_VALUES) - 1)])


def _article(words: str) -> str:
    return f"an {words}" if words[0] in "aeio" else f"a {words}"


def _distance_words(semitones: int) -> str:
    if semitones <= 12:
        return _article(interval_words(semitones))
    if semitones < WIDEST:
        return f"an octave and {_distance_words(semitones - 12)}"
    return "two octaves or more"


def _pitch_words(midi: int) -> str:
    return f"{CLASS_NAMES[midi % 12]}{midi // 12 - 1}"


def _thickness_words(count: int) -> str:
    if count == 1:
        return "alone"
    return f"as the bass of {count}{' or more' if count == THICKEST else ''} notes"


def _in_key_words(code: int) -> str:
    minor, classes = divmod(code, 4096)
    noun = "degree" if classes.bit_count() == 1 else "degrees"
    return f"{noun} {chord_names.degree_words(classes)} in {'minor' if minor else 'major'}"


def _weave_words(code: int) -> str:
    notes = ["struck" if bit == "1" else "held" for bit in reversed(f"{code:b}"[1:])]
    if "held" not in notes:
        return f"{len(notes)} notes struck" if len(notes) > 1 else "one note alone"
    return "–".join(notes) + " (bass first)"


def _voicing_words(code: int) -> str:
    packed = ((code >> GAP_BITS * place) % (1 << GAP_BITS) for place in range(VOICING_GAPS))
    gaps = list(filter(None, packed))
    if len(gaps) < 2:
        return f"two notes {_distance_words(gaps[0])} apart" if gaps else "a single note"
    return "from the bass up: " + ", ".join(map(_distance_words, gaps))


#: Distances in semitones are told apart up to here, and numbers of notes up to THICKEST.
WIDEST = 24
THICKEST = 8
VOICING_GAPS = 5
GAP_BITS = WIDEST.bit_length()

#: In quarter notes. Any other length counts as the nearest of these.
NOTE_VALUES = (
    *(1 / 16, 1 / 12, 1 / 8, 1 / 6, 1 / 4, 1 / 3, 3 / 8, 1 / 2, 2 / 3, 3 / 4),
    *(1, 4 / 3, 3 / 2, 2, 3, 4, 6, 8, 12, 16),
)
_PLAIN_VALUES = (
    *("256th", "128th", "64th", "32nd", "16th", "eighth", "quarter"),
    *("half note", "whole note", "breve", "long", "maxima"),
)
#: A note's length over that of the note before it.
PACES = {
    "to a far shorter note": 1 / 6,
    "to a note a quarter as long": 1 / 4,
    "to a note a third as long": 1 / 3,
    "to a note half as long": 1 / 2,
    "to a slightly shorter note": 2 / 3,
    "in even values": 1,
    "to a slightly longer note": 3 / 2,
    "to a note twice as long": 2,
    "to a note three times as long": 3,
    "to a note four times as long": 4,
    "to a far longer note": 6,
}
_STEPS = ("a step", "a third", "a fourth", "a fifth", "a sixth", "a seventh", "an octave")

INTERVAL = _motions("interval", tuple(map(_distance_words, range(1, WIDEST + 1))))
STEP = _motions("step", (*_STEPS, "a ninth", "a tenth or more"))
DIRECTION = _listed("direction", "falling", "repeated", "rising", "entering")
VALUE = Facet("value", len(NOTE_VALUES), value_words, timed=True)
ARRIVAL = Facet("value", VALUE.size, lambda *value: f"to {value_words(*value)}", timed=True)
PACE = _listed("pace", *PACES)
REST = _listed("rest", "", "before a rest")
DEGREE = _listed(
    "degree",
    *(
        f"degree {degree} in {mode}"
        for mode in ("major", "minor")
        for degree in chord_names.DEGREES
    ),
)
ABOVE_BASS = _listed(
    "above_bass",
    "to the bass note or its octave",
    *(f"to {_distance_words(semitones)} above the bass" for semitones in range(1, 12)),
)
BELOW_TOP = _listed(
    "below_top",
    "on the top note or its octave",
    *(f"{_distance_words(semitones)} below the top" for semitones in range(1, 12)),
)
PITCH = Facet("pitch", 128, _pitch_words)
ROLE = _listed("role", "in an inner part", "on top", "in the bass", "alone")
SPACING = _listed(
    "spacing",
    "new attack",
    *(f"a note {_distance_words(semitones)} above" for semitones in range(1, WIDEST + 1)),
)

CHORD = Facet(
    "chord",
    len(chord_names.TYPES),
    lambda code: chord_names.type_words(int(chord_names.TYPES[code])),
)
FIGURE = Facet("figure", 2048, lambda code: chord_names.figure_words(2 * code + 1))
IN_KEY = Facet("in_key", 8192, _in_key_words)
BASS_DEGREE = _listed(
    "bass_degree", *(f"with {degree} in the bass" for degree in chord_names.DEGREES)
)
OUTER_INTERVAL = _listed(
    "outer_interval",
    "outer parts in unison or octaves",
    *(f"outer parts {_distance_words(semitones)} apart" for semitones in range(1, 12)),
)
QUALITY = _listed("quality", *chord_names.QUALITIES)
ROOT_DEGREE = Facet("root_degree", DEGREE.size, lambda code: f"on {DEGREE.words(code)}")
INVERSION = _listed(
    "inversion",
    "in root position",
    *(f"with the bass {_distance_words(semitones)} above the root" for semitones in range(1, 12)),
)
BASS_MOTION = Facet("interval", INTERVAL.size, lambda code: f"bass {INTERVAL.words(code)}")
ROOT_MOTION = _listed(
    "root_motion",
    "on the same root",
    *(f"with the root {_distance_words(semitones)} higher" for semitones in range(1, 7)),
    *(f"with the root {_distance_words(semitones)} lower" for semitones in range(5, 0, -1)),
)
THICKNESS = Facet("thickness", THICKEST + 1, _thickness_words)
WEAVE = Facet("weave", 2 << THICKEST, _weave_words)
VOICING = Facet("voicing", 1 << GAP_BITS * VOICING_GAPS, _voicing_words)


HOME_DEGREE = Facet("home_degree", DEGREE.size, DEGREE.words)
IN_HOME_KEY = Facet("in_home_key", IN_KEY.size, IN_KEY.words)
OVER_BASS = _listed(
    "over_bass",
    "to an octave above the bass",
    *(ABOVE_BASS.words(semitones) for semitones in range(1, 12)),
    IS_BASS,
)
NOTES_BELOW = Facet("notes_below", 7, lambda count: f"with {count} below")
NOTES_ABOVE = Facet("notes_above", 4, lambda count: f"and {count} above")
DOUBLED = _listed("doubled", "", "doubled")
WITH_BASS = _other_part("bass_step", "(while the bass {})")
BASS_STEP = _other_part("bass_step", "the bass {}")._replace(moves=True)
TOP_STEP = _other_part("top_step", "and the top part {}")
ACCENT = _listed("accent", "very light", "light", "even", "heavy", "very heavy")
HELD = _listed("held", "", *(f"held over {n} attacks" for n in ("1", "2", "3", "4 or more")))
COMPANY = _listed(
    "company", "alone", "with all parts", "against held notes", "with some of the parts"
)
CLASH = _listed(
    "clash",
    "without a clash",
    "against a tritone",
    "against a whole tone or minor seventh",
    "against a semitone or major seventh",
)
SUSPENDED = _listed("suspended", "", "held into a dissonance")
AROUND = Facet("around", 2048, lambda code: f"into {chord_names.type_words(2 * code + 1)}")
OUTER_STRUCK = _listed("outer_struck", "an inner part", "the bass", "the top", "bass and top")

#: Of a note and another that sounds with it.
GAP = _listed(
    "gap",
    *(
        f"to {_distance_words(semitones or 12)} {side} another part"
        for side in ("below", "above")
        for semitones in range(12)
    ),
)
OTHER_STEP = _other_part("other_step", "(which {})")
OTHER_HELD = _listed("other_held", "(which is struck)", "(which is held)")
EARLIER_STEP = Facet("earlier_step", STEP.size, lambda code: f"(after {STEP.words(code)})")

#: Of a figure that recurs.
LAG = Facet("lag", 16, lambda code: f"after about {2.0 ** (code - 1):g} of the piece's usual notes")
ECHO = Facet("shift", 2 * WIDEST + 1, INTERVAL.words)


def nearest_of(values: Iterable[float]) -> Callable[[np.ndarray], np.ndarray]:
    """Return a function that gives the position of the value nearest in ratio."""
    known = np.array(list(values))
    return np.sqrt(known[1:] * known[:-1]).searchsorted
