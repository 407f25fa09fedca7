"""Seeking only some scores' duplicates finds what seeking all does."""

import numpy as np

from scorestyle.learning.duplicates import find_duplicates


def test_the_pairs_of_some_scores_are_those_among_all_pairs():
    chance = np.random.default_rng(0)
    pieces = chance.integers(2**32, size=(10, 200), dtype=np.uint32)
    # Piece 0 has more editions than meet under one hash.
    editions = [pieces[at][chance.random(200) < 0.8] for at in [*range(10)] * 2 + [0] * 30]
    fingerprints = [{"sketch": np.unique(hashes)} for hashes in editions]
    sought = [3, 25, 49]
    expected = [pair for pair in find_duplicates(fingerprints) if set(pair) & set(sought)]
    assert (3, 13) in expected
    assert find_duplicates(fingerprints, sought) == expected
    assert find_duplicates(fingerprints, []) == []
