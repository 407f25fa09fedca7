"""Reading alone, beside other readers in the same run: ``python -m benchmarks.reading``.

Each side is timed in CPU seconds from a file to its own table of notes.
"""

import argparse
import random
import time
from collections.abc import Iterator
from statistics import median

from benchmarks.common import MUSICXML, Files, files_of, print_table
from benchmarks.peers import run_peer
from scorestyle.reading import read_score
from tests.support.kern_writer import write_kern
from tests.support.random_scores import random_piece
from tests.support.xml_writers import write_musescore, write_musicxml

Row = tuple[str, str, str]
#: Scores below this many notes are the small ones.
SMALL_NOTES = 1500
REPEATS = 5

#: Format, peer, target, corpora with their suffixes, notes in a sample, and the peer's repeats.
RACES = (
    ("kern", "partitura", 50, ["lebar8"], (".krn",), 20_000, 1),
    ("MusicXML", "lytk", 2, ["twins", "music21"], MUSICXML, 60_000, REPEATS),
    ("MuseScore", "ms3", 150, ["periods"], (".mscx",), 15_000, 1),
)


def _cpu_s(name: str, data: bytes) -> float:
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        read_score(data, name)
        times.append(time.process_time() - start)
    return median(times)


def _sample(files: Files, notes_wanted: int, *, small: bool) -> tuple[Files, list[int]]:
    sample, counts = [], []
    for name, data in files:
        notes = len(read_score(data, name).notes)
        if notes and (notes < SMALL_NOTES) == small:
            sample.append((name, data))
            counts.append(notes)
        if sum(counts) >= notes_wanted and len(sample) >= 4:
            break
    return sample, counts


def _against_peers(seed: int) -> Iterator[Row]:
    for kind, peer, target, corpora, suffixes, notes_wanted, repeats in RACES:
        files = [file for corpus in corpora for file in files_of(corpus, suffixes)]
        random.Random(seed).shuffle(files)
        for size in ("small", "large"):
            sample, counts = _sample(files, notes_wanted, small=size == "small")
            results = run_peer(peer, sample, repeats=repeats)
            costs = [
                (_cpu_s(*file), result.cpu_s, count)
                for file, result, count in zip(sample, results, counts, strict=True)
                if result
            ]
            ours, theirs, notes = map(sum, zip(*costs, strict=True))
            yield (
                f"Reading {size} {kind}, against {peer}",
                f"{target}×",
                f"{theirs / ours:.1f}× ({ours * 1e6 / notes:.1f} ms per 1,000 notes)",
            )


def _long_scores(seed: int) -> Iterator[Row]:
    notes_per_bar = len(random_piece(seed, bars=100).sounding_notes()) / 100
    pieces = [random_piece(seed, bars=round(notes / notes_per_bar)) for notes in (2_000, 200_000)]
    writers = {".krn": write_kern, ".musicxml": write_musicxml, ".mscx": write_musescore}
    for suffix, write in writers.items():
        short, long = (_cpu_s(suffix, write(p)) / len(p.sounding_notes()) for p in pieces)
        what = f"Reading 200,000 notes of {suffix}, per note, against 2,000"
        yield what, "at most 1×", f"{long / short:.2f}×"


def rows(seed: int = 0) -> Iterator[Row]:
    """Yield (what, target, measured)."""
    yield from _against_peers(seed)
    yield from _long_scores(seed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="draws other samples")
    print_table(("what", "target", "measured"), rows(parser.parse_args().seed))
