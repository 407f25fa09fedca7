"""Tables of the features of files: a row per score, per window of bars or per part."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from scorestyle.errors import UsageError
from scorestyle.extraction import extract_profile, named_features, registry
from scorestyle.score.bars import count_bars, whole_bars
from scorestyle.score.excerpts import excerpt, part_of
from scorestyle.score.tables import Score
from scorestyle.sources.found import Unreadable
from scorestyle.workflows.files import Result, map_scores
from scorestyle.workflows.inputs import OnSkip, ScoreInput

Row = list[Any]
_PATTERN_COLUMNS = ("block", "key", "pattern", "count", "share")


@dataclass(frozen=True)
class Tabulation:
    """What to measure in each score. :func:`plan_tabulation` makes one from a user's options."""

    families: tuple[str, ...]
    window: int | None = None
    by_part: bool = False
    #: A row for each of the default model's patterns, in place of one row of features.
    patterns: bool = False

    @property
    def columns(self) -> list[str]:
        """The names of a row's cells. Callers put ``file`` before them."""
        return [
            *(("part", "part_name") if self.by_part else ()),
            *(("first_bar", "last_bar") if self.window else ()),
            *(_PATTERN_COLUMNS if self.patterns else ()),
            *(feature.name for feature in registry.features_of(self.families)),
        ]

    @property
    def needs_marks(self) -> bool:
        """Whether scores must be read with their marks."""
        return registry.needs_marks(self.families)

    def count_passages(self, score: Score) -> int:
        """Return how many wholes, parts or windows of a score will be measured."""
        parts = len(np.unique(score.notes["part"])) if self.by_part else 1
        return parts * (len(_windows(score, self.window)) if self.window else 1)

    def rows(self, score: Score) -> list[Row]:
        """Return one score's rows, by part and then by bar; NaN where a value is undefined."""
        windows = _windows(score, self.window) if self.window else []
        rows = []
        for place, part in _parts(score) if self.by_part else [((), score)]:
            passages = ((bars, excerpt(part, *span)) for bars, span in windows)
            for bars, passage in passages if windows else [((), part)]:
                rows += [[*place, *bars, *cells] for cells in self._measure(passage)]
        return rows

    def _measure(self, score: Score) -> Sequence[Sequence[Any]]:
        if not self.patterns:
            return [named_features(score, self.families).tolist()]
        from scorestyle.extraction.patterns.style import pattern_counts

        return pattern_counts(extract_profile(score, ["style"]))

    def run(
        self,
        inputs: "ScoreInput | Iterable[ScoreInput]",
        *,
        jobs: int = 1,
        on_skip: OnSkip | None = None,
    ) -> Iterator[Result[list[Row]] | Unreadable]:
        """Yield each score's rows, or why it has none. The parameters are ``map_scores``'s."""
        return map_scores(self.rows, inputs, jobs=jobs, marks=self.needs_marks, on_skip=on_skip)


def plan_tabulation(
    family: str | Iterable[str] | None = None,
    window: int | None = None,
    by: str | None = None,
    *,
    patterns: bool = False,
) -> Tabulation:
    r"""Check a user's options for a table of features.

    Parameters
    ----------
    family
        Names of families, or ``"all"``. By default the 117 features of the thesis.
    window
        A row for every run of this many bars. An upbeat joins the first; the last may be short.
    by
        ``"part"`` gives a row for each part that has notes.
    patterns
        Count the default model's patterns instead, with a row for each that occurs.

    Examples
    --------
    >>> plan = plan_tabulation("pitch", window=1)
    >>> plan.columns[:3]
    ['first_bar', 'last_bar', 'p_min']
    >>> [result] = plan.run(b"**kern\n*M1/4\n=1\n4c\n=2\n4d\n*-\n")
    >>> [row[:3] for row in result.value]
    [[1, 1, 60.0], [2, 2, 62.0]]
    """
    if window is not None and not (isinstance(window, int | np.integer) and window > 0):
        raise UsageError(f"a window is a whole number of bars from 1, not {window!r}")
    if by not in (None, "part"):
        raise UsageError(f"features can be given by 'part', not by {by!r}")
    if patterns and family:
        raise UsageError("ask for patterns or for families, not both: their rows differ")
    families = () if patterns else registry.choose_families(family)
    return Tabulation(families, window, by is not None, patterns)


def row_as_json(columns: Sequence[str], row: Iterable[object]) -> dict[str, object]:
    """Name a row's cells, with None for NaN, which JSON lacks.

    >>> row_as_json(["file", "p_min"], ["drums.mid", math.nan])
    {'file': 'drums.mid', 'p_min': None}
    """
    cells = (None if isinstance(cell, float) and math.isnan(cell) else cell for cell in row)
    return dict(zip(columns, cells, strict=True))


def _parts(score: Score) -> Iterator[tuple[tuple, Score]]:
    """Yield each part with its number from 1 and its name."""
    names = score.header.instruments
    for part in np.unique(score.notes["part"]).tolist():
        yield (part + 1, names[part] if part < len(names) else ""), part_of(score, part)


def _windows(score: Score, size: int) -> list[tuple[tuple, tuple[int, int]]]:
    """Return each window's printed first and last bar, and its rows of ``score.bars``."""
    bars = whole_bars(score)
    upbeat = len(bars) - count_bars(score)
    firsts = [0, *range(upbeat + size, len(bars), size)]
    rows = score.bars["onset_ticks"].searchsorted(bars["onset_ticks"][firsts]).tolist()
    numbers = bars["number"].tolist()
    printed = [
        (numbers[a], numbers[b - 1]) for a, b in zip(firsts, [*firsts[1:], len(bars)], strict=True)
    ]
    return list(zip(printed, zip(rows, [*rows[1:], len(score.bars)], strict=True), strict=True))
