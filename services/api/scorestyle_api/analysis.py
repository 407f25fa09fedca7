"""What is told of one score, whether it was uploaded or is stored."""

import hashlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic import Field

from scorestyle.extraction import extract_profile
from scorestyle.extraction.profile import Profile
from scorestyle.learning import classifier
from scorestyle.learning.timeline import Passage, timeline
from scorestyle.reading import read_score
from scorestyle.score.tables import Score
from scorestyle.sources.found import ScoreFile
from scorestyle.store.models import learned_labels
from scorestyle.store.scores import StoredScore, require_corpus
from scorestyle.workflows.classify import ServedModel, predictions
from scorestyle_api.answers import Answer
from scorestyle_api.inputs import Input
from scorestyle_api.resources import resources

Models = Mapping[str, ServedModel]


class Target(Input):
    target: str = ""
    """`period`, `composer` or a label that a model was trained for. By default, all of them."""


class Nearness(Input):
    count: int = Field(10, ge=1, le=200)
    """How many neighbours to return."""
    corpus: str = ""
    """Look only in this corpus."""


class Prediction(Answer, classifier.Prediction, frozen=True):
    """A model's answer. Probabilities come largest first; `doubts` say why it is not confident."""

    model: int | str
    """The model's id, or `starter`."""


class Classified(Answer, frozen=True):
    file: str
    predictions: dict[str, Prediction]
    """By target."""


class Neighbour(Answer, StoredScore, frozen=True):
    """A stored score, and how near it is in style."""

    distance: float
    """0 for the same notes; about 1.3 between two scores drawn at random."""
    duplicate: bool
    """Whether it is the same piece, in any format, edition or key."""


class Neighbours(Answer, frozen=True):
    file: str
    neighbours: list[Neighbour]
    """Duplicates of the score first, then by distance."""


class PianoRoll(Answer, frozen=True):
    """The notes, then the bars, as parallel lists. Time is in quarter notes."""

    onset: list[float]
    duration: list[float]
    midi: list[int]
    bar_onset: list[float]
    bar_number: list[int]
    length: float


class Analysis(Neighbours, Classified, frozen=True):
    title: str
    """From the file's header, which no model sees."""
    composer: str
    """From the file's header."""
    format: str
    learned_by: list[str]
    """The targets whose trained model had this very file among its examples."""
    timelines: dict[str, list[Passage]]
    """By target."""
    roll: PianoRoll


def classified(file: ScoreFile, models: Models) -> dict[str, Any]:
    """Return the fields of :class:`Classified`."""
    profile = extract_profile(read_score(file.data, file.path))
    return {"file": file.path, "predictions": predictions(models, profile)}


def nearest(file: ScoreFile, wanted: Nearness, score_id: int | None = None) -> dict[str, Any]:
    """Return the fields of :class:`Neighbours`. A stored score is not its own neighbour."""
    profile = extract_profile(read_score(file.data, file.path))
    return {"file": file.path, "neighbours": _neighbours(profile, wanted, score_id)}


def analyse(file: ScoreFile, models: Models, score_id: int | None = None) -> dict[str, Any]:
    """Return the fields of :class:`Analysis`."""
    score = read_score(file.data, file.path)
    profile = extract_profile(score)
    return {
        "file": file.path,
        "title": score.header.title or score.header.work_title,
        "composer": score.header.composer,
        "format": score.format,
        "predictions": predictions(models, profile),
        "learned_by": _learned_by(file, models),
        "timelines": {name: timeline(model.classifier, score) for name, model in models.items()},
        "roll": _piano_roll(score),
        "neighbours": _neighbours(profile, Nearness(count=8), score_id),
    }


def _neighbours(profile: Profile, wanted: Nearness, score_id: int | None) -> list[Neighbour]:
    with resources.database.read() as connection:
        require_corpus(connection, wanted.corpus)
    found = resources.index.similar(profile, count=wanted.count + 1, corpus=wanted.corpus or None)
    others = [near for near in found if near.score.id != score_id][: wanted.count]
    return [Neighbour(**vars(n.score), distance=n.distance, duplicate=n.duplicate) for n in others]


def _learned_by(file: ScoreFile, models: Models) -> list[str]:
    sha256 = hashlib.sha256(file.data).hexdigest()
    with resources.database.read() as connection:
        return [
            target
            for target, model in models.items()
            if isinstance(model.name, int) and sha256 in learned_labels(connection, model.name)
        ]


def _piano_roll(score: Score) -> PianoRoll:
    def quarters(ticks: Any) -> Any:
        return np.round(ticks / score.ticks_per_quarter, 3).tolist()

    notes = score.sounding_notes
    return PianoRoll(
        onset=quarters(notes["onset_ticks"]),
        duration=quarters(notes["duration_ticks"]),
        midi=notes["midi"].tolist(),
        bar_onset=quarters(score.bars["onset_ticks"]),
        bar_number=score.bars["number"].tolist(),
        length=quarters(score.length_ticks),
    )
