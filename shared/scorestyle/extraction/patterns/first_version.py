"""The group ``patterns``, which models stored by release 0.1.0 read. Its values must not change."""

from functools import partial
from operator import attrgetter

from scorestyle.extraction.arrays import Flags
from scorestyle.extraction.patterns import facets as f
from scorestyle.extraction.patterns.blocks import Block
from scorestyle.extraction.patterns.catalogue import Catalogue
from scorestyle.extraction.patterns.events import Stream
from scorestyle.extraction.patterns.trait_definitions import TraitList
from scorestyle.extraction.patterns.traits import TRAITS
from scorestyle.extraction.patterns.written_streams import WrittenStreams
from scorestyle.extraction.tally import share_of

# fmt: off
_BLOCKS = (
    Block("voice_shapes", "melodic shapes", "voices", (f.STEP,), 3, quoted=True),
    Block("voice_gestures", "short melodic gestures", "voices", (f.STEP, f.PACE), 2,
          quoted=True),
    Block("voice_phrases", "longer melodic gestures", "voices", (f.STEP, f.PACE), 3),
    Block("voice_motifs", "motifs", "voices", (f.STEP, f.VALUE, f.REST), 2),
    Block("voice_contours", "rhythmic contours", "voices", (f.DIRECTION, f.VALUE), 3),
    Block("voice_rhythms", "rhythms of the voices", "voices", (f.VALUE, f.REST), 4),
    Block("voice_roles", "motion in outer and inner parts", "voices", (f.INTERVAL, f.ROLE), 2),
    Block("counterpoint", "counterpoint against the bass", "voices", (f.STEP, f.ABOVE_BASS), 2),
    Block("part_writing", "part-writing", "voices", (f.STEP, f.ABOVE_BASS, f.BELOW_TOP), 1),
    Block("line_moves", "melodic moves", "lines", (f.INTERVAL, f.PACE), 1, quoted=True),
    Block("line_gestures", "voice leading", "lines", (f.STEP, f.PACE), 2, quoted=True),
    Block("line_degrees", "successions of scale degrees", "lines", (f.DEGREE, f.DIRECTION), 3),
    Block("top_gestures", "short gestures of the top line", "top", (f.STEP, f.PACE), 2,
          quoted=True),
    Block("top_phrases", "longer gestures of the top line", "top", (f.STEP, f.PACE), 3),
    Block("bass_shapes", "shapes of the bass line", "bass", (f.STEP,), 3, quoted=True),
    Block("figuration", "figuration, with chords read upwards", "notes", (f.STEP,), 4),
    Block("spacing", "spacing of notes struck together", "notes", (f.SPACING,), 3),
    Block("register", "register", "notes", (f.PITCH,), 1),
    Block("bass_register", "bass register and thickness", "sonorities", (f.PITCH, f.THICKNESS), 1),
    Block("voicings", "chord voicings", "sonorities", (f.VOICING,), 1, quoted=True),
    Block("texture", "texture", "sonorities", (f.WEAVE,), 2),
    Block("rhythms", "rhythm of all parts together", "sonorities", (f.VALUE, f.REST), 3),
    Block("successions", "successions of sonorities", "sonorities", (f.CHORD,), 2),
    Block("key_chords", "chords within the key", "sonorities", (f.IN_KEY,), 1),
    Block("chord_positions", "chord positions", "sonorities",
          (f.IN_KEY, f.BASS_DEGREE, f.OUTER_INTERVAL), 1),
    Block("progressions", "chord progressions", "beats", (f.QUALITY, f.ROOT_DEGREE), 2),
    Block("root_motions", "root motion", "beats", (f.QUALITY, f.ROOT_MOTION), 2),
    Block("inversions", "inversions and their bass", "beats",
          (f.QUALITY, f.INVERSION, f.BASS_MOTION), 1),
    Block("bass_by_beat", "the bass from beat to beat", "beats", (f.INTERVAL,), 2),
    Block("collections", "scales and pitch collections", "stretches", (f.CHORD,), 1),
    Block("harmonic_fields", "harmony of short passages", "stretches", (f.FIGURE,), 1),
)
# fmt: on

# Its traits are the earlier ones of the group ``style``, with those that read the bars among them.
_TRAITS = TraitList(TRAITS[:10])


def _recurrence(events_of: attrgetter, beats: int, streams: WrittenStreams) -> float:
    events = events_of(streams)
    return share_of(events[beats:] == events[:-beats])


for _name, _what, _events, _beats in (
    ("contour", "the top line's rhythm and contour", "contours", 1),
    ("contour", "the top line's rhythm and contour", "contours", 4),
    ("bass", "the bass note", "beats.pitch", 4),
    ("bass", "the bass note", "beats.pitch", 8),
):
    _phrase = f"beats that repeat {_what} of {_beats} before"
    _TRAITS.measure(f"{_name}_return_{_beats}", _phrase, f"Share of {_phrase}.")(
        partial(_recurrence, attrgetter(_events), _beats)
    )

_TRAITS += TRAITS[10:13]


@_TRAITS.share(
    "syncopations", "syncopated notes", "notes off the beat that are held across the next"
)
def _syncopations(streams: WrittenStreams) -> tuple[Stream, Flags]:
    lines = streams.lines
    in_beat = streams.in_beat[lines.sonority]
    return lines, (in_beat > 0) & (in_beat + lines.duration > streams.beat_ticks[lines.sonority])


@_TRAITS.share("downbeats", "attacks on the downbeat", "attacks on the downbeat")
def _downbeats(streams: WrittenStreams) -> tuple[Stream, Flags]:
    return streams.sonorities, streams.in_bar == 0


@_TRAITS.share("off_beats", "attacks between the beats", "attacks between the beats")
def _off_beats(streams: WrittenStreams) -> tuple[Stream, Flags]:
    return streams.sonorities, streams.in_beat > 0


_TRAITS += TRAITS[13:35]

FIRST_VERSION = Catalogue("patterns", WrittenStreams, _BLOCKS, tuple(_TRAITS))
