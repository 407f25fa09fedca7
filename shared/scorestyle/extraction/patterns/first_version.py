"""The group ``patterns``, which models stored by release 0.1.0 read. Its values must not change."""

from scorestyle.extraction.patterns import facets as f
from scorestyle.extraction.patterns.blocks import Block
from scorestyle.extraction.patterns.catalogue import Catalogue
from scorestyle.extraction.patterns.streams import Streams
from scorestyle.extraction.patterns.traits import FIRST_TRAITS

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

FIRST_VERSION = Catalogue("patterns", Streams, _BLOCKS, FIRST_TRAITS)
