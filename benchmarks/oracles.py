"""Our notes beside those of converter21 (kern), partitura (MusicXML) and ms3 (MuseScore).

Run ``python -m benchmarks.oracles``. Files that differ are named on standard error.
"""

import argparse
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from benchmarks.common import MUSICXML, files_of, print_table
from benchmarks.peers import run_peer
from scorestyle.errors import ScoreError
from scorestyle.reading import read_score
from tests.support.random_scores import sounding_notes

Notes = Counter[tuple[float, ...]]
#: Each oracle's suffixes, its corpora, and how many files are drawn from each.
ORACLES = {
    "converter21": (".krn", ("periods", "composers19", "lebar8", "haydn-mozart", "twins"), 20),
    "partitura": (MUSICXML, ("musicxml-suite", "twins", "music21"), 40),
    "ms3": (".mscx", ("periods", "twins"), 40),
}


def _counted(notes: Iterable[Sequence[float]]) -> Notes:
    # The small offset keeps exact halves from rounding either way by floating-point error.
    return Counter(tuple(round(float(value) + 1e-7, 3) for value in note) for note in notes)


def _ours(name: str, data: bytes) -> Notes:
    return _counted(sounding_notes(read_score(data, name)))


def _agreement(
    label: str, pairs: list[tuple[str, Notes, Notes]], failed: int
) -> tuple[object, ...]:
    for name, ours, theirs in pairs:
        if ours != theirs:
            sides = [
                f"{only.total()} {sorted(only)[:2]}" for only in (ours - theirs, theirs - ours)
            ]
            print(f"{name}: only ours {sides[0]}; only theirs {sides[1]}", file=sys.stderr)
    identical = sum(ours == theirs for _, ours, theirs in pairs)
    shared = sum((ours & theirs).total() for _, ours, theirs in pairs)
    total = sum(max(ours.total(), theirs.total()) for _, ours, theirs in pairs)
    return label, len(pairs) + failed, failed, identical, f"{total:,}", f"{shared / total:.2%}"


def against_oracle(peer: str, corpus: str, sample_size: int) -> tuple[object, ...]:
    """Return the row for a sample of one corpus."""
    files = files_of(corpus, ORACLES[peer][0])
    sample = random.Random(corpus).sample(files, min(sample_size, len(files)))
    pairs = []
    for (name, data), result in zip(sample, run_peer(peer, sample), strict=True):
        if result:
            try:
                ours = _ours(name, data)
            except ScoreError:
                ours = Counter()
            pairs.append((f"{corpus}/{name}", ours, _counted(result.notes)))
    return _agreement(f"{corpus}, {peer}", pairs, len(sample) - len(pairs))


def between_twins() -> tuple[object, ...]:
    """Return the row for each song's .mscz against the .mxl exported from it."""
    songs = defaultdict(list)
    for name, data in sorted(files_of("twins", (".mscz", ".mxl"))):
        songs[name.rpartition("/")[0]].append(_ours(name, data))
    return _agreement("twins, .mxl and .mscz", [(name, *two) for name, two in songs.items()], 0)


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, help="files from each corpus")
    size = parser.parse_args().sample
    rows = [
        against_oracle(peer, corpus, size or usual_size)
        for peer, (_, corpora, usual_size) in ORACLES.items()
        for corpus in corpora
    ]
    header = ("corpus", "files", "oracle fails", "identical", "notes", "notes that agree")
    print_table(header, [*rows, between_twins()])


if __name__ == "__main__":
    main()
