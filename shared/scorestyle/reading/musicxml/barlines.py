"""Where the barlines fall. MusicXML does not say: a bar is as long as what is in it."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Final, cast

from scorestyle.reading.clock import Time
from scorestyle.reading.strands import Strand

#: How one part fills one bar: the end of its notes; the end of its
#: rests; its longest whole-bar rest, which is not among those; the meter's length, or 0 without
#: one; and whether the bar may be short, as the first and one marked "implicit" may.
Extent = tuple[Time, Time, Time, Time, bool]
_NOTES_END: Final = 0
_METER: Final = 3


def align_bars(
    parts: Sequence[Sequence[Extent]], labels: Sequence[Sequence[str]], strands: Sequence[Strand]
) -> list[list[Time]]:
    """Return the start of each part's bars, then its end, such that the parts keep together.

    ``labels`` has each bar's number as written.
    A full bar in a shorter meter than another part's is stretched to fit, in its strand.
    """
    own = [[0, *accumulate(map(_length, part))] for part in parts]
    if own.count(own[0]) == len(own) or _have_own_barlines(parts, own):
        return own
    longest = max(labels, key=len)
    place_of_label = {label: place for place, label in reversed(list(enumerate(longest)))}
    places = [_places(part, place_of_label) for part in labels]
    bars: list[list[Extent]] = [[] for _ in longest]
    for part, part_places in zip(parts, places, strict=True):
        for extent, place in zip(part, part_places, strict=True):
            bars[place].append(extent)
    lengths = list(map(_shared_length, bars))
    if _have_different_meters(parts):
        meters = [{extent[_METER] for extent in bar} for bar in bars]
        for part, part_places, strand in zip(parts, places, strands, strict=True):
            for bar, (extent, place) in enumerate(zip(part, part_places, strict=True)):
                length = lengths[place]
                if 0 < extent[_METER] == _length(extent) < length and length in meters[place]:
                    strand.stretch_bar(bar, extent[_METER], length)
    starts = [0, *accumulate(lengths)]
    return [[starts[place] for place in (*part_places, -1)] for part_places in places]


@lru_cache(maxsize=1024)
def _length(extent: Extent) -> Time:
    """Return the length of a bar. Notes count for more than a rest that means "the whole bar"."""
    notes_end, rests_end, bar_rest, meter, may_be_short = extent
    filled = notes_end if notes_end > rests_end else rests_end
    if not filled:
        return bar_rest or meter
    return filled if may_be_short or not bar_rest else max(filled, min(bar_rest, meter))


def _shared_length(bar: Sequence[Extent]) -> Time:
    """Rests that overrun the meter are a slip if another part keeps to it; notes need the room."""
    largest = cast(Extent, tuple(map(max, zip(*bar, strict=True))))
    length, meter = _length(largest), largest[_METER]
    if length > meter > 0 and meter in map(_length, bar):
        return max(meter, largest[_NOTES_END])
    return length


def _have_own_barlines(parts: Sequence[Sequence[Extent]], starts: list[list[Time]]) -> bool:
    """Tell whether the parts' barlines differ on purpose: it takes two of these three signs."""
    end_together = len({part_starts[-1] for part_starts in starts}) == 1
    counts_differ = len({len(part) for part in parts if part}) > 1
    return end_together + counts_differ + _have_different_meters(parts) >= 2


def _have_different_meters(parts: Sequence[Sequence[Extent]]) -> bool:
    meters = [[extent[_METER] for extent in part] for part in parts if part]
    return any(len(set(bar) - {0}) > 1 for bar in set(zip(*meters, strict=False)))


def _places(part: Sequence[str], place_of_label: dict[str, int]) -> list[int]:
    """Match a part's bars to the longest part's by their labels, or failing that in order."""
    places = [place_of_label.get(label, -1) for label in part]
    is_in_order = all(before < after for before, after in pairwise([-1, *places]))
    return places if is_in_order else list(range(len(part)))
