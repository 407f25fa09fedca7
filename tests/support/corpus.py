"""A small labelled corpus of invented kern scores in three styles."""

import csv
import io
from itertools import groupby

from tests.support.invented_styles import invented_notes

#: Each invented style's period, and its two invented composers.
LABELS = {
    "chorale": ("Renaissance", ("Alpha", "Beta")),
    "invention": ("Baroque", ("Gamma", "Delta")),
    "prelude": ("Modern", ("Epsilon", "Zeta")),
}
_NAMES = ("c", "c#", "d", "e-", "e", "f", "f#", "g", "a-", "a", "b-", "b")
_VALUES = {1: "16", 2: "8", 3: "8.", 4: "4", 6: "4.", 8: "2"}


def kern_piece(style, seed, chords=120):
    """Return the bytes of a piece that depends only on the arguments."""
    lines, bar = [f"!!!OTL: {style.title()} {seed}", "**kern", "*M4/4"], 0
    for onset, notes in groupby(invented_notes(style, seed, chords), key=lambda note: note[0]):
        if onset // 16 >= bar:
            bar += 1
            lines.append(f"={bar}")
        lines.append(" ".join(_VALUES[length] + _pitch(midi) for _, length, midi in notes))
    return "\n".join([*lines, "*-", ""]).encode()


def corpus_files(per_style=8, *, first=0, chords=120):
    """Return the files by path, with a ``labels.csv``. Each work has two scores."""
    files, table = {}, io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["path", "composer", "period", "work", "style"])
    for style, (period, composers) in LABELS.items():
        for seed in range(first, first + per_style):
            path = f"{style}/{seed:03}.krn"
            files[path] = kern_piece(style, seed, chords)
            writer.writerow([path, composers[seed // 2 % 2], period, f"{style}-{seed // 2}", style])
    return {"labels.csv": table.getvalue().encode(), **files}


def write_folder(folder, files):
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    return folder


def _pitch(midi):
    name, octave = _NAMES[midi % 12], midi // 12 - 1
    return (name[0] * (octave - 3) or name[0].upper() * (4 - octave)) + name[1:]
