"""The cost of reading MEI, ABC and MIDI, beside MusicXML's: ``python -m benchmarks.formats``.

Each file is read several times in turn with all the others, and its least CPU time counts.
"""

import random
import time
from collections.abc import Iterator

from benchmarks.common import corpus_files, print_table
from scorestyle.reading import read_score, split_scores
from scorestyle.reading.container import unpack_score
from scorestyle.sources.local import music21_corpus

Files = list[tuple[str, bytes]]
REPEATS = 3
TUNES = 500


def samples() -> dict[str, Files]:
    """Return the files of each row. MusicXML is unpacked first, as the others need not be."""
    twins = [(row["path"], data) for row, data in corpus_files("twins")]
    books = sorted(music21_corpus().rglob("*.abc"))
    tunes = [tune for book in books for tune in split_scores(book.name, book.read_bytes())]
    return {
        "MusicXML, twins": [
            ("score.musicxml", unpack_score(data, (".musicxml", ".xml")))
            for name, data in twins
            if name.endswith((".mxl", ".musicxml", ".xml"))
        ],
        "MEI, samples": [(row["path"], data) for row, data in corpus_files("mei-samples")],
        f"ABC, {TUNES} of music21's tunes": random.Random(0).sample(tunes, TUNES),
        "MIDI, twins": [(name, data) for name, data in twins if name.endswith(".mid")],
    }


def rows() -> Iterator[tuple[object, ...]]:
    """Yield each format's notes, microseconds for a note, and ratio to MusicXML."""
    files = samples()
    seconds = {kind: [float("inf")] * len(each) for kind, each in files.items()}
    notes = {kind: [0] * len(each) for kind, each in files.items()}
    for _ in range(REPEATS):
        for kind, each in files.items():
            for index, (name, data) in enumerate(each):
                start = time.process_time()
                notes[kind][index] = len(read_score(data, name).notes)
                seconds[kind][index] = min(seconds[kind][index], time.process_time() - start)
    costs = {kind: sum(seconds[kind]) / sum(notes[kind]) for kind in files}
    for kind, cost in costs.items():
        ratio = cost / costs["MusicXML, twins"]
        yield kind, len(files[kind]), f"{sum(notes[kind]):,}", f"{cost * 1e6:.1f}", f"{ratio:.2f}×"


if __name__ == "__main__":
    print_table(("files", "count", "notes", "µs a note", "against MusicXML"), rows())
