"""The columns of a Humdrum file, as they split, join, change places, begin and end."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count, filterfalse

from scorestyle.errors import LimitError, ScoreError

SPINE_OPERATIONS = frozenset({"*^", "*v", "*x", "*+", "*-"})
LYRIC_KINDS = ("text", "silbe")
#: A spine's ``line`` is its track's index times this, plus its voice.
MAX_SPINES = 4096


@dataclass(slots=True, eq=False)
class SpineTrack:
    """A spine from its ``**`` heading on, with all that split from it."""

    index: int
    section: int  # rises each time all spines end and new ones begin
    kind: str = ""  # such as "kern" or "dynam"
    #: The first interpretation of each sort that places or names the track, as {"staff": "2"}.
    tags: dict[str, str] = field(default_factory=dict)
    #: The index of the nearest kern track to its left, whose staff its marks belong to.
    beside: int = 0
    #: Of lyrics, how many other tracks of them stand between it and that one.
    verse: int = 0


@dataclass(slots=True, eq=False)
class Spine:
    """One column."""

    track: SpineTrack
    line: int
    end: int  # when its latest note or rest is over
    column: int = 0


class Spines:
    """The columns in force at the current line."""

    def __init__(self) -> None:
        self.tracks: list[SpineTrack] = []
        self.all: list[Spine] = []
        self.kern: list[Spine] = []
        self._section = -1

    def begin(self, headings: list[str], now: int) -> None:
        """Open a section with a spine for each heading."""
        self._section += 1
        self.all = [self._new_spine(now) for _ in headings]
        self.name(headings, now)

    def name(self, cells: list[str], now: int) -> None:
        """Take up the ``**`` headings in a line."""
        for spine, cell in zip(self.all, cells, strict=True):
            if cell.startswith("**") and (kind := cell[2:].lower()) != spine.track.kind:
                if spine.track.kind:
                    fresh = self._new_spine(now)
                    spine.track, spine.line, spine.end = fresh.track, fresh.line, now
                spine.track.kind = kind
        self._place(self.all)
        beside, verse = self.kern[0].track.index if self.kern else 0, 0
        for track in dict.fromkeys(spine.track for spine in self.all):
            if track.kind == "kern":
                beside, verse = track.index, 0
            track.beside, track.verse = beside, verse
            verse += track.kind in LYRIC_KINDS

    def rearrange(self, cells: list[str], now: int, next_width: Callable[[], int]) -> bool:
        """Carry out a line's operations; tell whether the spines' own counts can be trusted."""
        spines = _exchange(self.all, cells) if "*x" in cells else self.all
        groups = _join_groups(spines, cells, by_track=True)
        if cells.count("*v") > 1 + len(cells) - len(groups):
            # Neighbouring *v join into one, but encoders often mean each track's own halves.
            change = cells.count("*^") + cells.count("*+") - cells.count("*-")
            if len(groups) + change != next_width():
                groups = _join_groups(spines, cells, by_track=False)

        in_step = True
        free_lines: dict[SpineTrack, Iterator[int]] = {}
        result = []
        for cell, group in groups:
            spine = group[0]
            for other in group[1:]:
                in_step &= other.end == spine.end
                spine.end = max(spine.end, other.end)
                if other.track is spine.track:
                    spine.line = min(spine.line, other.line)
            if cell == "*-":
                in_step &= spine.end == now or spine.track.kind != "kern"
                continue
            result.append(spine)
            if cell == "*^":
                if not free_lines:
                    taken = {other.line for other in spines}
                lines = filterfalse(taken.__contains__, count(spine.track.index * MAX_SPINES))
                line = next(free_lines.setdefault(spine.track, lines))
                result.append(Spine(spine.track, line, spine.end))
            elif cell == "*+":
                in_step = False
                result.append(self._new_spine(now))
        self._place(result)
        return in_step

    def _new_spine(self, now: int) -> Spine:
        track = SpineTrack(len(self.tracks), self._section)
        self.tracks.append(track)
        _check_spine_count(len(self.tracks))
        return Spine(track, track.index * MAX_SPINES, now)

    def _place(self, spines: list[Spine]) -> None:
        _check_spine_count(len(spines))
        for column, spine in enumerate(spines):
            spine.column = column
        self.all = spines
        self.kern = [spine for spine in spines if spine.track.kind == "kern"]


def _check_spine_count(spine_count: int) -> None:
    if spine_count > MAX_SPINES:
        raise LimitError(f"the score has more than the limit of {MAX_SPINES:,} spines")


def _exchange(spines: list[Spine], cells: list[str]) -> list[Spine]:
    columns = [column for column, cell in enumerate(cells) if cell == "*x"]
    if len(columns) % 2:
        raise ScoreError("*x needs a second spine to change places with")
    result = list(spines)
    for left, right in zip(columns[::2], columns[1::2], strict=True):
        result[left], result[right] = spines[right], spines[left]
    return result


def _join_groups(
    spines: list[Spine], cells: list[str], *, by_track: bool
) -> list[tuple[str, list[Spine]]]:
    """Return each operation with its spine, or with the run of spines that it joins."""
    groups: list[tuple[str, list[Spine]]] = []
    previous = ""
    for spine, cell in zip(spines, cells, strict=True):
        if cell == previous == "*v" and (not by_track or groups[-1][1][0].track is spine.track):
            groups[-1][1].append(spine)
        else:
            groups.append((cell, [spine]))
        previous = cell
    return groups
