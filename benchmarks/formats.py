"""The cost of reading each format: ``python -m benchmarks.formats``.

Each file is read several times in turn with all the others, and its least CPU time counts.
"""

import random
import time
from collections.abc import Iterator
from itertools import product

from benchmarks.common import MUSICXML, Files, files_of, print_table
from scorestyle.reading import read_score, split_scores
from scorestyle.reading.container import unpack_score

REPEATS = 3
TUNES = 500


def samples() -> dict[str, Files]:
    """Return the files of each row. XML is unpacked first, as the others need not be."""

    def unpacked(suffixes: tuple[str, ...]) -> Files:
        return [
            (suffixes[0], unpack_score(data, suffixes)) for _, data in files_of("twins", suffixes)
        ]

    tunes = [tune for book in files_of("music21", ".abc") for tune in split_scores(*book)]
    return {
        "MusicXML, `twins`": unpacked(MUSICXML),
        "MuseScore, `twins`": unpacked((".mscx", ".mscz")),
        "kern, `twins`": files_of("twins", ".krn"),
        "MEI samples": files_of("mei-samples"),
        "ABC, music21's tunes": random.Random(0).sample(tunes, TUNES),
        "MIDI, `twins`": files_of("twins", ".mid"),
    }


def rows() -> Iterator[tuple[object, ...]]:
    """Yield each format's notes, and microseconds for a note without marks and with them."""
    files = samples()
    least: dict[tuple[str, bool, int], float] = {}
    for _, kind, marks in product(range(REPEATS), files, (False, True)):
        for index, (name, data) in enumerate(files[kind]):
            start = time.process_time()
            read_score(data, name, marks=marks)
            seconds = time.process_time() - start
            least[kind, marks, index] = min(seconds, least.get((kind, marks, index), seconds))
    for kind, each in files.items():
        notes = sum(len(read_score(data, name).notes) for name, data in each)
        totals = (sum(least[kind, marks, at] for at in range(len(each))) for marks in (False, True))
        yield kind, len(each), f"{notes:,}", *(f"{total * 1e6 / notes:.1f}" for total in totals)


if __name__ == "__main__":
    print_table(("files", "count", "notes", "µs a note", "with marks"), rows())
