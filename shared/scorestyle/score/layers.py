"""One staff's notes in one bar, arranged as notation needs them: in layers that never overlap."""

from collections import defaultdict
from dataclasses import dataclass, field

from scorestyle.score.tables import Table


@dataclass(frozen=True)
class LayerEvent:
    """A note, a chord or, with no rows, a rest. Times are in ticks."""

    start: int
    end: int
    rows: list[int] = field(default_factory=list)  # of the note table


def layers_of(notes: Table, rows: list[int], start: int, end: int) -> list[list[LayerEvent]]:
    """Return the layers of these notes, highest first. Each fills the span, with rests if need be.

    A voice keeps one layer unless its notes overlap, as they may in MIDI.
    """
    chords = defaultdict(list)
    timing = notes[["voice", "onset_ticks", "duration_ticks"]][rows].tolist()
    for row, (voice, onset, duration) in zip(rows, timing, strict=True):
        if onset < end and onset + duration > start:
            chords[voice, max(onset, start), min(onset + duration, end)].append(row)

    voices: defaultdict[int, list[list[LayerEvent]]] = defaultdict(list)
    for (voice, onset, release), chord in sorted(chords.items()):
        free = next((layer for layer in voices[voice] if layer[-1].end <= onset), None)
        if free is None:
            voices[voice].append(free := [])
        free.append(LayerEvent(onset, release, chord))

    layers = [layer for of_voice in voices.values() for layer in of_voice]
    layers.sort(key=lambda layer: -notes["midi"][[event.rows[-1] for event in layer]].mean())
    return [_with_rests(layer, start, end) for layer in layers]


def _with_rests(layer: list[LayerEvent], start: int, end: int) -> list[LayerEvent]:
    filled = []
    for event in layer:
        if event.start > start:
            filled.append(LayerEvent(start, event.start))
        filled.append(event)
        start = event.end
    return filled + [LayerEvent(start, end)] * (start < end)
