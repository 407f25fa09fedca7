"""The attributes of a note, chord, rest or space.

One XPath call sums an element up as text, and each distinct text is parsed only once.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from scorestyle.errors import ScoreError
from scorestyle.reading.clock import WHOLE, dotted
from scorestyle.reading.draft import ORNAMENT, TIE_START, TIE_STOP
from scorestyle.reading.xml_document import Node, query, split_summary

LETTERS = {letter: number for number, letter in enumerate("cdefgab")}
VALUES = {str(2**power): WHOLE >> power for power in range(12)}
VALUES |= {"breve": 2 * WHOLE, "long": 4 * WHOLE, "maxima": 8 * WHOLE}
#: Semitones. A microtone goes to the nearest, and a quarter tone towards the natural.
ACCIDENTALS = {
    sign: semitones
    for semitones, signs in {
        -3: "tf",
        -2: "ff ffd",
        -1: "f nf fd 3qf ffu kmf bmf bf",
        0: "n nu nd sd fu 1qf 1qs koron sori kf ks",
        1: "s ns su 3qs xd kms bms bs",
        2: "ss x xu",
        3: "ts xs sx",
    }.items()
    for sign in signs.split()
}

_MENSURAL = ("longa", "brevis", "semibrevis", "minima", "semiminima", "fusa", "semifusa")
_INTEGER = re.compile(r"([-+]?[0-9]{1,6})(?:\.0*)?")
_USUAL = "dur dots pname oct accid accid.ges tie grace tuplet stem.mod"
_RARE = "oct.ges pname.ges pnum ornam cue visible num numbase dur.ges dur.ppq"
_ATTRIBUTES = f"{_USUAL} {_RARE}".split()
_CHILDREN = (".//accid/@accid", ".//accid/@accid.ges", ".//accid/@func", "count(.//dot)")
_OWN = [f"@{name}" for name in _ATTRIBUTES]
_summarise = query(*_OWN)
#: Before the id stands "true" if the element has children that may say more of its pitch or value.
summarise_with_id = query(*_OWN, "boolean(*[not(self::verse or self::artic)])", "@xml:id")
_summarise_children = query(*_CHILDREN)


class Symbol(NamedTuple):
    """What an element says of itself. None, or 0 for a value, stands for what it leaves out."""

    value: int  # in ticks, without dots
    dots: int
    duration: int
    #: The length in performance, in the pulses of the staff's ``ppq``.
    pulses: int
    is_grace: bool
    #: Where it stands in tuplets that only attributes mark, as in "i1".
    tuplet: str
    #: (num, numbase), if the element is a tuplet by itself.
    ratio: tuple[int, int] | None
    letter: int | None
    octave: int | None
    #: Sharps, or flats below 0, and whether they are printed and so hold through the bar.
    sharps: int | None
    is_printed: bool
    sounding_octave: int | None
    midi: int | None
    flags: int
    is_cue: bool
    is_hidden: bool
    #: Whether its duration depends on more than its own value.
    is_irregular: bool


def symbol_of(element: Node) -> Symbol:
    """Return the attributes of a chord, a whole-bar rest or a repeat sign."""
    return _parse(_summarise(element), "")


def note_symbol(element: Node, summary: str) -> Symbol:
    """Return what a note, rest or space with this summary says, in its children too."""
    return _parse(summary, _summarise_children(element) if summary.endswith("true") else "")


def whole_number(text: str) -> int | None:
    """Return the number in an attribute, or None if it holds anything else."""
    match = _INTEGER.fullmatch(text)
    return int(match[1]) if match else None


def with_dots(value: int, dots: int) -> int:
    """Return the ticks of a dotted value."""
    numerator, denominator = dotted(value, dots)
    return numerator // denominator


@lru_cache(maxsize=8192)
def _parse(summary: str, children: str) -> Symbol:
    own = dict(zip(_ATTRIBUTES, split_summary(summary, len(_ATTRIBUTES) + 1), strict=False))
    inner, inner_sounding, function, inner_dots = split_summary(children, len(_CHILDREN))
    printed = ACCIDENTALS.get(own["accid"] or inner)
    dots = whole_number(own["dots"] or inner_dots) or 0
    value, duration = _value(own["dur"], dots) if own["dur"] else (0, 0)
    if not value and own["dur.ges"] in VALUES:
        value, duration = _value(own["dur.ges"], dots)
    name = (own["pname.ges"] or own["pname"]).lower()
    if name not in (*LETTERS, "", "none"):
        raise ScoreError(f"a note's pname is {name[:20]!r}, and no letter from a to g")
    count, base = whole_number(own["num"]) or 0, whole_number(own["numbase"]) or 0
    is_tremolo = own["stem.mod"].endswith(("slash", "z")) and not own["grace"]
    ties = set(own["tie"])
    return Symbol(
        value=value,
        dots=dots,
        duration=duration,
        pulses=max(whole_number(own["dur.ppq"] or own["dur.ges"].removesuffix("p")) or 0, 0),
        is_grace=bool(own["grace"]),
        tuplet=own["tuplet"],
        ratio=(count, base) if min(count, base) > 0 else None,
        letter=LETTERS.get(name),
        octave=whole_number(own["oct"]),
        sharps=ACCIDENTALS.get(own["accid.ges"] or inner_sounding, printed),
        # An editor's accidental, such as musica ficta, is for its own note alone.
        is_printed=printed is not None and function != "edit",
        sounding_octave=whole_number(own["oct.ges"]),
        midi=whole_number(own["pnum"]),
        flags=TIE_START * bool(ties & {"i", "m"})
        | TIE_STOP * bool(ties & {"t", "m"})
        | ORNAMENT * (is_tremolo or bool(own["ornam"])),
        is_cue=own["cue"] == "true" and not own["grace"],
        is_hidden=own["visible"] == "false",
        is_irregular=bool(own["grace"] or own["tuplet"] or count) or not value,
    )


def _value(text: str, dots: int) -> tuple[int, int]:
    """Return a value and its dotted length. Several values in one attribute add up."""
    if text in _MENSURAL:
        raise ScoreError("it is in mensural notation: transcribe it into common notation first")
    names = text.split()
    if not all(name in VALUES for name in names):
        raise ScoreError(f"a dur is {text[:20]!r}, which is no note value")
    value = sum(VALUES[name] for name in names)
    return value, with_dots(value, dots)
