"""What each family and group costs, on real scores and on awkward ones.

Run with ``python -m benchmarks.extraction``. The peer is reading the same files with their marks.
"""

import time
import tracemalloc
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np

from benchmarks.common import corpus_files, print_table
from scorestyle.errors import ScoreError
from scorestyle.extraction import extract_profile, registry
from scorestyle.extraction.texture import Texture
from scorestyle.reading import read_score
from scorestyle.reading.assembly import assemble
from scorestyle.reading.draft import Draft
from scorestyle.score.tables import Score


def cost_rows() -> Iterator[tuple]:
    """A view that several families share is charged to the first that wants it."""
    kern = (file for file in corpus_files("panorama") if file[0]["path"].endswith(".krn"))
    seconds: Counter[str] = Counter()
    files = list(islice(kern, 0, None, 10))
    for row, data in files:
        start = time.process_time()
        try:
            texture = Texture(read_score(data, row["path"], marks=True))
        except ScoreError:
            continue
        seconds["reading"] += time.process_time() - start
        for name in registry.ingested_names():
            start = time.process_time()
            extract_profile(texture, [name])
            seconds[_kind(name)] += time.process_time() - start
    for name, total in seconds.items():
        yield name, f"{1000 * total / len(files):.2f}", f"{total / seconds['reading']:.2f}"


def _kind(name: str) -> str:
    if name in registry.THESIS_FAMILIES:
        return "the 117 features"
    if name in registry.group_names():
        return "the groups of arrays"
    return "the families of marks" if registry.needs_marks([name]) else "the other families"


def growth_rows() -> Iterator[tuple]:
    """Time all that ingestion extracts from random notes, and trace its peak memory."""
    names = registry.ingested_names()
    for notes in (25_000, 250_000, 2_000_000):
        at = np.arange(notes)
        held = np.where(at < 5000, notes, 1)
        for shape, onset, duration in (
            ("three voices", at // 3, at % 3 + 1),
            ("detached notes", at * 2, 1),
            ("chords of 5,000 notes", at // 5000, 1),
            ("5,000 pedal notes under a tune", at * (held == 1), held),
        ):
            score = _invented(onset, duration)
            start = time.process_time()
            extract_profile(score, names)
            seconds = time.process_time() - start
            tracemalloc.start()
            extract_profile(score, names)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            yield shape, f"{notes:,}", f"{seconds:.2f}", peak // 10**6


def _invented(onset: np.ndarray, duration: np.ndarray | int) -> Score:
    """Return a score of random pitches, with times in 16ths."""
    notes = np.zeros((len(onset), 7), np.int64)
    notes[:, 0], notes[:, 1] = onset, duration
    notes[:, 2] = np.random.default_rng(0).integers(21, 109, len(onset))
    notes[:, 5] = np.arange(len(onset)) % 3
    bars = [(start, start // 16 + 1) for start in range(0, int(onset.max()) + 1, 16)]
    return assemble(Draft("kern", 4, notes=notes, bars=bars), marks=True)


if __name__ == "__main__":
    print_table(("step", "ms per score", "÷ reading"), cost_rows())
    print_table(("random notes", "notes", "CPU s", "peak MB"), growth_rows())
