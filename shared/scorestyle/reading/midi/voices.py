"""Voices, chords and hands for the notes of a track."""

from itertools import combinations, groupby, pairwise

import numpy as np

from scorestyle.reading.draft import Matrix
from scorestyle.reading.midi.rhythm import TICKS_PER_QUARTER

_MAX_VOICES = 8
_HAND_SPAN = 14  # semitones
_MIDDLE_C = 60
#: A voice that has been resting counts as this many semitones further away.
_AFTER_REST = 7


def find_voices(onsets: Matrix, durations: Matrix, pitches: Matrix) -> tuple[Matrix, Matrix]:
    """Return each note's voice, and 1 where it joins a higher note's chord.

    The notes come by onset, then from high to low. Each chord continues the free voice that is
    nearest in pitch.
    """
    starts, lengths, heights = (
        onsets.data,
        durations.data,
        pitches.data,
    )  # these give plain integers
    voices, in_chord = [0] * len(starts), [1] * len(starts)
    states: list[tuple[int, int]] = []  # each voice's end and latest pitch
    for onset, group in groupby(range(len(starts)), key=starts.__getitem__):
        notes = list(group)
        if len(notes) > 1 and len(notes) != sum(end == onset for end, _ in states):
            chords = _chords(notes, lengths, heights)
        else:  # as many notes as voices that just ended: they all go on
            chords = [[note] for note in notes]
        tops = [heights[chord[0]] for chord in chords]
        for chord, voice in zip(chords, _choose_voices(tops, states, onset), strict=True):
            states[voice] = (onset + lengths[chord[0]], heights[chord[0]])
            in_chord[chord[0]] = 0
            for note in chord:
                voices[note] = voice
    by_height = np.argsort(-_mean_pitches(np.array(voices), pitches), kind="stable")
    return np.argsort(by_height)[voices], np.array(in_chord)


def split_hands(voices: Matrix, pitches: Matrix) -> Matrix:
    """Return 1 for the notes of voices that lie below middle C, if others lie above."""
    low = _mean_pitches(voices, pitches) < _MIDDLE_C
    return (low & ~low.all())[voices].astype(np.int64)


def _mean_pitches(voices: Matrix, pitches: Matrix) -> np.ndarray:
    return np.bincount(voices, pitches) / np.bincount(voices).clip(min=1)


def _chords(notes: list[int], lengths: memoryview, heights: memoryview) -> list[list[int]]:
    """Group neighbours of one length, and divide what one hand cannot reach at its widest gap."""
    chords = []
    for _, group in groupby(notes, key=lengths.__getitem__):
        chord = list(group)
        if heights[chord[0]] - heights[chord[-1]] > _HAND_SPAN:
            gaps = [heights[upper] - heights[lower] for upper, lower in pairwise(chord)]
            cut = gaps.index(max(gaps)) + 1
            chords += [chord[:cut], chord[cut:]]
        else:
            chords.append(chord)
    return chords


def _choose_voices(tops: list[int], states: list[tuple[int, int]], onset: int) -> list[int]:
    """Return a voice for each pitch, without crossing; ``states`` grows if more are needed."""
    slack = TICKS_PER_QUARTER // 16
    free = [voice for voice, (end, _) in enumerate(states) if end <= onset + slack]

    def cost(pitch: int, voice: int) -> int:
        end, latest = states[voice]
        return abs(pitch - latest) + (_AFTER_REST if end < onset - slack else 0)

    if len(tops) == 1 and free:
        return [min(free, key=lambda voice: cost(tops[0], voice))]
    if len(free) >= len(tops):
        free.sort(key=lambda voice: -states[voice][1])
        options = combinations(free, len(tops))
        return list(min(options, key=lambda voices: sum(map(cost, tops, voices))))
    chosen: dict[int, int] = {}
    pairs = [(cost(pitch, voice), at, voice) for at, pitch in enumerate(tops) for voice in free]
    for _, at, voice in sorted(pairs):
        if at not in chosen and voice not in chosen.values():
            chosen[at] = voice
    for at, pitch in enumerate(tops):
        if at not in chosen and len(states) < _MAX_VOICES:
            chosen[at] = len(states)
            states.append((onset, pitch))
        elif at not in chosen:  # under a long pedal, the oldest note gives way
            chosen[at] = min(range(len(states)), key=states.__getitem__)
    return [chosen[at] for at in range(len(tops))]
