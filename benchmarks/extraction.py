"""The cost of extraction per 1,000 notes, on ordinary, long and awkward scores.

Run with ``python -m benchmarks.extraction``. The peer is reading the same kern files.
"""

import time
import tracemalloc
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from benchmarks.common import corpus_files, print_table
from scorestyle.extraction import named_features
from scorestyle.extraction.fingerprint import extract_fingerprint
from scorestyle.extraction.texture import Texture
from scorestyle.extraction.tokens import extract_tokens
from scorestyle.reading import read_score
from scorestyle.reading.assembly import Draft, assemble
from scorestyle.score.tables import Score

HEADER = (
    "scores",
    "notes each",
    "117 features, ms",
    "tokens and fingerprint, ms",
    "both ÷ reading kern",
    "peak memory, kB",
    "stored per score, kB",
)
NOTES = 200_000


def rows() -> Iterator[tuple[str, ...]]:
    files = list(islice(corpus_files("composers19"), 0, None, 5))
    start = time.process_time()
    scores = [read_score(data, row["path"]) for row, data in files]
    reading = (time.process_time() - start) / sum(len(score.notes) for score in scores)
    yield _row("every fifth of `composers19`", scores, reading)
    yield _row("those under 500 notes", [s for s in scores if len(s.notes) < 500], reading)

    at = np.arange(NOTES)
    yield _row("one long score", [_invented(at // 3, at % 3 + 1)], reading)
    yield _row("chords of 5,000 notes", [_invented(at // 5000, 1)], reading)
    held = np.where(at < 5000, NOTES, 1)
    yield _row("5,000 pedal notes under a tune", [_invented(at * (held == 1), held)], reading)


def _invented(onset: np.ndarray, duration: np.ndarray | int) -> Score:
    """Return a score of random pitches, with times in 16ths."""
    notes = np.zeros((NOTES, 7), np.int64)
    notes[:, 0], notes[:, 1] = onset, duration
    notes[:, 2] = np.random.default_rng(0).integers(21, 109, NOTES)
    notes[:, 5] = np.arange(NOTES) % 3
    bars = [(start, start // 16 + 1) for start in range(0, int(onset.max()) + 1, 16)]
    return assemble(Draft("kern", 4, notes=notes, bars=bars))


def _row(name: str, scores: Sequence[Score], reading: float) -> tuple[str, ...]:
    named = others = stored = 0.0
    for score in scores:
        start = time.process_time()
        texture = Texture(score)
        named_features(texture.score)
        between = time.process_time()
        arrays = {**extract_tokens(texture), **extract_fingerprint(texture)}
        named, others = named + between - start, others + time.process_time() - between
        stored += sum(array.nbytes for array in arrays.values())

    longest = max(scores, key=lambda score: len(score.notes))
    tracemalloc.start()
    texture = Texture(longest)
    for extract in (
        lambda texture: named_features(texture.score),
        extract_tokens,
        extract_fingerprint,
    ):
        extract(texture)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    notes = sum(len(score.notes) for score in scores)
    return (
        name,
        f"{notes // len(scores):,}",
        f"{named / notes * 1e6:.2f}",
        f"{others / notes * 1e6:.2f}",
        f"{(named + others) / notes / reading:.2f}",
        f"{peak / len(longest.notes):.0f}",
        f"{stored / len(scores) / 1000:.1f}",
    )


if __name__ == "__main__":
    print_table(HEADER, rows())
