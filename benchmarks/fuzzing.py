"""Feed damaged MEI, ABC, MIDI and MuseData to the readers: ``python -m benchmarks.fuzzing``.

Each file must give a sound score or a ScoreError, within two CPU seconds.
"""

import argparse
import copy
import random
import re
import time
import traceback
import warnings
from collections import Counter
from pathlib import Path

from lxml import etree

from benchmarks.common import corpus_files, print_table
from scorestyle.errors import ScoreError
from scorestyle.reading import read_score
from scorestyle.sources.local import music21_corpus

CASES = Path(__file__).parents[1] / "tests" / "cases"
MAX_SECONDS = 2
ELEMENTS = (
    "note chord rest space beam tuplet graceGrp bTrem fTrem mRest multiRest mSpace mRpt mRpt2"
    " multiRpt beatRpt halfmRpt layer staff measure section score parts part mdiv scoreDef staffDef"
    " staffGrp layerDef keySig keyAccid meterSig meterSigGrp clef accid dot tie slur octave"
    " tupletSpan trill hairpin dynam tempo fermata artic verse syl app lem rdg choice del ossia"
    " instrDef label"
)
ATTRIBUTES = (
    "n dur dots pname oct accid accid.ges tie grace tuplet num numbase startid endid plist tstamp"
    " tstamp2 staff layer copyof sameas cue visible keysig sig count unit meter.count meter.unit"
    " trans.semi trans.diat dur.default oct.default ppq dur.ppq oct.ges pnum dis beatdef mm mm.unit"
    " midi.bpm midi.instrnum form slur syl artic func"
)
VALUES = (
    "0 1 2 3 4 7 8 -1 999999 1.5 ² x | c s ff 3s 9f i t m i1 t1 true false 1m+1 0m+2.5 9m+9 breve"
    " 2048 3+2 mixed cres"
)
ABC = (
    r"A b, ^c' __d z x Z9 [CE] +CE+ {g} | :| || [1 - > << (3 (7:0:9 ( ) & . ! !p! !<(! !<)! 0 99999"
    r' / /0 ^/ "x" [K:Bb] [K:] [M:0/0] [M:7/8] [L:1/999] [V:2] [V:] [Q:1/4=0] [Q:=9] \u00e9 \ud800'
    r" ⏎w:a-b_*| ⏎+:c ⏎V:3␣octave=-9 ⏎K:C␣perc ⏎%%score␣{(1␣2)} ⏎%%MIDI␣program␣999 ⏎X:2⏎"
    " ⏎U:T=!p! ⏎"
)


def damage_mei(data: bytes, chance: random.Random) -> bytes:
    """Rename, move, copy and remove elements, and set attributes to odd values."""
    root = etree.fromstring(data)
    for _ in range(chance.randint(1, 12)):
        elements = list(root.find("{*}music").iter("{*}*"))
        element, other = chance.choice(elements[1:] or elements), chance.choice(elements)
        action = chance.randrange(8)
        if action == 0 and element is not elements[0]:
            element.tag = chance.choice(ELEMENTS.split())
        elif action == 1:
            other.insert(chance.randint(0, len(other)), copy.deepcopy(element))
        elif action == 2 and element is not elements[0]:
            element.getparent().remove(element)
        elif action == 3 and element.attrib:
            del element.attrib[chance.choice(element.keys())]
        else:
            if action == 4:
                element = etree.SubElement(element, chance.choice(ELEMENTS.split()))
            other.set("{http://www.w3.org/XML/1998/namespace}id", name := f"i{chance.randrange(6)}")
            for attribute in chance.sample(ATTRIBUTES.split(), 4):
                is_link = attribute.endswith(("id", "copyof", "sameas", "plist"))
                element.set(attribute, f"#{name}" if is_link else chance.choice(VALUES.split()))
    return etree.tostring(root)


def damage_abc(data: bytes, chance: random.Random) -> bytes:
    """Put symbols anywhere."""
    text = data.decode()
    for _ in range(chance.randint(1, 30)):
        at = chance.randint(0, len(text))
        text = (
            text[:at] + chance.choice(ABC.split()).replace("⏎", "\n").replace("␣", " ") + text[at:]
        )
    return text.encode()


def damage_bytes(data: bytes, chance: random.Random) -> bytes:
    """Overwrite, cut out and repeat short stretches."""
    damaged = bytearray(data)
    for _ in range(chance.randint(1, 5)):
        at, source = chance.randrange(len(damaged)), chance.randrange(len(damaged))
        size = chance.choice([1, 1, 1, 2, 8])
        patch = chance.choice([chance.randbytes(size), damaged[source : source + size], b" "])
        damaged[at : at + size] = patch
    return bytes(damaged)


def seeds() -> dict[str, list[bytes]]:
    """Return small valid files, by suffix."""
    files = {each: [path.read_bytes() for path in CASES.rglob(f"*{each}")] for each in DAMAGE}
    for _, data in corpus_files("mei-samples"):
        root = etree.fromstring(data)
        for extra in [*root.findall("{*}meiHead"), *root.findall("{*}music//{*}measure")[3:]]:
            extra.getparent().remove(extra)
        files[".mei"].append(etree.tostring(root))
    for path in music21_corpus().parent.glob("musedata/testPrimitive/*/*.md"):
        files[".md"].append(re.sub(rb"(?s)measure 6\b.*", b"/END\n", path.read_bytes()))
    return files


DAMAGE = {".mei": damage_mei, ".abc": damage_abc, ".mid": damage_bytes, ".md": damage_bytes}


def outcome(data: bytes, suffix: str, shown: set[str]) -> str:
    """Read a file, and print the first of each kind of fault."""
    start = time.process_time()
    try:
        score = read_score(data, suffix, marks=True)
        ends = score.notes["onset_ticks"] + score.notes["duration_ticks"]
        if ends.max(initial=0) > score.length_ticks or time.process_time() - start > MAX_SECONDS:
            raise RuntimeError("a note ends after the score, or reading is slow")
    except ScoreError:
        return "refused"
    except Exception:
        if (trace := traceback.format_exc(limit=-2)).rpartition("Error")[0] not in shown:
            shown.add(trace.rpartition("Error")[0])
            print(trace, data[:300] if suffix == ".mid" else "")
        return "faults"
    return "read"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="of CPU time, for each format")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    warnings.simplefilter("error")
    random_ = random.Random(arguments.seed)
    table, traces = [], set[str]()
    for ending, files in seeds().items():
        counts, stop = Counter[str](), time.process_time() + arguments.seconds
        while time.process_time() < stop:
            counts[outcome(DAMAGE[ending](random_.choice(files), random_), ending, traces)] += 1
        table.append((ending, *(f"{counts[each]:,}" for each in ("read", "refused", "faults"))))
    print_table(("format", "read", "refused", "faults"), table)
