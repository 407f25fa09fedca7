"""Every stream that patterns are counted in, for one score."""

from functools import cached_property

import numpy as np

from scorestyle.extraction.patterns import melodies
from scorestyle.extraction.patterns.melodies import Melody
from scorestyle.extraction.patterns.relations import Echoes, Pairs
from scorestyle.extraction.patterns.sonorities import HarmonyStream, SonorityStream
from scorestyle.extraction.patterns.standard_form import standard_form
from scorestyle.extraction.texture import Integers, Texture, run_starts

#: Harmony is also heard over this many sonorities, whatever the metre.
STRETCH = 8


class Streams:
    """The streams of a texture, which must have notes."""

    def __init__(self, texture: Texture) -> None:
        self.texture = texture
        self.sonorities = sonorities = SonorityStream(texture)
        self.lines = melodies.nearest_lines(sonorities)
        self.top = melodies.top_line(sonorities)
        self.bass = melodies.bass_line(sonorities)
        #: Chord after chord, each from the bass up.
        self.notes = Melody(sonorities, sonorities.distinct_notes)
        self.stretches = HarmonyStream(sonorities, np.arange(len(sonorities)) // STRETCH)

    @cached_property
    def rows(self) -> Integers:
        """For each note of the texture, its row in the note table as it was read."""
        return np.flatnonzero(~self.texture.score.notes["grace"])

    @cached_property
    def voices(self) -> Melody:
        return melodies.written_voices(self.sonorities)

    @cached_property
    def parts(self) -> Melody:
        return melodies.inferred_parts(self.sonorities)

    @cached_property
    def pairs(self) -> Pairs:
        return Pairs(self.parts)

    @cached_property
    def echoes(self) -> Echoes:
        return Echoes(self.parts)

    @cached_property
    def beats(self) -> HarmonyStream:
        metre = self.sonorities.metre
        return HarmonyStream(
            self.sonorities, (run_starts(metre.bar) | run_starts(metre.beat)).cumsum()
        )

    @cached_property
    def accents(self) -> HarmonyStream:
        """What sounds from one heavy attack to the next."""
        return HarmonyStream(self.sonorities, (self.sonorities.accent >= 3).cumsum())

    @cached_property
    def basses(self) -> HarmonyStream:
        """What sounds from one new bass note to the next."""
        sonorities = self.sonorities
        return HarmonyStream(
            sonorities, (sonorities.outer_struck & (sonorities.motion != 0)).cumsum()
        )


class StandardStreams(Streams):
    """The streams of the score's standard form, which all its editions share."""

    def __init__(self, texture: Texture) -> None:
        form = standard_form(texture)
        super().__init__(Texture(form.score))
        self.rows, self.doublings = form.rows, form.doublings
