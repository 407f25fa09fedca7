"""If the first two fail, rebuild the models: ``python -m benchmarks.starter_models``."""

import json

import numpy as np
import pytest
from music21 import corpus

from scorestyle.errors import NotFoundError
from scorestyle.extraction.registry import versions
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.linear.training import fit_classes
from scorestyle.learning.starter import STARTER_FOLDER, STARTER_TARGETS, starter_card, starter_model
from scorestyle.learning.starter.probe import PROBE_ANSWERS, probe
from scorestyle.reading import read_score
from tests.support.invented_styles import score_of, style_profile

each_target = pytest.mark.parametrize("target", STARTER_TARGETS)


def profile_of(work):
    path = corpus.getWork(work)
    return style_profile(read_score(path.read_bytes(), path.name))


@each_target
def test_the_feature_version_is_todays(target):
    assert starter_card(target)["reads"] == starter_model(target).reads == versions(["style"])


@each_target
def test_extraction_gives_what_it_gave_when_the_model_was_built(target):
    built = json.loads(PROBE_ANSWERS.read_text(encoding="utf-8"))[target]
    assert probe(target) == pytest.approx(built, abs=1e-4)


@each_target
def test_the_card_describes_the_model(target):
    card = starter_card(target)
    assert card["classes"] == list(starter_model(target).classes)
    assert "non-commercial" in card["terms"]
    assert "least-squares SVM" in card["method"]


def test_the_models_take_at_most_25_megabytes():
    assert sum(path.stat().st_size for path in STARTER_FOLDER.glob("*.*")) <= 25_000_000


def test_another_target_has_none():
    with pytest.raises(NotFoundError, match="only for period, composer, year"):
        starter_model("genre")


@pytest.mark.parametrize(
    ("work", "target", "label"),
    [
        ("bach/bwv66.6", "period", "Baroque"),
        ("bach/bwv66.6", "composer", "Johann Sebastian Bach"),
        ("haydn/opus74no1/movement1", "period", "Classical"),
        ("palestrina/Agnus_01", "period", "Renaissance"),
        ("schoenberg/opus19/movement2", "period", "Modern"),
        ("trecento/PMFC_04-Cara mi donna", "period", "Medieval"),
        ("palestrina/Agnus_01", "composer", "Giovanni Pierluigi da Palestrina"),
    ],
)
def test_real_scores_are_told(work, target, label):
    assert starter_model(target).predict(profile_of(work)).label == label


def test_a_score_is_dated():
    answer = starter_model("year").predict(profile_of("haydn/opus74no1/movement1"))
    assert 1740 < answer.interval[0] < answer.value < answer.interval[1] < 1840


@each_target
def test_a_folk_tune_is_doubted(target):
    assert not starter_model(target).predict(profile_of("ryansMammoth/7thRegimentReel")).confident


def test_a_model_of_two_composers_doubts_music_of_another_period():
    chorales = [f"bach/bwv{n}" for n in ("1.6", "2.6", "3.6", "4.8", "5.7", "6.6", "7.7", "9.7")]
    masses = [f"palestrina/Agnus_0{n}" for n in range(1, 9)]
    labels = np.repeat(["Bach", "Palestrina"], 8)
    profiles = list(map(profile_of, chorales + masses))
    model = fit_classes(Dataset(profiles, labels, np.arange(16), labels))
    known, strange = model.answers(
        [profile_of("bach/bwv66.6"), profile_of("schumann_robert/dichterliebe_no2")]
    )
    assert known.confident and known.label == "Bach"
    assert strange.unfamiliar and not strange.confident


@each_target
def test_a_drum_part_written_as_pitches_is_doubted(target):
    beat = [(2 * step, 2, (36, 42, 38, 42)[step % 4]) for step in range(256)]
    prediction = starter_model(target).predict(style_profile(score_of(beat)))
    assert not prediction.confident
    assert "unlike" in prediction.doubts[0]
