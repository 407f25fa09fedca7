"""Keys that kern files state, and the analysts' labels inside the DCML corpora's files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from lxml import etree

from benchmarks.common import corpus_files
from scorestyle.errors import ScoreError
from scorestyle.reading import read_score
from scorestyle.score.tables import Score

#: In these collections the stated key merely restates the key signature, whatever the piece's
#: final: a motet on G with one flat says F major, and a sonata in A with two sharps says D major.
SIGNATURE_ONLY = ("1520s", "tasso", "jrp", "polyrhythm", "corelli")

_STATED = re.compile(rb"(?m)^(?:\*[^\t\n]*\t)*?\*([A-Ga-g][#-]?):(\w*)")
_LABEL = re.compile(r"\.?(?:([A-Ga-g][#b]*)\.)?(?:((?:[#b]*[IViv]+/?)+)\.)?")
_NUMERALS = ("I", "II", "III", "IV", "V", "VI", "VII")
_DEGREES = ((0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 10))
_VALUES = ("long", "breve", "whole", "half", "quarter", "eighth", "16th", "32nd", "64th", "128th")


@dataclass(frozen=True)
class Keyed:
    """A score with the key that its file gives: the tonic's pitch class, plus 12 if minor."""

    row: dict[str, str]
    data: bytes
    score: Score
    key: int
    is_modal: bool = False
    #: Onsets in ticks, each with the local key from then on, or with a type of cadence.
    local_keys: tuple[tuple[int, int], ...] = ()
    cadences: tuple[tuple[int, str], ...] = ()


def stated_keys() -> Iterator[Keyed]:
    """Yield each distinct kern score of three corpora that states a key."""
    seen = set()
    for corpus in ("composers19", "periods", "panorama"):
        for row, data in corpus_files(corpus):
            stated = row["path"].endswith(".krn") and _STATED.search(data)
            if not stated or hash(data) in seen:
                continue
            seen.add(hash(data))
            try:
                score = read_score(data, row["path"])
            except ScoreError:
                continue
            row = {"collection": "corelli" if "/corelli/" in row["path"] else "kernscores", **row}
            yield Keyed(row, data, score, _key(stated[1].decode()), bool(stated[2]))


def analysed_scores() -> Iterator[Keyed]:
    """Yield each DCML score of panorama that has harmony labels."""
    for row, data in corpus_files("panorama"):
        if row["collection"] != "dcml":
            continue
        score = read_score(data, row["path"])
        home, local_keys, cadences = None, [], []
        for quarters, label in sorted(_labels(data)):
            ticks = round(quarters * score.ticks_per_quarter)
            named, numerals = _LABEL.match(label).groups()
            if named and home is None:
                home = _key(named)
                local_keys.append((0, home))
            if numerals and home is not None:
                local_keys.append((ticks, _local_key(numerals, home)))
            cadences += [(ticks, kind) for kind in re.findall(r"\|([A-Z]+)", label)]
        if home is not None:
            yield Keyed(row, b"", score, home, False, tuple(local_keys), tuple(cadences))


def _key(name: str) -> int:
    sharps = name.count("#") - name.count("-") - name[1:].count("b")
    return ("C.D.EF.G.A.B".index(name[0].upper()) + sharps) % 12 + 12 * name[0].islower()


def _local_key(numerals: str, key: int) -> int:
    """Follow a label such as ``V/iii`` from the right."""
    for numeral in reversed(numerals.strip("/").split("/")):
        degree = _DEGREES[key // 12][_NUMERALS.index(numeral.lstrip("#b").upper())]
        key = (key + degree + numeral.count("#") - numeral.count("b")) % 12 + 12 * numeral.islower()
    return key


def _labels(data: bytes) -> Iterator[tuple[Fraction, str]]:
    """Yield each harmony label of a MuseScore 3 file, with its onset in quarter notes."""
    staves = etree.fromstring(data).findall("Score/Staff")
    starts, meter = [Fraction(0)], Fraction(1)
    for bar in _bars(staves[0]):
        if (signature := bar.find(".//TimeSig")) is not None:
            meter = Fraction(int(signature.findtext("sigN")), int(signature.findtext("sigD")))
        starts.append(starts[-1] + Fraction(bar.get("len", meter)))
    for staff in staves:
        for start, bar in zip(starts, _bars(staff), strict=False):
            for voice in bar.xpath("voice[Harmony]"):
                yield from ((4 * (start + time), text) for time, text in _in_voice(voice))


def _bars(staff: etree.Element) -> list[etree.Element]:
    return staff.xpath("Measure[not(multiMeasureRest)]")


def _in_voice(voice: etree.Element) -> Iterator[tuple[Fraction, str]]:
    time, scales = Fraction(0), [Fraction(1)]
    for element in voice:
        value = element.findtext("durationType")
        if element.tag == "Harmony":
            yield time, element.findtext("name", "")
        elif element.tag == "location":
            time += Fraction(element.findtext("fractions", "0"))
        elif element.tag == "Tuplet":
            normal, actual = (int(element.findtext(n)) for n in ("normalNotes", "actualNotes"))
            scales.append(scales[-1] * normal / actual)
        elif element.tag == "endTuplet" and len(scales) > 1:
            scales.pop()
        elif value in _VALUES and not any(_is_grace(child.tag) for child in element):
            dotted = 2 - Fraction(1, 2 ** int(element.findtext("dots", "0")))
            time += Fraction(4, 2 ** _VALUES.index(value)) * dotted * scales[-1]


def _is_grace(tag: str) -> bool:
    return tag.startswith("grace") or tag in ("acciaccatura", "appoggiatura")
