"""How often a model is confident about music that it cannot know: a part of ``accuracy``."""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.common import out_of
from benchmarks.datasets import load_corpus, load_dataset
from scorestyle.errors import ScoreError
from scorestyle.extraction import extract_profile
from scorestyle.extraction.profile import Profile
from scorestyle.learning.classifier import Classifier
from scorestyle.learning.evaluation.splits import grouped_folds
from scorestyle.learning.recipes import DEFAULT_RECIPE, parse_recipe
from scorestyle.learning.starter import STARTER_TARGETS, starter_model
from scorestyle.reading import read_score
from scorestyle.reading.anthologies import split_tunes
from scorestyle.sources.local import music21_corpus

_FOLK = ("airdsAirs", "essenFolksong", "miscFolk", "oneills1850", "ryansMammoth")
_TUNES_EACH = 100


def rows() -> Iterator[tuple[str, str, str]]:
    """Yield the model, the scores, and how many of them get a confident answer."""
    tunes = list(_folk_tunes())
    sure = [_confident(starter_model(target), tunes) for target in STARTER_TARGETS]
    yield "any starter", "music21's folk tunes", out_of(np.any(sure, axis=0))

    quartets = load_dataset("haydn-mozart", "composer")
    training, test = next(grouped_folds(quartets.works, quartets.labels, 5))
    model = parse_recipe(DEFAULT_RECIPE).fit(quartets.take(training))
    others = {"held-out quartets": quartets.take(test).profiles}
    wide = list(zip(*load_corpus("panorama"), strict=True))
    for name, collection, period in (
        ("Romantic songs", "lieder", "Romantic"),
        ("Romantic quartets", "quartets", "Romantic"),
        ("Baroque music", "kernscores", "Baroque"),
    ):
        kind = collection, period
        others[name] = [one for row, one in wide if (row["collection"], row["period"]) == kind]
    for name, profiles in others.items():
        yield "Haydn or Mozart", name, out_of(_confident(model, profiles))

    starter = starter_model("composer")
    doubtful = [
        profile
        for row, profile in zip(*load_corpus("composers19"), strict=True)
        if row["composer"].startswith("Josquin")
    ]
    answers = [answer for answer in starter.answers(doubtful) if not answer.in_training]
    confirmed = [answer.confident and answer.label.startswith("Josquin") for answer in answers]
    yield "composer starter", "other works under Josquin's name, as his", out_of(confirmed)


def _confident(model: Classifier, profiles: Sequence[Profile]) -> list[bool]:
    return [answer.confident for answer in model.answers(profiles)]


def _folk_tunes() -> Iterator[Profile]:
    for folder in _FOLK:
        books = sorted((music21_corpus() / folder).glob("*.abc"))
        texts = (book.read_text(encoding="utf-8", errors="replace") for book in books)
        tunes = [tune for text in texts for _, tune in split_tunes(text)]
        for tune in random.Random(0).sample(tunes, _TUNES_EACH):
            try:
                yield extract_profile(read_score(tune.encode(), "tune.abc"), ["style"])
            except ScoreError:
                continue
