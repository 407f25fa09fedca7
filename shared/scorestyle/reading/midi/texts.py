"""The words of a MIDI file, for its header and its marks."""

from collections.abc import Sequence
from itertools import groupby, islice

import numpy as np

from scorestyle.reading.draft import ONSET, STAFF, Matrix
from scorestyle.reading.mark_draft import MarkDraft
from scorestyle.reading.midi.performance import Performance
from scorestyle.reading.midi.rhythm import TICKS_PER_QUARTER, to_ticks
from scorestyle.reading.midi.smf import COPYRIGHT, LYRIC, MARKER, TEMPO, TEXT
from scorestyle.reading.text import decode_text
from scorestyle.score.tables import Header

_MAX_TEXT_BYTES = 1000
_MAX_SUNG_TRACKS = 64
#: Karaoke files start a line or a verse with these, and a header field with @.
_BREAKS = " \n/\\"
#: How far from its note a syllable may stand.
_NEAR = TICKS_PER_QUARTER // 4


def header_of(performance: Performance, part_names: Sequence[tuple[bytes, str]]) -> Header:
    """Return the header, from each part's name and the name that serves if it has none."""
    titles = [text[2:] for _, _, text in performance.metas[TEXT] if text.startswith(b"@T")]
    rights = [text for _, _, text in performance.metas[COPYRIGHT]]
    given = [*(titles or [b""])[:1], *(rights or [b""])[:1], *(name for name, _ in part_names)]
    title, copyright_, *names = (" ".join(text.split()) for text in _decoded(given))
    instruments = (name or other for name, (_, other) in zip(names, part_names, strict=True))
    return Header(title=title, rights=copyright_, instruments=tuple(instruments))


def midi_marks(performance: Performance, notes: Matrix, staves: dict[int, list[int]]) -> MarkDraft:
    """Return tempos and lyrics. The notes come by onset; ``staves`` has those of each track."""
    marks, metas = MarkDraft(), performance.metas
    speed = None
    for time, _, data in sorted(metas[TEMPO], key=lambda event: event[0]):
        if (microseconds := int.from_bytes(data[:3])) and microseconds != speed:
            marks.metronomes.append((to_ticks(time), round(60e6 / microseconds, 2), False))
            speed = microseconds
    markers = metas[MARKER]
    for (time, _, _), text in zip(markers, _decoded([each[2] for each in markers]), strict=True):
        marks.add_text(to_ticks(time), 0, text)
    is_karaoke = any(text.startswith((b"@K", b"@T", b"@L")) for _, _, text in metas[TEXT])
    words = metas[LYRIC]
    if is_karaoke and not words:
        tracks = {chunk for _, chunk, text in metas[TEXT] if text.startswith((b"/", b"\\"))}
        words = [event for event in metas[TEXT] if event[1] in tracks or not tracks]
    words = [event for event in words if not event[2].startswith(b"@")]
    onsets = (
        {staff: notes[notes[:, STAFF] == staff, ONSET] for own in staves.values() for staff in own}
        if words
        else {}
    )
    for chunk, group in islice(groupby(words, key=lambda event: event[1]), _MAX_SUNG_TRACKS):
        times, _, texts = zip(*group, strict=True)
        candidates = {staff: onsets[staff] for staff in staves.get(chunk, onsets)}
        _add_lyrics(marks, np.array(list(map(to_ticks, times))), _decoded(texts), candidates)
    return marks


def _decoded(texts: Sequence[bytes]) -> list[str]:
    """Decode texts together, since one word is too little to tell its encoding by."""
    plain = (text[:_MAX_TEXT_BYTES].translate(None, b"\0\x1e") for text in texts)
    return decode_text(b" \x1e ".join(plain)).split(" \x1e ") if texts else []


def _add_lyrics(
    marks: MarkDraft, times: Matrix, texts: list[str], staves: dict[int, Matrix]
) -> None:
    """Set a track's syllables under the staff whose notes they meet most often."""
    nearest = {staff: _nearest(onsets, times) for staff, onsets in staves.items()}
    staff = min(nearest, key=lambda each: np.minimum(abs(nearest[each] - times), _NEAR).sum())
    times = np.where(abs(nearest[staff] - times) <= _NEAR, nearest[staff], times)
    # Words are marked off by spaces, or else their syllables are joined by hyphens.
    has_spaces = any(text != text.strip(" ") for text in texts)
    for onset, text, following in zip(times.tolist(), texts, [*texts[1:], " "], strict=True):
        is_apart = not has_spaces or text[-1:] in _BREAKS or following[:1] in _BREAKS
        syllable = text.strip(_BREAKS)
        marks.lyrics.append((onset, staff, 0, syllable, is_apart and not syllable.endswith("-")))


def _nearest(onsets: Matrix, times: Matrix) -> Matrix:
    after = onsets.searchsorted(times).clip(max=len(onsets) - 1)
    later, earlier = onsets[after], onsets[(after - 1).clip(min=0)]
    return np.where(later - times <= times - earlier, later, earlier)
