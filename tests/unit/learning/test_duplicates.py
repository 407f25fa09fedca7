import random
from dataclasses import replace

import numpy as np
import pytest

from scorestyle.extraction.groups.fingerprint import extract_fingerprint
from scorestyle.extraction.texture import Texture
from scorestyle.learning import duplicates
from scorestyle.learning.duplicates import duplicates_of, find_duplicates, join_works
from tests.support.invented_styles import STYLES, invented_dataset, invented_notes, score_of


def fingerprint(notes, transposition=0):
    return extract_fingerprint(Texture(score_of(notes, transposition)))


def other_editions(notes):
    chance, end = random.Random(0), notes[-1][0] + notes[-1][1]
    return {
        "transposed": [(at, length, pitch - 5) for at, length, pitch in notes],
        "doubled values": [(2 * at, 2 * length, pitch) for at, length, pitch in notes],
        "staccato": [(at, 1, pitch) for at, _, pitch in notes],
        "other voices": [(*note, chance.randrange(3)) for note in notes],
        "in unison": [(*note, voice) for note in notes for voice in (0, 1)],
        "repeat written out": notes + [(at + end, length, pitch) for at, length, pitch in notes],
        "misprints": [
            (at, length, pitch + (chance.random() < 0.01)) for at, length, pitch in notes
        ],
    }


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("chords", [60, 900])
def test_other_editions_are_found(style, chords):
    notes = invented_notes(style, 0, chords)
    original, stranger = fingerprint(notes), fingerprint(invented_notes(style, 1, chords))
    for name, edition in other_editions(notes).items():
        assert find_duplicates([original, stranger, fingerprint(edition)]) == [(0, 2)], name
        assert duplicates_of(fingerprint(edition), [stranger, original]) == [1], name


def test_trills_that_are_played_out_leave_the_fingerprint_alone():
    notes = [(16 * at, 16 * length, pitch) for at, length, pitch in invented_notes("invention", 0)]
    trills = [(at + 2 * n, 2, pitch + n % 2) for at, _, pitch in notes[::3] for n in range(1, 6)]
    plain, played = (replace(score_of(n), ticks_per_quarter=16) for n in (notes, notes + trills))
    sketches = [extract_fingerprint(Texture(score))["sketch"] for score in (plain, played)]
    assert duplicates.resemblance(*sketches) == 1


def test_different_pieces_in_one_style_are_not_duplicates():
    assert find_duplicates([profile.fingerprint for profile in invented_dataset().profiles]) == []


def test_a_short_quotation_is_not_a_duplicate():
    notes = invented_notes("prelude", 0, 900)
    assert find_duplicates([fingerprint(notes), fingerprint(notes[:40])]) == []


def test_short_tunes_that_share_a_phrase_are_not_duplicates():
    opening = invented_notes("invention", 0, 20)
    endings = [invented_notes("invention", seed, 15) for seed in (1, 2)]
    tunes = [opening + [(at + 40, *rest) for at, *rest in ending] for ending in endings]
    first, second = map(fingerprint, tunes)
    assert duplicates.resemblance(first["sketch"], second["sketch"]) > 0.4
    assert duplicates_of(first, [second]) == []


def test_tiny_scores_match_only_whole():
    motif = [(0, 1, 67), (1, 1, 67), (2, 1, 67), (3, 4, 63)]
    tiny = [motif, motif, motif[:3], [], [], motif[:1], motif[:1]]
    assert find_duplicates([fingerprint(notes) for notes in tiny]) == [(0, 1)]
    assert find_duplicates([]) == []


def test_comparisons_grow_with_the_scores_and_not_with_their_pairs(monkeypatch):
    # 1,000 scores share a fifth of their hashes, and another piece has 300 copies.
    chance, compared, resemblance = np.random.default_rng(0), [], duplicates.resemblance
    stock, copied = (chance.integers(2**32, size=size, dtype=np.uint32) for size in (40, 200))
    own = chance.integers(2**32, size=(1000, 160), dtype=np.uint32)
    sketches = [np.unique(copied)] * 300 + [np.union1d(stock, hashes) for hashes in own]
    monkeypatch.setattr(
        duplicates, "resemblance", lambda *pair: compared.append(pair) or resemblance(*pair)
    )
    pairs = find_duplicates([{"sketch": sketch} for sketch in sketches])
    assert join_works([""] * 1300, pairs).tolist() == [0] * 300 + list(range(300, 1300))
    assert len(compared) <= 16 * 1300


def test_works_are_joined_by_name_and_through_duplicates():
    works = ["op. 2", "", "op. 2", "", "sonata", "sonata", "other", ""]
    assert join_works(works, [(3, 5), (2, 3)]).tolist() == [0, 1, 0, 0, 0, 0, 6, 7]
