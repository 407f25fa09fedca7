"""Whether the starter models' answers survive another edition: a part of ``accuracy``."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice

from benchmarks.common import corpus_files, out_of
from benchmarks.datasets import load_corpus
from benchmarks.midi import through_midi
from scorestyle.extraction import extract_profile
from scorestyle.extraction.profile import Profile
from scorestyle.learning.seen import Seen
from scorestyle.learning.starter import STARTER_TARGETS, starter_model
from scorestyle.learning.timeline import timeline
from scorestyle.reading import read_score
from scorestyle.score.tables import Score


def rows() -> Iterator[tuple[str, str]]:
    """Yield each measure's name and value."""
    hits: dict[str, list[bool]] = defaultdict(list)
    for row, data in islice(corpus_files("composers19"), 0, None, 10):
        score = read_score(data, row["path"])
        original = _answers(extract_profile(score, ["style"]))
        for name, edition in _editions(score).items():
            answers = _answers(extract_profile(edition, ["style"]))
            hits[f"Same period, composer and confidence, {name}"].append(answers == original)

    labels, profiles = load_corpus("twins")
    period = starter_model("period")
    for (one, first), (other, second) in combinations(zip(labels, profiles, strict=True), 2):
        if one["piece"] == other["piece"]:
            hits["`twins`: known as one piece"].append(Seen.of([first]).holds(second))
            hits["`twins`: same period"].append(_answers(first)[0] == _answers(second)[0])

    for row, data in corpus_files("periods"):
        score = read_score(data, row["path"])
        answer = period.answers([extract_profile(score, ["style"])])[0]
        if not answer.in_training:
            hits["`periods`, pieces not learned: right period"].append(
                answer.label == row["period"]
            )
            hits["`periods`, pieces not learned: right period for a passage of the timeline"] += [
                passage.label == row["period"] for passage in timeline(period, score)
            ]
    for name in sorted(hits):
        yield name, out_of(hits[name])


def _answers(profile: Profile) -> list[object]:
    period, composer, year = (starter_model(t).answers([profile])[0] for t in STARTER_TARGETS)
    return [period.label, composer.label, period.confident, composer.confident, year.confident]


def _editions(score: Score) -> dict[str, Score]:
    moved = score.notes.copy()
    moved["midi"] += 3
    return {
        "note values halved": replace(score, ticks_per_quarter=2 * score.ticks_per_quarter),
        "a minor third higher": replace(score, notes=moved),
        "through MIDI, a track per staff": through_midi(score, one_track=False)[1],
        "through MIDI, in one track": through_midi(score, one_track=True)[1],
    }
