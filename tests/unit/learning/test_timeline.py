from itertools import pairwise

import numpy as np
import pytest

from scorestyle.extraction import named_features
from scorestyle.learning.linear.training import fit_model
from scorestyle.learning.timeline import MAX_PASSAGES, MIN_PASSAGE_BARS, excerpt, timeline
from tests.support.invented_kern import kern_score
from tests.support.invented_styles import invented_dataset, invented_notes, score_of


@pytest.fixture(scope="module")
def model():
    return fit_model(invented_dataset(per_style=6))


def after(notes, start):
    return [(start + onset, duration, pitch) for onset, duration, pitch in notes]


def test_passages_follow_a_change_of_style(model):
    chorale = [note for note in invented_notes("chorale", 100, 400) if note[0] < 64 * 16]
    score = score_of(chorale + after(invented_notes("prelude", 100, 400), 64 * 16))
    passages = timeline(model, score)
    assert {passage.label for passage in passages if passage.last_bar <= 56} == {"chorale"}
    assert {passage.label for passage in passages if passage.first_bar > 72} == {"prelude"}
    assert all(passage.label == next(iter(passage.probabilities)) for passage in passages)


def test_passages_cover_a_long_score_once(model):
    score = score_of(invented_notes("chorale", 100, 2000))
    passages = timeline(model, score)
    assert MAX_PASSAGES - 2 <= len(passages) <= MAX_PASSAGES
    assert (passages[0].first_bar, passages[-1].last_bar) == (1, len(score.bars))
    assert (passages[0].start, passages[-1].end) == (
        0,
        score.length_ticks / score.ticks_per_quarter,
    )
    for first, second in pairwise(passages):
        assert (second.first_bar, second.start) == (first.last_bar + 1, first.end)
        assert second.last_bar - first.last_bar >= MIN_PASSAGE_BARS


def test_bars_of_rest_make_no_passage_of_their_own(model):
    notes = invented_notes("chorale", 100)
    passages = timeline(model, score_of(after(notes, 1600) + after(notes, 6400)))
    assert len(passages) > 1
    assert {passage.label for passage in passages} == {"chorale"}


def test_a_short_score_is_one_passage_with_its_printed_numbers(model):
    (passage,) = timeline(model, kern_score("*M2/4, 4c, =1, 2d, =2, 2e"))
    assert (passage.first_bar, passage.last_bar, passage.start, passage.end) == (0, 2, 0, 5)


def test_silence_has_no_passages(model):
    assert timeline(model, kern_score("1r")) == []


def test_an_excerpt_has_the_features_of_those_bars_alone():
    middle = "4f#, 4r, 4gT, =3, *k[b-], *M2/4, 4b-, "
    score = kern_score(f"*k[], *M4/4, =1, 1c, =2, *k[f#], *M3/4, {middle}[4a, =4, *M3/8, 4.a]")
    alone = kern_score(f"*k[f#], *M3/4, =2, {middle}4a")
    np.testing.assert_array_equal(named_features(excerpt(score, 1, 3)), named_features(alone))
