"""Every stream that patterns are counted in, for one score."""

import numpy as np

from scorestyle.extraction.arrays import Integers, lazy
from scorestyle.extraction.notes import Notes
from scorestyle.extraction.patterns import melodies
from scorestyle.extraction.patterns.chord_streams import HarmonyStream, SonorityStream
from scorestyle.extraction.patterns.melodies import Endings, Melody
from scorestyle.extraction.patterns.note_facets import NoteFacets
from scorestyle.extraction.patterns.relations import Echoes, Pairs
from scorestyle.extraction.patterns.standard_form import StandardForm
from scorestyle.extraction.texture import Texture

#: Harmony is also heard over this many sonorities, whatever the metre.
STRETCH = 8


class Streams:
    """The streams of one or more notes, which are in these rows of ``Score.notes``."""

    def __init__(self, notes: Notes, rows: Integers) -> None:
        self.source, self.rows = notes, rows
        self.sonorities = sonorities = SonorityStream(notes)
        self.all_notes = all_notes = NoteFacets(sonorities)
        endings = distinct = Endings(all_notes, slice(None))
        if len(sonorities.distinct_notes) < len(notes):
            distinct = Endings(all_notes, sonorities.distinct_notes)
        self.parts = melodies.inferred_parts(endings)
        self.lines = melodies.nearest_lines(distinct)
        self.top = melodies.top_line(all_notes)
        self.bass = melodies.bass_line(all_notes)
        #: Chord after chord, each from the bass up.
        self.notes = Melody(all_notes, distinct.chosen)
        opens = np.zeros(len(sonorities), bool)
        opens[::STRETCH] = True
        self.stretches = HarmonyStream(sonorities, opens)

    @lazy
    def pairs(self) -> Pairs:
        return Pairs(self.parts)

    @lazy
    def echoes(self) -> Echoes:
        return Echoes(self.parts)

    @lazy
    def accents(self) -> HarmonyStream:
        """What sounds from one heavy attack to the next."""
        return HarmonyStream(self.sonorities, self.sonorities.accent >= 3)

    @lazy
    def basses(self) -> HarmonyStream:
        """What sounds from one new bass note to the next."""
        sonorities = self.sonorities
        return HarmonyStream(sonorities, sonorities.bass_struck & (sonorities.motion != 0))


class StandardStreams(Streams):
    """The streams of the score's standard form, which all its editions share."""

    def __init__(self, texture: Texture) -> None:
        form = StandardForm(texture)
        super().__init__(form, texture.rows[form.order])
        self.doublings = form.doublings
