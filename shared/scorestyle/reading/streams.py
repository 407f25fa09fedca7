"""A music21 stream as a Score. music21 is imported only by whoever made the stream."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from scorestyle.errors import ScoreError
from scorestyle.reading.assembly import assemble
from scorestyle.reading.clock import QUARTER, Clock, Time
from scorestyle.reading.credits import first_given
from scorestyle.reading.draft import IN_CHORD, ORNAMENT, STEPS, TIE_START, TIE_STOP
from scorestyle.reading.mark_draft import MarkDraft
from scorestyle.reading.signatures import concert_key, interval_in_fifths
from scorestyle.reading.tracks import Track, join_tracks
from scorestyle.score.marks import Articulation
from scorestyle.score.tables import Header, Score

_TIES = {"start": TIE_START, "stop": TIE_STOP, "continue": TIE_START | TIE_STOP}
#: By music21's classes. A subclass comes before its base.
_ARTICULATIONS = {
    "Staccatissimo": (Articulation.STACCATISSIMO,),
    "Spiccato": (Articulation.STACCATISSIMO,),
    "Staccato": (Articulation.STACCATO,),
    "DetachedLegato": (Articulation.STACCATO, Articulation.TENUTO),
    "Tenuto": (Articulation.TENUTO,),
    "StrongAccent": (Articulation.MARCATO,),
    "Accent": (Articulation.ACCENT,),
}
_ORNAMENTS = {"Trill", "GeneralMordent", "Turn", "Tremolo"}
_MAX_DENOMINATOR = 2**16 - 1


def score_from_stream(stream: Any, *, marks: bool = False) -> Score:
    """Convert a music21 stream, which stays as it is.

    Parameters
    ----------
    stream
        A Score, a Part, a Measure or a plain Stream of notes.
    marks
        Whether to take its dynamics, tempos, articulations, slurs, fermatas and lyrics as well.

    Examples
    --------
    >>> import music21
    >>> stream = music21.converter.parse("tinyNotation: 3/4 c4 e g")
    >>> score_from_stream(stream).notes["midi"].tolist()
    [60, 64, 67]
    """
    if "Opus" in stream.classes:
        if len(stream.scores) != 1:
            raise ScoreError(f"the Opus holds {len(stream.scores)} scores: pass each by itself")
        stream = stream.scores[0]
    staves = list(stream.getElementsByClass("Part")) or [stream]
    clock, tracks = Clock(), []
    onsets: dict[int, tuple[Time, int]] = {}
    for index, staff in enumerate(staves):
        reader = _Staff(index, clock, onsets, marks)
        reader.read(staff, stream)
        tracks.append(reader.track)
    if tracks[0].marks:
        _add_spanners(tracks[0].marks, stream, onsets)
    # The stream has its own offsets, which must not be moved.
    for track in tracks:
        track.barlines = max((each.barlines for each in tracks), key=len)
    draft = join_tracks([tracks], "music21", clock.scale)
    draft.staff_parts = _parts(staves, stream)
    firsts = [staves[draft.staff_parts.index(part)] for part in sorted(set(draft.staff_parts))]
    draft.header = _header(
        stream.metadata, [getattr(each, "partName", "") or "" for each in firsts]
    )
    return assemble(draft, marks=marks)


class _Staff:
    """Reads one staff into a track, and notes in ``onsets`` where each element stands."""

    def __init__(
        self, index: int, clock: Clock, onsets: dict[int, tuple[Time, int]], marks: bool
    ) -> None:
        self.track = Track(marks=MarkDraft() if marks else None)
        self._index, self._clock, self._onsets = index, clock, onsets
        self._semitones = self._fifths = self._key = 0

    def read(self, staff: Any, score: Any) -> None:
        pitch_states = (staff.atSoundingPitch, score.atSoundingPitch)
        is_written = next((not state for state in pitch_states if state != "unknown"), False)
        barlines: list[Time] = []
        elements = sorted(self._walk(staff, 0, 0), key=lambda row: row[0])
        for onset, voice, element in elements:
            classes = element.classSet
            self._onsets[id(element)] = (onset, self._index)
            if "Measure" in classes:
                self.track.numbers |= {len(barlines): element.number} if element.number else {}
                barlines.append(onset)
            elif "TimeSignature" in classes:
                self.track.meters.append((onset, element.numerator, element.denominator))
            elif "KeySignature" in classes:
                self._key = element.sharps or 0
                self._add_key(onset)
            elif "Instrument" in classes and is_written:
                self._transpose(element.transposition)
                self._add_key(onset)
            elif "GeneralNote" in classes and "Harmony" not in classes:
                self._add_sound(element, onset, voice)
            elif self.track.marks:
                _add_direction(self.track.marks, element, onset, self._index)
        end = self._ticks(staff.highestTime)
        self.track.barlines = [*(barlines or self._implied_barlines(end)), end]

    def _walk(self, stream: Any, start: Time, voice: int) -> Iterator[tuple[Time, int, Any]]:
        voices = 0
        for element in stream.elements:
            onset = start + self._ticks(stream.elementOffset(element))
            yield onset, voice, element
            if element.isStream:
                voices += "Voice" in element.classSet
                yield from self._walk(element, onset, max(voice, voices - 1))

    def _ticks(self, quarters: float | Fraction) -> Time:
        exact = Fraction(quarters).limit_denominator(_MAX_DENOMINATOR)
        return self._clock.ticks(exact.numerator * QUARTER, exact.denominator)

    def _implied_barlines(self, end: Time) -> list[Time]:
        """Return the barlines of a stream without measures: in 4/4, until it says otherwise."""
        meters = [(0, 4, 4), *self.track.meters]
        stops = [*(meter[0] for meter in meters[1:]), end]
        lengths = [max(4 * QUARTER * count // unit, 1) for _, count, unit in meters]
        spans = zip(meters, stops, lengths, strict=True)
        return [at for meter, stop, step in spans for at in range(int(meter[0]), int(stop), step)]

    def _transpose(self, interval: Any) -> None:
        self._semitones = round(interval.semitones) if interval else 0
        steps = interval.generic.staffDistance if interval else 0
        self._fifths = interval_in_fifths(self._semitones, steps)

    def _add_key(self, onset: Time) -> None:
        self.track.keys.append((onset, self._index, concert_key(self._key, self._fifths)))

    def _add_sound(self, sound: Any, onset: Time, voice: int) -> None:
        duration = self._ticks(sound.quarterLength)
        if self.track.marks:
            _add_attached(self.track.marks, sound, onset, self._index)
        if sound.isRest:
            if not (sound.hasStyleInformation and sound.style.hideObjectOnPrint):
                self.track.rests += (onset, duration, self._index, voice)
            return
        notes = [note for note in getattr(sound, "notes", [sound]) if note.isNote]
        is_ornamented = any(_ORNAMENTS & set(each.classes) for each in sound.expressions)
        for rank, note in enumerate(sorted(notes, key=lambda note: -note.pitch.ps)):
            pitch = note.pitch
            sharps = int(pitch.alter)
            semitones, fifths = STEPS[pitch.step]
            midi = 12 * pitch.implicitOctave + 12 + semitones + sharps + self._semitones
            flags = IN_CHORD if rank else ORNAMENT * is_ornamented
            flags |= _TIES.get(note.tie.type, 0) if note.tie else 0
            spelling = fifths + 7 * sharps + self._fifths
            self.track.notes += (onset, duration, midi, spelling, self._index, voice, flags)


def _add_attached(marks: MarkDraft, sound: Any, onset: Time, staff: int) -> None:
    for sign in sound.articulations:
        kinds = next((kinds for name, kinds in _ARTICULATIONS.items() if name in sign.classes), ())
        marks.articulations += [(onset, staff, kind) for kind in kinds]
    if any("Fermata" in each.classes for each in sound.expressions):
        marks.fermatas.append((onset, staff))
    for lyric in sound.lyrics:
        ends_word = lyric.syllabic not in ("begin", "middle")
        marks.lyrics.append((onset, staff, lyric.number - 1, lyric.text or "", ends_word))


def _add_direction(marks: MarkDraft, element: Any, onset: Time, staff: int) -> None:
    classes = element.classSet
    if "Dynamic" in classes:
        marks.add_text(onset, staff, element.value or "")
    elif "TextExpression" in classes:
        marks.add_text(onset, staff, element.content or "")
    elif "TempoText" in classes:
        marks.add_text(onset, staff, element.text or "", is_tempo=True)
    elif "MetronomeMark" in classes:
        if not element.textImplicit:
            marks.add_text(onset, staff, element.text or "", is_tempo=True)
        if not element.numberImplicit and (count := element.number or element.numberSounding):
            speed = float(count * element.referent.quarterLength)
            marks.metronomes.append((onset, speed, bool(element.number)))


def _add_spanners(marks: MarkDraft, stream: Any, onsets: dict[int, tuple[Time, int]]) -> None:
    for spanner in stream.spannerBundle:
        first, last = onsets.get(id(spanner.getFirst())), onsets.get(id(spanner.getLast()))
        if first and last and "Slur" in spanner.classes:
            marks.slurs.append((*first, last[0]))
        elif first and last and "DynamicWedge" in spanner.classes:
            direction = 1 if "Crescendo" in spanner.classes else -1
            marks.hairpins.append((*first, last[0], direction, False))


def _parts(staves: list[Any], stream: Any) -> list[int]:
    """Return each staff's part. A keyboard's staves are PartStaffs in one StaffGroup."""
    groups = sorted(stream.spannerBundle.getByClass("StaffGroup"), key=len, reverse=True)
    group_of = {id(staff): id(group) for group in groups for staff in group}
    owners = [
        group_of.get(id(staff), id(staff)) if "PartStaff" in staff.classes else id(staff)
        for staff in staves
    ]
    order = list(dict.fromkeys(owners))
    return [order.index(owner) for owner in owners]


def _header(metadata: Any, names: list[str]) -> Header:
    if metadata is None:
        return Header(instruments=tuple(names))
    return Header(
        title=first_given([metadata.movementName, metadata.title]),
        work_title=first_given([metadata.title]),
        composer=first_given([metadata.composer]),
        rights=first_given([metadata.copyright]),
        instruments=tuple(names),
        date=metadata.dateCreated or "",
    )
