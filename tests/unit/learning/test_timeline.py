from itertools import pairwise

import pytest

from scorestyle.learning.linear.training import fit_classes, fit_numbers
from scorestyle.learning.timeline import MAX_PASSAGES, MIN_PASSAGE_BARS, cut_passages, timeline
from tests.support.invented_kern import kern_score
from tests.support.invented_styles import (
    invented_dataset,
    invented_notes,
    invented_years,
    score_of,
    style_profile,
)


@pytest.fixture(scope="module")
def model():
    return fit_classes(invented_dataset(per_style=6))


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


def test_a_passage_is_judged_on_its_bars_alone(model):
    score = score_of(invented_notes("invention", 100, 900))
    passages, spans = timeline(model, score), cut_passages(score)
    assert len(passages) > 1
    assert sum(len(span.score.notes) for span in spans) == len(score.notes)
    for passage, span in zip(passages, spans, strict=True):
        alone = model.predict(style_profile(span.score))
        assert passage.probabilities == pytest.approx(alone.probabilities)


def test_passages_follow_a_number():
    chorale = [note for note in invented_notes("chorale", 100, 400) if note[0] < 64 * 16]
    score = score_of(chorale + after(invented_notes("prelude", 100, 400), 64 * 16))
    first, *_, last = timeline(fit_numbers(invented_years(6)), score)
    assert first.value < 1600 < 1800 < last.value
    assert last.interval[0] <= last.value <= last.interval[1]
    assert (last.label, last.probabilities) == (f"{last.value:.0f}", {})
