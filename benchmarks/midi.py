"""How much of a score survives MIDI: its notes, and the starter model's period.

The real MIDI files of the twins are all by Bach, so scores of every period are also written
as MIDI, a track for each staff or all in one, with each note held for 90% of its value.
"""

import random
from collections import Counter
from collections.abc import Iterable, Iterator

from benchmarks.common import files_of, print_table
from scorestyle.extraction import extract_profile
from scorestyle.learning.starter import starter_model
from scorestyle.reading import read_score
from scorestyle.score.tables import Score
from tests.support.midi_writer import write_midi

SAMPLE_SIZE = 100
HELD_SHARE = 0.9
Pair = tuple[Score, Score]  # from notation, from MIDI


def real_pairs() -> Iterator[Pair]:
    """Yield each MIDI file of the twins with its piece's MusicXML."""
    files = dict(files_of("twins"))
    for path, data in files.items():
        if path.endswith(".mid"):
            twin = path.replace("c.mid", "b.musicxml")
            yield read_score(files[twin], twin), read_score(data, path)


def sample(corpus: str, suffix: str = "") -> list[Score]:
    """Return some of a corpus's scores."""
    files = files_of(corpus, suffix)
    drawn = random.Random(0).sample(files, min(SAMPLE_SIZE, len(files)))
    return [read_score(data, path) for path, data in drawn]


def through_midi(score: Score, *, one_track: bool) -> Pair:
    """Return a score, and what is read from a MIDI file of it."""
    unit = score.ticks_per_quarter
    tracks: dict[int, list[tuple[float, float, int]]] = {}
    rows = score.sounding_notes[["staff", "onset_ticks", "duration_ticks", "midi"]].tolist()
    for staff, onset, duration, midi in sorted(rows):
        note = (onset / unit, HELD_SHARE * duration / unit, midi)
        tracks.setdefault(0 if one_track else staff, []).append(note)
    meters = [(onset / unit, beats, value) for onset, beats, value in score.meters.tolist()]
    if len(score.bars) > 1 and meters:
        upbeat = score.bars["onset_ticks"][1] / unit
        if upbeat < 4 * meters[0][1] / meters[0][2]:
            meters[:1] = [(0, round(8 * upbeat), 32), (upbeat, *meters[0][1:])]
    data = write_midi(tracks.values(), meters=meters, fifths=int(score.keys["fifths"][0]))
    return score, read_score(data, "score.mid")


def agreement(pairs: Iterable[Pair]) -> list[str]:
    """Return how many pairs get the same period, and the shares of notes that match."""
    model = starter_model("period")
    matches: Counter[str] = Counter()
    same_period = count = notes = 0
    for pair in pairs:
        profiles = [extract_profile(score, model.reads) for score in pair]
        first, second = model.probabilities(profiles).argmax(axis=1)
        same_period, count = same_period + int(first == second), count + 1
        notes += len(pair[0].sounding_notes)
        for column in ("midi", "duration_ticks", "spelling"):
            matches[column] += (_notes(pair[0], column) & _notes(pair[1], column)).total()
    return [f"{same_period} of {count}", *(f"{found / notes:.1%}" for found in matches.values())]


def _notes(score: Score, column: str) -> Counter[tuple[float, int, float]]:
    unit = score.ticks_per_quarter
    notes = score.sounding_notes
    values = notes[column] / (unit if column.endswith("ticks") else 1)
    return Counter(zip(notes["onset_ticks"] / unit, notes["midi"], values, strict=True))


def rows() -> Iterator[list[str]]:
    """Yield the table's rows."""
    yield ["twins, real MIDI files", *agreement(real_pairs())]
    for name, scores in (("periods", sample("periods")), ("twins' songs", sample("twins", ".mxl"))):
        for layout, one_track in (("a track a staff", False), ("one track", True)):
            pairs = (through_midi(score, one_track=one_track) for score in scores)
            yield [f"{name}, {layout}", *agreement(pairs)]


if __name__ == "__main__":
    print_table(("scores", "same period", "onset and pitch", "with value", "with spelling"), rows())
