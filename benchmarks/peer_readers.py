"""Run in the peers' environment: ``peer_readers.py PEER REPEATS FILE...``.

For each file it prints ``result`` and JSON: the median CPU seconds from path to the peer's note
table, and that table's sounding notes; or null if the peer fails.
"""

import json
import logging
import sys
import time
import warnings
from collections import defaultdict
from fractions import Fraction
from functools import partial
from statistics import median


def partitura_reader():
    import partitura

    def read(path):
        score = partitura.load_score(path)
        return score, score.note_array()

    def notes(result):
        for part in result[0].parts:
            for note in part.notes_tied:
                times = [part.first_point.t, note.start.t, note.start.t + note.duration_tied]
                zero, start, end = part.quarter_map(times)
                if end > start:
                    yield float(start - zero), float(end - start), int(note.midi_pitch)

    return read, notes


def lytk_reader():
    import lytk

    return lambda path: lytk.to_note_array(lytk.from_musicxml(path).to_music_document()), None


def ms3_reader():
    import ms3

    def heads(table):
        for row in table.astype(object).where(table.notna(), None).itertuples():
            times = Fraction(row.quarterbeats_all_endings), 4 * Fraction(row.duration)
            yield *times, int(row.midi), row.tied in (0, -1), row.tied in (0, 1)

    return lambda path: ms3.Score(path, read_only=True).mscx.notes(), with_ties_merged(heads)


def converter21_reader():
    import converter21
    import music21

    def heads(score):
        score.toSoundingPitch(inPlace=True)
        for item in score.flatten().getElementsByClass(["Note", "Chord"]):
            times = Fraction(item.offset), Fraction(item.quarterLength)
            for head in item.notes if item.isChord else [item]:
                tie = head.tie.type if head.tie else ""
                ties = tie in ("stop", "continue"), tie in ("start", "continue")
                if not isinstance(item, music21.harmony.Harmony):
                    yield *times, head.pitch.midi, *ties

    converter21.register()
    read = partial(music21.converter.parse, format="humdrum", forceSource=True)
    return read, with_ties_merged(heads)


def with_ties_merged(heads):
    """Wrap a function that yields (onset, duration, midi, is tied back, is tied on) in order."""

    def notes(table):
        merged, tied = [], defaultdict(list)
        for onset, duration, midi, is_tied_back, is_tied_on in heads(table):
            if duration:
                if is_tied_back and tied[onset, midi]:
                    note = tied[onset, midi].pop()
                else:
                    merged.append(note := [onset, 0, midi])
                note[1] += duration
                if is_tied_on:
                    tied[onset + duration, midi].append(note)
        return [(float(onset), float(duration), midi) for onset, duration, midi in merged]

    return notes


def main():
    peer, repeats, *paths = sys.argv[1:]
    read, notes = globals()[f"{peer}_reader"]()
    warnings.simplefilter("ignore")
    logging.disable()
    for path in paths:
        try:
            times = []
            for _ in range(int(repeats)):
                start = time.process_time()
                table = read(path)
                times.append(time.process_time() - start)
            result = {"cpu_s": median(times), "notes": list(notes(table)) if notes else []}
        except Exception:
            result = None
        print("\nresult", json.dumps(result))


if __name__ == "__main__":
    main()
