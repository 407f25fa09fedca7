"""Where in a score a pattern or a trait occurs."""

from typing import NamedTuple

import numpy as np

from scorestyle.extraction.patterns.catalogue import CODE_BITS, Catalogue
from scorestyle.extraction.patterns.facets import OVER_BASS
from scorestyle.extraction.patterns.melodies import Melody
from scorestyle.extraction.patterns.stream import Stream
from scorestyle.extraction.patterns.trait_definitions import Trait
from scorestyle.extraction.texture import Integers, Texture


class Occurrences(NamedTuple):
    total: int
    #: A row of rows of ``Score.notes`` for each of the first ones. A row may repeat notes, and
    #: starts with one that is struck as the occurrence begins.
    notes: Integers


def find_pattern(catalogue: Catalogue, key: int, texture: Texture, limit: int) -> Occurrences:
    """Return up to ``limit`` occurrences of a pattern of a quoted block."""
    at, code = divmod(key, 1 << CODE_BITS)
    block, streams = catalogue.blocks[at], texture.view(catalogue.streams)
    stream = getattr(streams, block.stream)
    events = np.flatnonzero(block.codes(stream) == code)
    notes = _trace(stream, events[:limit], block.length - 1 + block.facets[0].moves)
    if OVER_BASS in block.facets:
        notes = np.hstack((notes, _basses(stream, events[:limit])))
    return Occurrences(len(events), streams.rows[notes])


def find_trait(catalogue: Catalogue, trait: Trait, texture: Texture, limit: int) -> Occurrences:
    """Return up to ``limit`` occurrences of a trait that is a share of events."""
    assert trait.find is not None
    streams = texture.view(catalogue.streams)
    stream, marked = trait.find(streams)
    events = np.flatnonzero(marked)
    partners = range(1 + trait.paired)
    notes = np.hstack([_trace(stream, events[:limit] + one, trait.lead_in) for one in partners])
    return Occurrences(len(events), streams.rows[notes])


def _trace(stream: Stream, events: Integers, lead_in: int) -> Integers:
    """Return the notes of each event and of those that lead to it, the earliest first."""
    chain = [events]
    for _ in range(lead_in):
        chain.append(stream.previous[chain[-1]])
    return np.hstack([stream.notes_of(link) for link in reversed(chain)])


def _basses(melody: Melody, events: Integers) -> Integers:
    """Return the bass notes before and under each event."""
    chord, under = melody.sonorities, melody.sonority[events]
    return chord.note_of_member[chord.first_member[np.column_stack((chord.previous[under], under))]]
