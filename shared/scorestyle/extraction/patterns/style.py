"""The group ``style``, which the default recipe reads: the same for every edition of a piece.

Beside the patterns and traits of the score's standard form, it has these arrays:

- ``doublings``: how the edition's note values stand to the standard ones, for wording only;
- ``sketch``: a short fingerprint, by which a model knows the pieces that it learned from.
"""

from typing import NamedTuple

import numpy as np

from scorestyle.extraction.feature import Arrays
from scorestyle.extraction.patterns import facets as f
from scorestyle.extraction.patterns.blocks import Block
from scorestyle.extraction.patterns.catalogue import Catalogue, block_of, keys_of
from scorestyle.extraction.patterns.streams import StandardStreams
from scorestyle.extraction.patterns.traits import TRAITS
from scorestyle.extraction.profile import Profile
from scorestyle.extraction.sketches import sketch_of
from scorestyle.extraction.texture import Texture

_SKETCH_SIZE = 64

# The weights were fitted by gradient descent on held-out loss; see docs/measurements/accuracy.md.
# fmt: off
_BLOCKS = (
    Block("rhythms", "the rhythm", "parts",
          (f.VALUE, f.REST), 2, (3, 0.9), quoted=True, whole_runs=True),
    Block("paces", "changes of pace", "parts", (f.PACE,), 4, (1.4, 2), whole_runs=True),
    Block("figures", "the melodic figure", "parts", (f.INTERVAL,), 3, (2.6, 2.3), quoted=True),
    Block("shapes", "the melodic shape", "parts", (f.STEP,), 3, (1.5, 3.9), quoted=True),
    Block("gestures", "the gesture", "parts", (f.STEP, f.PACE), 2, (1.5, 4.1), quoted=True),
    Block("phrases", "longer gestures", "parts", (f.STEP, f.PACE), 3, (0.9, 0.3)),
    Block("motifs", "motifs", "parts", (f.STEP, f.VALUE), 3, (0.8, 0.3)),
    Block("accents", "moves and their accents", "parts", (f.STEP, f.ACCENT), 2, (2.8, 0.3)),
    Block("degrees", "successions of scale degrees", "parts", (f.DEGREE,), 3, (2.2, 3)),
    Block("home_degrees", "moves to the degrees of the home key", "parts",
          (f.STEP, f.HOME_DEGREE), 1, (0.4, 7.6)),
    Block("doublings", "degrees that are doubled", "parts",
          (f.DEGREE, f.DOUBLED, f.ROLE), 1, (1.5, 0.3)),
    Block("interlocking", "how the parts interlock", "parts", (f.HELD, f.COMPANY), 3, (1.2, 0.4)),
    Block("held_moves", "moves among held notes", "parts",
          (f.STEP, f.HELD, f.COMPANY), 2, (3.5, 2.3)),
    Block("layers", "moves in each layer", "parts",
          (f.STEP, f.NOTES_BELOW, f.NOTES_ABOVE), 1, (3.8, 0.3)),
    Block("roles", "motion in outer and inner parts", "parts", (f.INTERVAL, f.ROLE), 2, (2.8, 0.3)),
    Block("arrivals", "moves into chords", "parts", (f.STEP, f.AROUND), 1, (2.4, 0.5)),
    Block("dissonances", "treatment of dissonance", "parts",
          (f.STEP, f.CLASH, f.SUSPENDED), 2, (0.3, 2)),
    Block("resolutions", "preparation and resolution", "parts",
          (f.DIRECTION, f.CLASH, f.SUSPENDED), 3, (1.5, 0.3)),
    Block("over_bass", "counterpoint over the bass", "parts", (f.STEP, f.OVER_BASS), 2, (2.9, 0.3)),
    Block("against_bass", "a part that moves", "parts",
          (f.STEP, f.OVER_BASS, f.WITH_BASS), 1, (3, 8.2), quoted=True),
    Block("counterpoint", "a part that moves", "pairs",
          (f.STEP, f.GAP, f.OTHER_STEP), 1, (3.7, 0.3), quoted=True),
    Block("timed_intervals", "note values against other parts", "pairs",
          (f.VALUE, f.GAP, f.OTHER_HELD), 1, (1.3, 0.4)),
    Block("approaches", "approaches to intervals", "pairs",
          (f.STEP, f.EARLIER_STEP, f.GAP, f.OTHER_HELD), 1, (1, 2)),
    Block("echoes", "imitation and sequence", "echoes", (f.LAG, f.ECHO), 1, (1.7, 0.7)),
    Block("line_moves", "moves by nearest pitch", "lines", (f.INTERVAL, f.PACE), 1, (1.8, 5.5)),
    Block("line_gestures", "voice leading", "lines", (f.STEP, f.PACE), 2, (3.7, 0.7)),
    Block("top_shapes", "in the top line, the shape", "top", (f.STEP,), 4, (2.1, 0.3), quoted=True),
    Block("top_motifs", "in the top line, the motif", "top",
          (f.STEP, f.ARRIVAL), 2, (0.3, 5.2), quoted=True),
    Block("top_phrases", "longer gestures of the top line", "top", (f.STEP, f.PACE), 3, (3.1, 2.5)),
    Block("top_degrees", "scale degrees of the top line", "top", (f.DEGREE,), 3, (0.3, 3)),
    Block("bass_shapes", "in the bass, the shape", "bass", (f.STEP,), 3, (1.3, 0.8), quoted=True),
    Block("bass_degrees", "scale degrees of the bass", "bass", (f.HOME_DEGREE,), 2, (0.3, 3.3)),
    Block("figuration", "figuration, with chords read upwards", "notes", (f.STEP,), 4, (3.4, 1.4)),
    Block("exact_figuration", "exact figuration, with chords read upwards", "notes",
          (f.INTERVAL,), 3, (0.3, 3.2)),
    Block("spacing", "spacing of notes struck together", "notes", (f.SPACING,), 3, (2.6, 0.9)),
    Block("voicings", "the voicing", "sonorities", (f.VOICING,), 1, (2.2, 1.6), quoted=True),
    Block("texture", "struck and held notes", "sonorities", (f.WEAVE,), 2, (2.9, 0.3)),
    Block("successions", "the succession", "sonorities",
          (f.CHORD,), 2, (2.3, 1.2), quoted=True, whole_runs=True),
    Block("progressions", "progressions within the key", "sonorities", (f.IN_KEY,), 2, (1.8, 0.3)),
    Block("positions", "chord positions", "sonorities",
          (f.IN_KEY, f.BASS_DEGREE, f.OUTER_INTERVAL), 1, (2, 1.9)),
    Block("home_chords", "chords within the home key", "sonorities",
          (f.IN_HOME_KEY,), 1, (0.5, 1.2)),
    Block("outer_rhythm", "rhythm of the outer parts", "sonorities",
          (f.OUTER_STRUCK,), 6, (0.9, 0.3)),
    Block("outer_motion", "in the outer parts", "sonorities",
          (f.BASS_STEP, f.TOP_STEP), 2, (1.7, 0.3), quoted=True),
    Block("accented_bass", "the bass from accent to accent", "accents",
          (f.INTERVAL,), 2, (1.1, 1.1)),
    Block("inversions", "inversions and their bass", "accents",
          (f.QUALITY, f.INVERSION, f.BASS_MOTION), 1, (1.3, 0.8)),
    Block("harmonies", "harmonies within the key", "accents", (f.IN_KEY,), 1, (0.3, 2.4)),
    Block("figured_bass", "harmony over each bass note", "basses", (f.FIGURE,), 1, (1.9, 2.5)),
    Block("collections", "scales and pitch collections", "stretches", (f.CHORD,), 1, (0.3, 4.1)),
    Block("harmonic_fields", "harmony of short passages", "stretches", (f.FIGURE,), 1, (1.4, 1.4)),
)
# fmt: on

STYLE = Catalogue("style", StandardStreams, _BLOCKS, tuple(TRAITS))


class PatternCount(NamedTuple):
    """How often a score has one pattern."""

    block: str
    key: int  # the same in every score, whatever its note values
    pattern: str  # in words
    occurrences: int
    share: float  # of the block's patterns in this score


def extract_style(texture: Texture) -> Arrays:
    """Return the group's arrays."""
    return STYLE.count(texture) | {
        "doublings": np.array(texture.view(StandardStreams).doublings if len(texture) else 0),
        "sketch": texture.view(sketch_of)[:_SKETCH_SIZE].copy(),
    }


def pattern_counts(profile: Profile) -> list[PatternCount]:
    """Return every pattern of a profile that has the group ``style``, block after block."""
    arrays = profile.arrays[STYLE.group]
    keys, counts = keys_of(arrays), arrays["counts"]
    blocks = block_of(keys)
    shares = counts / np.bincount(blocks, counts)[blocks]
    return [
        PatternCount(_BLOCKS[block].name, key, STYLE.words(key, arrays), count, share)
        for block, key, count, share in zip(
            blocks.tolist(), keys.tolist(), counts.tolist(), shares.tolist(), strict=True
        )
    ]
