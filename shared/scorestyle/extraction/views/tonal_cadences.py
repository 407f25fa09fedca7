"""Where tonal cadences arrive, by rules that weigh the signs of a close.

Beside the bass's motion, a close shows in a top note that is reached by step and held for the
beat, in a pause of two beats, and in a downbeat. docs/features.md gives the rules in full.
"""

import numpy as np

from scorestyle.extraction.pitch_classes import CLASS_OF, SEMITONES
from scorestyle.extraction.texture import Texture
from scorestyle.extraction.views.beats import Beats
from scorestyle.extraction.views.harmonies import DOMINANT_SEVENTH, Harmonies
from scorestyle.extraction.views.sonorities import Sonorities

NO_CADENCE, PERFECT, IMPERFECT, HALF, DECEPTIVE, PLAGAL = range(6)
_IS_STEP = (SEMITONES == 1) | (SEMITONES == -1) | (SEMITONES == -2)


class Cadences:
    """``kind`` has an entry per beat of ``Harmonies``, for the cadence that arrives there."""

    def __init__(self, texture: Texture) -> None:
        sonorities, beats = texture.view(Sonorities), texture.view(Beats)
        harmonies = texture.view(Harmonies)
        self.kind = np.zeros(len(beats.first), np.int64)
        arrival = beats.first[1:]
        just_before = arrival - 1
        bass, key = sonorities.bass_class[arrival], harmonies.key[1:]
        degree, fifth = CLASS_OF[bass - key], CLASS_OF[bass + 7]
        triad, triad_before = harmonies.triad[1:], harmonies.triad[:-1]
        bass_before = harmonies.bass[:-1]

        strikes_top = texture.attacks.top == sonorities.top
        top_holds = np.add.reduceat(strikes_top, beats.first, dtype=int)[1:] == strikes_top[arrival]
        pauses = sonorities.length[arrival] >= 2 * beats.ticks[arrival]
        top_steps = _IS_STEP[sonorities.top[arrival] - sonorities.top[just_before]]
        signs = top_holds * 1 + top_steps + pauses + beats.is_downbeat[arrival]
        top_is_root = sonorities.top_class[arrival] == bass
        is_chord = sonorities.size[arrival] > 1
        in_root_position = is_chord & (harmonies.root[1:] == bass)

        kind = self.kind[1:]
        is_triad = harmonies.chord[1:] < 12 * DOMINANT_SEVENTH
        is_new, on_tonic = triad != triad_before, degree == 0
        on_dominant = is_chord & (degree == 7) & (triad == bass) & is_new
        lasts = pauses.copy()
        lasts[:-1] |= ~is_new[1:]
        lasts[-1:] = True
        kind[on_dominant & is_triad & (signs + lasts - top_is_root >= 3)] = HALF

        closes = in_root_position & (signs >= 3)
        dominant = CLASS_OF[key + 7]
        after_dominant = (triad_before == dominant) & (bass_before == dominant)
        kind[closes & after_dominant & (degree == 9 - key // 12)] = DECEPTIVE
        subdominant = CLASS_OF[bass + 5]
        after_subdominant = (harmonies.root[:-1] == subdominant) & (bass_before == subdominant)
        kind[closes & after_subdominant & on_tonic & pauses] = PLAGAL

        from_major = triad_before == fifth
        falls = (bass_before == fifth) | from_major & (sonorities.bass_class[just_before] == fifth)
        authentic = falls & is_chord & (signs + from_major + on_tonic + top_is_root >= 4)
        # In plain chords, every V–I in passing would have enough of the other signs.
        authentic &= pauses | (beats.number[arrival] * 2 % beats.per_bar[arrival] == 0)
        np.subtract(IMPERFECT, top_is_root, out=kind, where=authentic)
        # After a close with a pause, a shorter chord opens the next phrase.
        kind[1:][(kind[:-1] > 0) & pauses[:-1] & ~pauses[1:]] = NO_CADENCE
        # A dominant that goes on to a close is no half cadence.
        self.kind[:-1][(self.kind[:-1] == HALF) & (kind > 0)] = NO_CADENCE
