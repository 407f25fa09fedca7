"""Our notes beside Verovio's in the MEI samples: ``python -m benchmarks.mei``.

Verovio's time map gives notes as written, and moves them for grace notes and arpeggios. So both
sides read each file without those, and without ties, octave lines and transpositions. Onsets
are compared within their bars. ``--show`` lists the bars that differ.
"""

import argparse
from collections import Counter
from collections.abc import Iterator

import verovio
from lxml import etree

from benchmarks.common import corpus_files, print_table
from scorestyle.reading import read_score

#: The bar's index, the onset in it and the duration in quarters, and the MIDI number.
Note = tuple[int, float, float, int]


def as_written(data: bytes) -> bytes:
    """Return a file without what the two sides treat differently by design."""
    root = etree.fromstring(data)
    for grace in root.xpath("//*[@grace]"):
        grace.getparent().remove(grace)
    etree.strip_elements(root, "{*}tie", "{*}arpeg", "{*}octave", "{*}graceGrp")
    etree.strip_attributes(root, "tie", "trans.semi", "trans.diat")
    return etree.tostring(root)


def our_notes(data: bytes) -> Counter[Note]:
    """Return the notes that we read."""
    score = read_score(data, "score.mei")
    notes, unit = score.sounding_notes, score.ticks_per_quarter
    onsets = (notes["onset_ticks"] - score.bars["onset_ticks"][notes["bar"]]) / unit
    columns = (
        notes["bar"],
        onsets.round(3),
        (notes["duration_ticks"] / unit).round(3),
        notes["midi"],
    )
    return Counter(zip(*(column.tolist() for column in columns), strict=True))


def verovio_notes(data: bytes) -> Counter[Note]:
    """Return the notes of Verovio's time map; none if it cannot load the file."""
    toolkit = verovio.toolkit()
    toolkit.setOptions({"breaks": "none", "mdivAll": True, "expandNever": True})
    starts, notes, bar, barline = {}, Counter[Note](), -1, 0.0
    if not toolkit.loadData(data.decode()):
        return notes
    for moment in toolkit.renderToTimemap({"includeMeasures": True}):
        now = moment["qstamp"]
        if "measureOn" in moment:
            bar, barline = bar + 1, now
        starts |= dict.fromkeys(moment.get("on", ()), (bar, now - barline, now))
        for note in moment.get("off", ()):
            index, onset, start = starts[note]
            pitch = toolkit.getMIDIValuesForElement(note).get("pitch", 0)
            notes[index, round(onset, 3), round(now - start, 3), pitch] += 1
    return notes


def kinds_of_difference(ours: Counter[Note], theirs: Counter[Note]) -> Counter[str]:
    """Count our notes by whether Verovio has them, has them in another pitch, or neither."""
    times = [Counter(note[:3] for note in each.elements()) for each in (ours, theirs)]
    same, timed = (ours & theirs).total(), (times[0] & times[1]).total()
    return Counter(notes=ours.total(), same=same, pitch=timed - same, time=ours.total() - timed)


def rows(show: bool) -> Iterator[tuple[object, ...]]:
    """Yield a row for each file that differs, and one for all."""
    totals = Counter[str]()
    columns = ("notes", "same", "pitch", "time")
    for row, data in corpus_files("mei-samples"):
        ours, theirs = our_notes(as_written(data)), verovio_notes(as_written(data))
        if not theirs:
            yield row["path"], ours.total(), "Verovio fails", "", ""
            continue
        counts = kinds_of_difference(ours, theirs)
        totals.update(counts, files=1, identical=ours == theirs)
        if ours != theirs:
            yield row["path"], *(counts[column] for column in columns)
        sides = {"ours": ours - theirs, "Verovio": theirs - ours}
        for bar in sorted({note[0] for each in sides.values() for note in each}) if show else ():
            for side, notes in sides.items():
                print(f"  {bar} {side}:", *sorted(note[1:] for note in notes if note[0] == bar))
    yield f"{totals['identical']} of {totals['files']} identical", *(totals[c] for c in columns)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", action="store_true", help="list the bars that differ")
    verovio.enableLog(verovio.LOG_OFF)
    header = ("file", "notes", "same", "other pitch", "other time")
    print_table(header, rows(parser.parse_args().show))
