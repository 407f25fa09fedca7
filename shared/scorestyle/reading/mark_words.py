"""What the words and letters over a staff mean: dynamics, their changes, and tempos."""

import re
from functools import lru_cache
from typing import NamedTuple

_MAX_LENGTH = 200
_WORD = re.compile(r"[^\W\d_]+")
#: Accents first, since fp and sff hold the letters of levels.
_DYNAMIC = re.compile(r"(?P<accent>[sr]f+z?|s|rinf\w*|f+z|f+(?=p))?(?P<level>m[pf]|p+|f+|pf)?")
_SPELT_OUT = {"piano": "p", "pia": "p", "pianissimo": "pp", "forte": "f", "fortissimo": "ff"}
_GROWING = re.compile(r"cres(?:c\w*)?|cr|anwachsend")
_FADING = re.compile(r"decres\w*|decr|dim|dimin\w*|smorz\w*|morendo|calando|perdendo\w*")
# The two long patterns are compiled on first use, so only those who read marks pay.
_TEMPO = (
    r"\b(?:grave|larg\w+|lent\w*|adag\w*|andant\w*|and\.?te|moderat\w*|mod\.?to|allegr\w*|all\.?o"
    r"|viv(?:[oae]|ace\w*|acissimo|ement)|prest\w+|maestoso|sostenuto|mosso|moto|tempo|agitato"
    r"|animat\w+|animando|tranquillo|com+odo|veloce|rubato|alla breve"
    r"|rit|rit[ae]\w+|rall\w*|accel\w*|string\b\.|stringendo|stretto|allarg\w*|slent\w*"
    r"|(?:langsam|schnell|rasch|lebhaft|geschwind|bewegt|ruhig|breit|munter|mässig|mäßig)(?:er)?"
    r"|gemächlich|getragen|gehend|zurückhaltend|zeitma(?:ss|ß)"
    r"|vif|vite|modéré\w*|anim[ée]z?|rapide|retenu|cédez|pressez|ralenti\w*|mouv\w*"
    r"|slow\w*|fast(?:er)?|quick\w*|lively|brisk\w*)\b"
)
#: A note value by name, as a symbol or as a SMuFL character, then its dots, "=" and a number.
_METRONOME = (
    r"(?:[\[(]?(?P<name>whole|half|quarter|eighth|sixteenth|16th)|(?P<sign>"
    r"[♩♪\U0001d15d-\U0001d161\ueca2-\ueca9\ue1d2-\ue1d9]))"
    r"(?P<dot>[\s\])]*(?:-?dot|[.\uecb7\ue1e7\U0001d16d]))?[\s\])]*=\s*(?:c(?:irc)?a?\.?\s*)?"
    r"(?P<count>\d{1,3}(?:\.\d+)?)(?:\s*[-\u2013]\s*\d+)?"
)
_BEAT_QUARTERS = {
    sign: quarters
    for quarters, signs in {
        4.0: ("whole", *"\U0001d15d\ueca2\ue1d2"),
        2.0: ("half", *"\U0001d15e\ueca3\ueca4\ue1d3\ue1d4"),
        1.0: ("quarter", *"♩\U0001d15f\ueca5\ueca6\ue1d5\ue1d6"),
        0.5: ("eighth", *"♪\U0001d160\ueca7\ueca8\ue1d7\ue1d8"),
        0.25: ("sixteenth", "16th", *"\U0001d161\ueca9\ue1d9"),
    }.items()
    for sign in signs
}
_METRONOME_FRAME = re.compile(r"\bM\. ?M\.?|[(\[]\s*[)\]]")


class Meaning(NamedTuple):
    """What a text says. One text may say several things, as "Allegro, p cresc." does."""

    dynamic: tuple[int, bool] | None  # its level, and whether it is an accent
    direction: int  # 1 for a crescendo, -1 for a diminuendo
    words: str  # the text without its metronome mark
    names_tempo: bool
    quarters_per_minute: float  # 0 without a metronome mark


def meaning_of(text: str) -> Meaning:
    """Interpret a direction.

    >>> meaning_of("Allegro (♩. = 80)")[2:]
    ('Allegro', True, 120.0)
    >>> meaning_of("fp cresc.")[:2]
    ((-2, True), 1)
    """
    return _meaning(text[:_MAX_LENGTH])


@lru_cache(maxsize=2048)
def _meaning(text: str) -> Meaning:
    speed = 0.0
    if "=" in text and (mark := re.search(_METRONOME, text)):
        beat = _BEAT_QUARTERS[mark["name"] or mark["sign"]] * (1.5 if mark["dot"] else 1)
        speed = beat * float(mark["count"])
        text = _METRONOME_FRAME.sub("", _METRONOME_FRAME.sub("", text.replace(mark[0], "")))
    text = " ".join(text.split())
    words = _WORD.findall(text.lower())
    # Only in lower case: "P" is a pedal or a plucked note, and "Piano" an instrument.
    dynamics = filter(None, map(_dynamic, _WORD.findall(text)[:3]))
    direction = any(map(_GROWING.fullmatch, words)) - any(map(_FADING.fullmatch, words))
    names_tempo = bool(re.search(_TEMPO, text.lower()))
    return Meaning(next(dynamics, None), direction, text, names_tempo, speed)


def _dynamic(word: str) -> tuple[int, bool] | None:
    match = _DYNAMIC.fullmatch(_SPELT_OUT.get(word, word))
    if not match or word == "s":
        return None
    letters = match["level"] or ""
    size = 1 if letters in ("mp", "mf", "pf") else min(len(letters), 6) + bool(letters)
    return size if letters.endswith("f") else -size, bool(match["accent"])
