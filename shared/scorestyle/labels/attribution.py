"""Read the composer out of a header's credit, such as "Chopin (1810-1849), arr. X"."""

import html
import re
from dataclasses import dataclass
from functools import lru_cache

from scorestyle.labels.composers import Composer, Match, match_name
from scorestyle.labels.names import name_words
from scorestyle.labels.strangers import may_be_composer
from scorestyle.reading.credits import first_given

_LONGEST_CREDIT = 300
_SHORTEST_LIFE = 20
#: By how many years reference works differ on an early composer's birth or death.
_DATE_TOLERANCE = 25


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.MULTILINE)


_YEAR = r"(?:\b(?:ca?|fl|b|d|circa|born|died)\b\.? ?|\bc|[?*†~])?\d{3,4}(?:/\d+)?(?:\?|\(\?\))?"
_DATES = _pattern(rf"(?<=[(\[,]) ?{_YEAR}|{_YEAR} ?[-–—] ?(?:{_YEAR}|\?)?|(?<=[-–—]) ?\?")
_LIFE = re.compile(r"(\d{3,4})\D{0,4}[-–—]\D{0,6}(\d{3,4})")
_COMPOSED_BY = _pattern(
    r"\b(?:(?:words|lyrics) (?:and|&) music|music (?:and|&) (?:words|lyrics)|composed (?:and|&)"
    r" arranged|(?:original(?:ly)? )?(?:music|composed|composer|written)|musik|musique|m[uú]sica"
    r"|komponist)(?: by\b| von\b| de\b| ?:)|^\W*by\b"
)
_OTHER_ROLE = _pattern(
    r"^.*\((?:arr|ed)\w*\.?\)|\b(?:arr(?:\.|\b|ang\w+|eglo)|transcr\w*|trans\.|(?<=\W)ed\.|edited"
    r"|edition|editor|bearb\w*|orch\.|orchestrat\w+|harm\.|harmoni[sz]\w+|adapt\w+|revised|rev\."
    r"|lyrics?\b|words\b|text\b|poem\b|collected|typeset|engraved|(?:as )?(?:sung|played) by"
    r"|performed|fingering|completed)[^\n;)]*"
)
_DOUBT = _pattern(
    r"\?|\b(?:attr\w*|att\.|ascribed|dub(?:\.|i\w+)|doubtful|spurious|pseudo|formerly|possibly"
    r"|probably|perhaps|zugeschrieben|after|style of|school of|circle of|or)(?!\w)"
)
_NOBODY = _pattern(
    r"^\W*(?:anon(?:ym\w*|im\w*)?|an[oó]nimo|trad(?:\.|ition\w*|icional|$)|unknown|unbekannt"
    r"|inconnu|folk ?(?:song|tune)?$|volkslied|various)(?!\w)"
)
_CATALOGUE = _pattern(r"\b(?:op(?:us)?|kv?|[bh]wv|rv|hob|wq|woo|no|d)\.? ?(?:\d|[xvi]+\W).*|\\\w+")
_ASIDE = re.compile(r"\([^()]*\)?|\[[^\[\]]*\]?|\b\d{3,}\b|^\d+\. ")
_NUMBERED = re.compile(r"\d+[.)] ")
_GENERATION = _pattern(r"\((sohn|vater|[js]r\.?|ii?)\)")
_PARTS = re.compile(r"\n|\s[-–—]\s")
_PARTNERS = _pattern(r"[/&+;]|\s(?:and|und|et|with)\s")


@dataclass(frozen=True)
class Credit:
    """What a credit amounts to. With no field set, it says nothing."""

    match: Match = Match()  # noqa: RUF009
    #: The name of someone who is not in the table.
    stranger: str = ""
    #: Why it rules out any label.
    objection: str = ""

    @property
    def name(self) -> str:
        """The label that it gives: the table's name, a stranger's, or ""."""
        return self.match.composer.name if self.match.composer else self.stranger


@lru_cache(maxsize=4096)
def read_credit(text: str) -> Credit:
    """Return who a credit names, leaving out dates, arrangers, poets and catalogue numbers.

    Examples
    --------
    >>> read_credit("Chopin (1810-1849), arr. Liszt").name
    'Frédéric Chopin'
    """
    text = re.sub(r"[^\S\n]+", " ", html.unescape(text[:_LONGEST_CREDIT])).strip()
    shown = repr(" ".join(text.split()))
    if not first_given([text]):
        return Credit()
    own = _OTHER_ROLE.sub("", _COMPOSED_BY.sub("\n", _DATES.sub("", text)))
    if _DOUBT.search(own):
        return Credit(objection=f"the attribution {shown} is in doubt")
    if _NOBODY.search(own):
        return Credit(objection=f"{shown} names no composer")
    names = _names_in(own)
    if not names:
        return Credit()
    partners = [name for name in _PARTNERS.split(" ".join(names)) if name_words(name)]
    matches = _known(names)
    if len(matches) > 1 or (not matches and len(partners) > 1 and _known(partners)):
        return Credit(objection=f"{shown} names several people")
    if not matches:
        is_heading = _NUMBERED.match(text) and text.isupper()
        return Credit() if is_heading else Credit(stranger=next(filter(may_be_composer, names), ""))
    if (match := _alive_in(text, matches[0])).candidates:
        return Credit(match)
    return Credit(objection=f"the dates in {shown} point to a namesake")


def _names_in(text: str) -> list[str]:
    text = _GENERATION.sub(r" \1", _CATALOGUE.sub("", text))
    if re.fullmatch(r"\s*[\[(][^\[\]()]*[\])]\s*", text):  # an editor's supplied name
        text = text.strip()[1:-1]
    parts = (" ".join(part.split()) for part in _PARTS.split(_ASIDE.sub("", text)))
    names = (re.sub(r"(?<=\w{3})\.$", "", part.strip(" ,;:/-–—()")) for part in parts)
    return [name for name in names if name_words(name)]


def _known(names: list[str]) -> list[Match]:
    matches = dict.fromkeys(match_name(name_words(name)) for name in names)
    return [match for match in matches if match.candidates]


def _alive_in(text: str, match: Match) -> Match:
    """Keep the candidates who fit a life span in the text; dates tell namesakes apart."""
    life = _LIFE.search(text)
    if not life or int(life[2]) - int(life[1]) < _SHORTEST_LIFE:
        return match

    def years_off(composer: Composer) -> int:
        return max(
            abs(composer.born - int(life[1])), abs((composer.died or int(life[2])) - int(life[2]))
        )

    tolerance = _DATE_TOLERANCE if match.composer else 2
    fitting = tuple(c for c in match.candidates if years_off(c) <= tolerance)
    return Match(fitting) if fitting or match.composer else match
