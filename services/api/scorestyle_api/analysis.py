"""What is told of one score, whether it was uploaded or is stored."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from scorestyle.extraction.registry import needs_marks
from scorestyle.learning import classifier
from scorestyle.learning.timeline import Passage
from scorestyle.score.bars import count_bars, whole_bars
from scorestyle.score.tables import Score
from scorestyle.store.columns import MAX_ID
from scorestyle.store.scores import StoredScore
from scorestyle.workflows.classify import ServedModel, classify_score, wanted_features
from scorestyle_api.answers import Answer
from scorestyle_api.inputs import Input
from scorestyle_api.resources import resources
from scorestyle_api.selecting import Selecting

Models = Mapping[str, ServedModel]


class Asking(Input):
    target: str = ""
    """`period`, `composer`, `year` or a label that a model was trained for; else all of them."""
    model: Annotated[int, Field(ge=1, le=MAX_ID)] | Literal["starter", ""] = ""
    """A stored model's id, or `starter`, in place of the models in use."""

    def models(self) -> tuple[Models, bool]:
        """Return the models by target, and whether any of them reads a score's marks."""
        models = resources.registry.models(self.target, self.model or None)
        return models, needs_marks(wanted_features(models))


class Nearness(Selecting):
    count: int = Field(10, ge=1, le=200)
    """How many neighbours to return."""


class Prediction(Answer, classifier.Prediction, frozen=True):
    """A model's answer. Probabilities come largest first; `doubts` say why it is not confident."""

    model: int | str
    """The id of the model that answered, or `starter`."""


class Classified(Answer, frozen=True):
    file: str
    """The score's name, after that of its archive."""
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
    """The score's name."""
    neighbours: list[Neighbour]
    """Duplicates of the score first, then by distance."""


class PianoRoll(Answer, frozen=True):
    """The notes, then the bars, as parallel lists."""

    onset: list[float]
    """When each note starts, in quarter notes."""
    duration: list[float]
    """How long it lasts, in quarter notes."""
    midi: list[int]
    """Its pitch; middle C is 60."""
    bar_onset: list[float]
    """When each bar starts, in quarter notes."""
    bar_number: list[int]
    """Its printed number."""
    bar_count: int
    """As a musician counts: without a pickup, and a split bar once."""
    length: float
    """Of the score, in quarter notes."""


class Analysis(Neighbours, Classified, frozen=True):
    title: str
    """From the file's header, which no model sees."""
    composer: str
    """From the file's header."""
    format: str
    """Such as kern, musicxml or midi."""
    learned_by: list[str]
    """The targets whose prediction is `in_training`."""
    timelines: dict[str, list[Passage]]
    """By target."""
    roll: PianoRoll
    """The sounding notes."""


def classified(name: str, score: Score, models: Models) -> dict[str, Any]:
    """Return the fields of :class:`Classified`."""
    return {"file": name, "predictions": classify_score(models, score)[0]}


def neighbours(score: Score, wanted: Nearness, score_id: int | None = None) -> list[Neighbour]:
    """Return the nearest stored scores. A stored score is not its own neighbour."""
    found = resources.index.similar(score, wanted.selection(), count=wanted.count + 1)
    others = [near for near in found if near.score.id != score_id][: wanted.count]
    return [Neighbour(**vars(n.score), distance=n.distance, duplicate=n.duplicate) for n in others]


def analyse(name: str, score: Score, models: Models, score_id: int | None = None) -> dict[str, Any]:
    """Return the fields of :class:`Analysis`."""
    answers, timelines = classify_score(models, score, with_timelines=True)
    return {
        "file": name,
        "title": score.header.title or score.header.work_title,
        "composer": score.header.composer,
        "format": score.format,
        "predictions": answers,
        "learned_by": [target for target, answer in answers.items() if answer["in_training"]],
        "timelines": timelines,
        "roll": _piano_roll(score),
        "neighbours": neighbours(score, Nearness(count=8), score_id),
    }


def _piano_roll(score: Score) -> PianoRoll:
    def quarters(ticks: Any) -> Any:
        return np.round(ticks / score.ticks_per_quarter, 3).tolist()

    notes, bars = score.sounding_notes, whole_bars(score)
    return PianoRoll(
        onset=quarters(notes["onset_ticks"]),
        duration=quarters(notes["duration_ticks"]),
        midi=notes["midi"].tolist(),
        bar_onset=quarters(bars["onset_ticks"]),
        bar_number=bars["number"].tolist(),
        bar_count=count_bars(score),
        length=quarters(score.length_ticks),
    )
