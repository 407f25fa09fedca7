"""Excerpts of a score in staff notation, with the notes in question coloured."""

import json
import subprocess
import sys
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from scorestyle.errors import ScoreError, UsageError
from scorestyle.score.mei_writer import Bar, write_mei
from scorestyle.score.tables import Score

#: An excerpt ends with the bar in which it reaches either of these.
MAX_BARS = 32
MAX_EXCERPT_NOTES = 1500
MAX_STAVES = 8
#: Of a longer bar, as in unmeasured music, only this many quarter notes are shown.
_MAX_BAR_QUARTERS = 64
_SECONDS_PER_EXCERPT = 10
#: In percent. Verovio's unit is a tenth of a millimetre, so a staff is 29 pixels high.
_SCALE = 40


@dataclass(frozen=True)
class Engraving:
    """Some bars of a score in staff notation."""

    svg: str
    """A self-contained SVG image. Coloured notes have the class `highlighted`."""
    first_bar: int
    """The printed number of the first bar shown."""
    last_bar: int
    """That of the last."""

    @property
    def data_url(self) -> str:
        """The image as the ``src`` of an ``img``, where its styles touch nothing else."""
        return f"data:image/svg+xml;base64,{b64encode(self.svg.encode()).decode()}"

    def _repr_svg_(self) -> str:
        return self.svg


@dataclass(frozen=True)
class Cutout:
    """What to engrave; get one from :func:`cut_out`."""

    score: Score
    bars: list[Bar]
    rows: list[int]
    highlighted: Sequence[int]


def cut_out(
    score: Score,
    *,
    notes: Sequence[int] = (),
    bars: tuple[int, int] | None = None,
    quarters: tuple[float, float] | None = None,
) -> Cutout:
    """Choose the bars and the staves to show. With no argument, those are the opening ones.

    Parameters
    ----------
    notes
        Rows of ``score.notes`` to colour, as in a reason's place or a match. Their bars are
        shown, unless one of the following says otherwise.
    bars
        The printed numbers of the first and the last bar.
    quarters
        The start and the end in quarter notes, as in a passage. Whole bars are shown.
    """
    if not all(0 <= row < len(score.notes) for row in notes):
        raise UsageError(f"the score has {len(score.notes):,} notes, counted from 0")
    start, end = _span(score, notes, bars, quarters)
    shown = _bars_between(score, start, end)
    onset = score.notes["onset_ticks"]
    release = onset + score.notes["duration_ticks"]
    rows = np.flatnonzero((onset < shown[-1].end) & (release > np.maximum(onset, shown[0].start)))

    # The staves with coloured notes come first, then the outer ones, then the rest from the top.
    staff = score.notes["staff"]
    sounding = np.unique(staff[rows]).tolist()
    ranked = dict.fromkeys([*staff[list(notes)].tolist(), *sounding[-1:], *sounding])
    rows = rows[np.isin(staff[rows], list(ranked)[:MAX_STAVES])]
    if len(rows) > MAX_EXCERPT_NOTES:
        shown = shown[: max(sum(bar.start <= onset[rows[MAX_EXCERPT_NOTES]] for bar in shown), 1)]
        rows = rows[onset[rows] < shown[-1].end][: 2 * MAX_EXCERPT_NOTES]
    return Cutout(score, shown, rows.tolist(), notes)


def engrave(cutouts: Sequence[Cutout], *, width: int = 800) -> list[Engraving]:
    """Engrave with Verovio, at most ``width`` pixels wide. Several at once share its start-up.

    Raises ScoreError if Verovio fails, crashes or takes too long.
    """
    if not cutouts:
        return []
    options = {
        "scale": _SCALE,
        "pageWidth": width * 100 // _SCALE,
        "pageHeight": 60_000,  # the most that Verovio allows
        "adjustPageHeight": True,
        "adjustPageWidth": True,
        "pageMarginLeft": 80,  # browsers set the staves' names wider than Verovio expects
        "header": "none",
        "footer": "none",
        "xmlIdChecksum": True,  # equal excerpts give equal images
    }
    documents = [write_mei(cut.score, cut.bars, cut.rows, cut.highlighted) for cut in cutouts]
    try:
        done = subprocess.run(
            [sys.executable, "-P", Path(__file__).with_name("verovio_process.py")],
            input=json.dumps({"options": options, "documents": documents}).encode(),
            capture_output=True,
            timeout=_SECONDS_PER_EXCERPT * len(cutouts),
            check=True,
        )
        images = json.loads(done.stdout)
    except subprocess.SubprocessError:
        images = [None]
    if not all(images):
        raise ScoreError("these bars cannot be engraved")
    return [
        Engraving(image, cut.bars[0].number, cut.bars[-1].number)
        for image, cut in zip(images, cutouts, strict=True)
    ]


def _span(
    score: Score,
    notes: Sequence[int],
    bars: tuple[int, int] | None,
    quarters: tuple[float, float] | None,
) -> tuple[int, int]:
    """Return the first and the last tick that must be shown."""
    if quarters:
        start, end = (round(time * score.ticks_per_quarter) for time in quarters)
        return start, end - 1
    if bars:
        numbers, onsets = score.bars["number"].tolist(), score.bars["onset_ticks"]
        if bars[0] not in numbers:
            raise UsageError(f"there is no bar {bars[0]}, only {min(numbers)} to {max(numbers)}")
        first = last = numbers.index(bars[0])
        while last + 1 < len(numbers) and numbers[last] <= numbers[last + 1] <= bars[1]:
            last += 1
        return int(onsets[first]), int(onsets[last])
    if len(notes):
        onsets = score.notes["onset_ticks"][list(notes)]
        return int(onsets.min()), int(onsets.max())
    return 0, int(score.bars["onset_ticks"][:4][-1])


def _bars_between(score: Score, start: int, end: int) -> list[Bar]:
    edges = np.append(score.bars["onset_ticks"], score.length_ticks)
    first, last = (edges.searchsorted([start, end], "right") - 1).clip(0, len(edges) - 2).tolist()
    longest = _MAX_BAR_QUARTERS * score.ticks_per_quarter
    bars: list[Bar] = []
    for row in range(first, min(max(first, last) + 1, first + MAX_BARS)):
        opens, closes = edges[row : row + 2].tolist()
        if closes - opens > longest:
            opens = min(max(opens, start - start % score.ticks_per_quarter), closes - 1)
            return [*bars, Bar(int(score.bars["number"][row]), opens, min(closes, opens + longest))]
        bars.append(Bar(int(score.bars["number"][row]), opens, closes))
    return bars
