"""One pass over the lines of a kern file, which gives each token its voice and its time.

Each spine counts its own values. At a barline the counts must agree; a bar in which they do
not is timed again by :mod:`.alignment`.
"""

import re
from itertools import pairwise

from scorestyle.errors import ScoreError
from scorestyle.reading.draft import check_ticks
from scorestyle.reading.kern.alignment import UnevenBar, align_bar
from scorestyle.reading.kern.interpretations import TAG_SORTS, read_interpretation
from scorestyle.reading.kern.marks import MARKED_KINDS, Aside
from scorestyle.reading.kern.spines import SPINE_OPERATIONS, Spine, Spines
from scorestyle.reading.kern.tokens import ticks_of, token_reader

UNNUMBERED = -1

_BAR_NUMBER = re.compile(r"[^\t0-9]*([0-9]{1,9})")
_NOTE = re.compile(r"(?:^|\t)[\[({]*[0-9]+\.*[a-gA-Gr]")
_FINAL_BARLINE = re.compile(r"==|=[^\t]*\|!;?(?:\t|$)")
_LOOKAHEAD_LINES = 20
_MAX_MISSING = 32  # fields of a line


class Scan:
    """The tokens and signatures of a file. A position is the number of tokens before it."""

    def __init__(self, text: str, ticks_per_quarter: int, *, marks: bool) -> None:
        self.ticks_per_quarter = ticks_per_quarter
        self.spines = Spines()
        #: For each token its packed rows, its onset and its spine's ``line``.
        self.tokens: list[bytes] = []
        self.onsets: list[int] = []
        self.voices: list[int] = []
        self.bars: list[int] = []  # for each its position and its printed number
        self.meters: list[tuple[int, int, int]] = []  # position, numerator, denominator
        self.keys: list[tuple[int, int, int]] = []  # position, track, fifths
        self.records: list[str] = []  # the "!!!" lines
        self.asides: list[Aside] = []  # only if marks are wanted
        self.end = 0  # of the last whole bar

        self._marks = marks
        self._lines = text.split("\n")
        # Tabs turn into spaces when pasted, but where tabs remain one space divides a chord.
        self._separators = [r"\s{2,}|\t"] + ([] if "\t" in text else [r"\s+"])
        self._bar_position = 0
        self._line_positions: list[int] = []  # of the present bar's lines of data
        self._bar_length = 0
        self._held: dict[int, int] = {}  # ends of the notes that sound over the last barline
        self._in_step = True
        self._read_lines()
        check_ticks(self.end)
        self._check_ending()
        self._lines, self._line_positions = [], []  # saves memory

    def _read_lines(self) -> None:
        reader, marks = token_reader(self.ticks_per_quarter, self._marks), self._marks
        known, line_positions = reader.known, self._line_positions
        tokens, onsets, voices, asides = self.tokens, self.onsets, self.voices, self.asides
        spines, width = self.spines.kern, 0
        marked: list[Spine] = []
        number = 0
        try:
            for number, line in enumerate(self._lines, 1):
                if not line:
                    continue
                if line[0] in "!=* \t" or not width:
                    if line[0] == "!" and line[:3] != "!!!" and not (marks and "LO:TX:" in line):
                        continue
                    line = self._read_other_line(line.strip(), number)
                    if spines is not self.spines.kern:
                        columns, spines = self.spines.all, self.spines.kern
                        width = len(columns)
                        if marks:
                            marked = [each for each in columns if each.track.kind in MARKED_KINDS]
                    if not line:
                        continue
                    cells = self._fit(line, ".")
                elif len(cells := line.split("\t")) != width:
                    cells = self._fit(line, ".")
                line_positions.append(len(tokens))
                if marked:
                    for spine in marked:
                        if (cell := cells[spine.column]) != "." and cell[:1] not in "=*!":
                            asides.append((len(tokens), spine.track, cell))
                for spine in spines:
                    cell = cells[spine.column]
                    if cell != ".":
                        ticks, rows = known.get(cell) or reader.read(cell)
                        tokens.append(rows)
                        onsets.append(spine.end)
                        voices.append(spine.line)
                        spine.end += ticks
        except ScoreError as error:
            raise type(error)(f"line {number}: {error}") from None

    def _read_other_line(self, line: str, number: int) -> str:
        """Deal with all but plain data, and return the line if it holds data after all."""
        first = line[:1]
        if first == "=" and self.spines.all:
            self._close_bar(number)
            label = _BAR_NUMBER.match(line)
            self.bars += (self._bar_position, int(label[1]) if label else UNNUMBERED)
            if line.count("\t=") != line.count("\t") and _NOTE.search(line):
                return line  # notes stand beside the barline, as in polymetre
        elif first in "!":
            if line[:3] == "!!!":
                self.records.append(line)
            if self._marks and (line[:6] == "!!!OMD" or "LO:TX:" in line):
                self._read_texts(line)
        elif not self.spines.all:
            if line.startswith("**") and line[2:3].isalpha():
                self.bars += (len(self.tokens), UNNUMBERED)
                self.spines.begin(line.split(), self.end)
            elif _NOTE.search(line) and (self.spines.tracks or "\t" in line):
                raise ScoreError("notes stand outside any spine, which runs from **kern to *-")
        elif first == "*":
            self._interpret(line, number)
        else:
            return line
        return ""

    def _read_texts(self, line: str) -> None:
        """Keep a movement's designation, or the comments that put text into the print."""
        position = len(self.tokens)
        if line.startswith(("!!!OMD", "!!LO:TX:")):
            self.asides.append((position, None, line))
        for spine, cell in zip(self.spines.all, line.split("\t"), strict=False):
            if cell.startswith("!LO:TX:"):
                self.asides.append((position, spine.track, cell))

    def _fit(self, line: str, null: str) -> list[str]:
        """Return the cells of a line with too many or too few, if only one reading is possible."""
        width = len(self.spines.all)
        cells = [cell.strip() for cell in line.split("\t") if cell.strip()]
        if len(cells) < width:
            for separator in self._separators:
                if len(spaced := re.split(separator, line.strip())) == width:
                    return spaced
        last_kern = self.spines.kern[-1].column if self.spines.kern else -1
        missing_matter = len(cells) <= last_kern and set(cells) - {null}
        if missing_matter or set(cells[width:]) - {null} or width - len(cells) > _MAX_MISSING:
            raise ScoreError(f"found {len(cells)} field(s) for {width} spine(s)")
        return (cells + [null] * width)[:width]

    def _interpret(self, line: str, number: int) -> None:
        spines = self.spines
        cells = line.split("\t")
        if len(cells) != len(spines.all) or " " in line:
            cells = self._fit_interpretations(line, number)
        meanings = list(map(read_interpretation, cells))
        if not any(meanings):
            return
        if "**" in line:
            spines.name(cells, self._now())
        position = len(self.tokens)
        for spine, meaning in zip(spines.all, meanings, strict=False):
            if meaning is None:
                continue
            sort, value = meaning
            track = spine.track
            if sort in TAG_SORTS:
                track.tags.setdefault(sort, value)
            elif sort == "spines" or track.kind != "kern":
                continue
            elif sort == "key":
                self.keys.append((position, track.index, value))
            elif sort == "meter":
                if self.meters[-1:] != [meter := (position, value[0], value[1])]:
                    self.meters.append(meter)
                self._bar_length = 4 * self.ticks_per_quarter * value[0] // value[1]
            elif sort == "data":
                raise ScoreError(f"the note {value[:30]!r} stands in a line of interpretations")
            elif self._marks:
                self.asides.append((position, track, value))
        if SPINE_OPERATIONS.isdisjoint(cells):
            return
        if cells.count("*-") == len(cells):
            self._close_bar(number)
            self.end = max([self.end, *self._held.values()])
            self._held, self._in_step = {}, True
        self._in_step &= spines.rearrange(cells, self._now(), lambda: self._next_width(number))

    def _fit_interpretations(self, line: str, number: int) -> list[str]:
        """Return a line's cells. Only where spines change must there be one for each."""
        words = set(line.split())
        if words == {"*-"} and self._next_width(number) == 0:
            return ["*-"] * len(self.spines.all)
        if words.isdisjoint(SPINE_OPERATIONS) and "**" not in line and not _NOTE.search(line):
            return re.split(r"\s+(?=\*)", line)
        return self._fit(line, "*")

    def _next_width(self, number: int) -> int:
        """Return how many fields the section's next line has, after the line of this number."""
        for index in range(number, len(self._lines)):
            line = self._lines[index].strip()
            if line and not line.startswith("!!"):
                return 0 if line.startswith("**") else line.count("\t") + 1
        return 0

    def _next_to_play(self, number: int) -> set[int]:
        """Return the voices that play first after the barline of this number, if that is plain."""
        for line in self._lines[number : number + _LOOKAHEAD_LINES]:
            cells = line.split("\t")
            if not SPINE_OPERATIONS.isdisjoint(cells):
                break
            if len(cells) == len(self.spines.all) and _NOTE.search(line) and "q" not in line:
                return {spine.line for spine in self.spines.kern if cells[spine.column] != "."}
        return set()

    def _now(self) -> int:
        return min([spine.end for spine in self.spines.kern], default=self.end)

    def _close_bar(self, number: int) -> None:
        spines, position = self.spines.kern, len(self.tokens)
        if position == self._bar_position:
            return
        end = spines[0].end if spines else self.end
        for spine in spines:
            if spine.end != end:
                self._in_step = False
        if self._in_step:
            self.end = end
        else:
            self._align_bar(self._next_to_play(number))
        self._bar_position = position
        self._line_positions.clear()
        self._in_step = not self._held

    def _align_bar(self, next_to_play: set[int]) -> None:
        first = self._bar_position
        tokens = list(zip(self.voices[first:], ticks_of(self.tokens[first:]), strict=True))
        edges = pairwise([*self._line_positions, len(self.tokens)])
        lines = [tokens[start - first : stop - first] for start, stop in edges]
        self.onsets[first:], ends, self.end = align_bar(
            UnevenBar(lines, self.end, self._bar_length, self._held, next_to_play)
        )
        self._held = {voice: end for voice, end in ends.items() if end > self.end}
        for spine in self.spines.kern:
            spine.end = self._held.get(spine.line, self.end)

    def _check_ending(self) -> None:
        if not any(track.kind == "kern" for track in self.spines.tracks):
            kinds = ", ".join(sorted({f"**{track.kind[:20]}" for track in self.spines.tracks})[:9])
            raise ScoreError("the file has no **kern spine" + (kinds and f", only {kinds}"))
        if self.spines.kern:
            number = len(self._lines)
            while self._lines[number - 1].strip()[:1] in ("", "!"):
                number -= 1
            if not _FINAL_BARLINE.match(self._lines[number - 1].strip()):
                raise ScoreError(
                    f"line {number}: the file seems cut short: it ends with neither *- "
                    "nor a final barline"
                )
