"""Where in a score a pattern or a trait occurs."""

from typing import NamedTuple

import numpy as np

from scorestyle.extraction.arrays import Integers
from scorestyle.extraction.patterns.blocks import CODE_BITS
from scorestyle.extraction.patterns.catalogue import Catalogue
from scorestyle.extraction.patterns.events import Stream
from scorestyle.extraction.patterns.facets import OVER_BASS
from scorestyle.extraction.patterns.melodies import Melody
from scorestyle.extraction.patterns.trait_definitions import Trait
from scorestyle.extraction.texture import Texture


class Occurrences(NamedTuple):
    """How many there are, and the notes of the first ones."""

    total: int
    #: A line per occurrence, of rows of ``Score.notes``. A line may repeat notes, and starts with
    #: one that is struck as the occurrence begins.
    notes: Integers


def find_pattern(catalogue: Catalogue, key: int, texture: Texture, limit: int) -> Occurrences:
    """Return up to ``limit`` occurrences of a pattern of a quoted block."""
    at, code = divmod(key, 1 << CODE_BITS)
    block, streams = catalogue.blocks[at], texture.view(catalogue.streams)
    stream = getattr(streams, block.stream)
    events = (block.codes(stream) == code).nonzero()[0]
    notes = _trace(stream, events[:limit], block.length - 1 + block.facets[0].moves)
    if OVER_BASS in block.facets:
        notes = np.concatenate((notes, _basses(stream, events[:limit])), axis=1)
    return Occurrences(len(events), streams.rows[notes])


def find_trait(catalogue: Catalogue, trait: Trait, texture: Texture, limit: int) -> Occurrences:
    """Return up to ``limit`` occurrences of a trait that is a share of events."""
    assert trait.find is not None
    streams = texture.view(catalogue.streams)
    stream, marked = trait.find(streams)
    events = marked.nonzero()[0]
    notes = _trace(stream, events[:limit], trait.lead_in)
    if trait.paired:
        notes = np.concatenate((notes, _trace(stream, events[:limit] + 1, trait.lead_in)), axis=1)
    return Occurrences(len(events), streams.rows[notes])


def _trace(stream: Stream, events: Integers, lead_in: int) -> Integers:
    """Return the notes of each event and of those that lead to it, the earliest first."""
    chain = [events]
    for _ in range(lead_in):
        chain.append(stream.previous[chain[-1]])
    notes = stream.notes_of(np.array(chain[::-1]).ravel("F"))
    return notes.reshape(len(events), len(chain) * notes.shape[1])


def _basses(melody: Melody, events: Integers) -> Integers:
    """Return the bass notes before and under each event."""
    chord, under = melody.sonorities, melody.sonority[events]
    return chord.note_of_member[chord.first_member[np.column_stack((chord.previous[under], under))]]
