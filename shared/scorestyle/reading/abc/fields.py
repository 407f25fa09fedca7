"""The values of ABC's information fields: metres, keys, tempos, credits and staff layouts."""

import html
import re
import unicodedata
from functools import lru_cache

from scorestyle.reading.signatures import NATURALS, Signature, signature_of

LETTERS = "CDEFGAB"
SHARPS = {"^^": 2, "^": 1, "=": 0, "_": -1, "__": -2}

_MODES = {"lyd": 1, "mix": -1, "dor": -2, "aeo": -3, "min": -3, "m": -3, "phr": -4, "loc": -5}
_KEY = re.compile(r"(?!bass|alto|bari|clef|exp)([A-Ga-g])([#♯]|[b♭])?\s*([A-Za-z]{0,3})")
#: Collections from Germany keep their own names for keys.
_GERMAN_KEYS = {"H": "B", "Hm": "Bm", "Es": "Eb", "As": "Ab", "Des": "Db", "Fis": "F#"}
_KEY_ACCIDENTAL = re.compile(r"(\^\^|__|[=^_])([A-Ga-g])(?![a-z])")
_SETTING = re.compile(r'\b(clef|middle|m|name|nm|subname|snm|transpose|t|octave)=("[^"]*"|\S*)')
_METER = re.compile(r"\(?([1-9][0-9]?(?:\+[1-9][0-9]?){0,16})\)?\s*/\s*([1-9][0-9]{0,2})")
_FRACTION = re.compile(r"([1-9][0-9]{0,2})(?:\s*/\s*([1-9][0-9]{0,2}))?")
_SPEED = re.compile(r"(?:(?P<beat>[^=]{0,40})=\s*)?(?P<count>[0-9]{1,4})\s*")
_QUOTED = re.compile(r'"([^"]*)"')
#: TeX's accents, as in Faur\'e, and its letters.
_ACCENTS = {"`": 0x300, "'": 0x301, "^": 0x302, "~": 0x303, '"': 0x308, "v": 0x30C, "c": 0x327}
_ACCENTS |= {"u": 0x306, "H": 0x30B}
_LIGATURES = {"ss": "ß", "ae": "æ", "AE": "Æ", "oe": "œ", "OE": "Œ", "aa": "å", "AA": "Å"}
_LIGATURES |= {"/o": "ø", "/O": "Ø", "%": "%", "&": "&", "\\": "\\"}
_ESCAPE = re.compile(
    r"""\\(?:u([0-9a-cA-Ce-fE-F][0-9a-fA-F]{3})|([`'^~"vcuH])([A-Za-z])"""
    r"|(ss|ae|AE|oe|OE|aa|AA|/[oO]|[%&\\]))"
)
#: How a C field starts or ends if it names anyone but the composer.
_OTHER_ROLE = re.compile(
    r"^\W*(?:arr(?:\b|ang|egl)|harm(?:\b|oni)|transcr|adapt|collected|edit(?:ed|or)|ed\.|bearb"
    r"|satz\b|setting\b|(?:words|lyrics|text|paroles)\b(?! *(?:and|&|et|und)\W))"
    r"|[(,]\s*arr\w*\.?\)?$",
    re.IGNORECASE,
)
_LAYOUT = re.compile(r"[(){}]|[^\s(){}\[\]|*]+")


@lru_cache(maxsize=256)
def meter_of(value: str) -> tuple[int, int] | None:
    """Return an M field's numerator and denominator, or None for free metre."""
    if match := _METER.search(value):
        return sum(map(int, match[1].split("+"))), int(match[2])
    return {"C": (4, 4), "C|": (2, 2)}.get(value.upper())


def fraction_of(value: str) -> tuple[int, int] | None:
    """Return the numerator and denominator with which a value such as ``1/8`` starts."""
    match = _FRACTION.match(value)
    return (int(match[1]), int(match[2] or 1)) if match else None


@lru_cache(maxsize=256)
def key_of(value: str) -> Signature | None:
    """Return a K field's signature, or None if it only sets a clef or the like."""
    value = _SETTING.sub("", value).strip()
    signs = _KEY_ACCIDENTAL.findall(value)
    others = {LETTERS.index(letter.upper()): SHARPS[sign] for sign, letter in signs}
    if value.startswith(("HP", "Hp")):  # Highland pipes
        return signature_of(2, others)
    if (match := _KEY.match(_GERMAN_KEYS.get(value, value))) and "exp" not in value:
        tonic = NATURALS[LETTERS.index(match[1].upper())][1]
        tonic += 0 if not match[2] else 7 if match[2] in "#♯" else -7
        return signature_of(tonic + _MODES.get(match[3].lower(), 0), others)
    return signature_of(0, others) if others or value.lower().startswith("none") else None


def settings_of(value: str) -> dict[str, str]:
    """Return the settings of a K or V field, such as ``clef=bass``."""
    return {name: text.strip('"') for name, text in _SETTING.findall(value)} if "=" in value else {}


def tempo_of(value: str, unit: float) -> tuple[str, float]:
    """Return a Q field's words, and its speed in quarters a minute or 0.

    Old files count in unit lengths, each of which is ``unit`` quarters.

    >>> tempo_of('"Lively" 3/8=80', 0.5), tempo_of("120", 0.5)
    (('Lively', 120.0), ('', 60.0))
    """
    words = " ".join(_QUOTED.findall(value))
    match = _SPEED.fullmatch(bare := _QUOTED.sub("", value).strip())
    if not match:
        return plain_text(words or bare), 0.0
    beat = (match["beat"] or "").strip()
    fractions = [int(top) / int(bottom or 1) for top, bottom in _FRACTION.findall(beat)]
    quarters = 4 * sum(fractions) if beat[:1].isdecimal() else unit * (sum(fractions) or 1)
    return plain_text(words), quarters * int(match["count"])


def plain_text(value: str) -> str:
    """Resolve TeX's accents and HTML's entities."""
    if "\\" not in value and "&" not in value:
        return value
    return unicodedata.normalize("NFC", _ESCAPE.sub(_unescape, html.unescape(value)))


def _unescape(match: re.Match[str]) -> str:
    code, accent, letter, ligature = match.groups()
    if code:
        return chr(int(code, 16))
    return letter + chr(_ACCENTS[accent]) if accent else _LIGATURES[ligature]


def composer_among(credits: list[str]) -> str:
    """Return the first C field that does not name an arranger, a poet or a collector."""
    return next((credit for credit in credits if not _OTHER_ROLE.search(credit)), "")


def voice_layout(directive: str, voices: list[str]) -> list[list[list[str]]]:
    """Return the parts, the staves of each and the voices on each staff.

    In ``%%score``, brackets put voices on one staff, and braces staves in one part. Voices that
    it leaves out follow.

    >>> voice_layout("S {(1 2) | 3}", ["1", "2", "3", "S"])
    [[['S']], [['1', '2'], ['3']]]
    """
    parts: list[list[list[str]]] = []
    left = dict.fromkeys(voices)
    braced: list[list[str]] | None = None
    shared: list[str] | None = None
    for word in _LAYOUT.findall(directive):
        if word in "{}":
            braced = [] if word == "{" else None
        elif word in "()":
            shared = [] if word == "(" else None
        elif word in left:
            del left[word]
            staff = [] if shared is None else shared
            part = [] if braced is None else braced
            if not staff:
                parts += [] if part else [part]
                part.append(staff)
            staff.append(word)
    return parts + [[[voice]] for voice in left]
