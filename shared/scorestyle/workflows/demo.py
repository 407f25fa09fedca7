"""The demo's choice of scores from music21's corpus, and its models."""

import io
import zipfile
from collections.abc import Mapping
from typing import Any

from scorestyle.extraction import extract_profile
from scorestyle.extraction.texture import Texture
from scorestyle.sources.local import music21_corpus
from scorestyle.store.database import Database
from scorestyle.store.labelled import STANDARD_TARGETS
from scorestyle.store.scores import DEMO_CORPUS
from scorestyle.store.selection import Selection
from scorestyle.workflows.classify import ServedModel, predictions, wanted_features
from scorestyle.workflows.files import read_one
from scorestyle.workflows.plans import Plan, gather
from scorestyle.workflows.train import fit_candidate, store_candidate

#: By composer: the files to learn from, and one of another work to classify.
_SELECTION = {
    "Giovanni Pierluigi da Palestrina": (
        ["palestrina/Gloria_1?.krn", "palestrina/Kyrie_1?.krn"],
        "palestrina/Sanctus_51.krn",
    ),
    "Claudio Monteverdi": (["monteverdi/madrigal.[34].*.mxl"], "monteverdi/madrigal.5.4.mxl"),
    "Johann Sebastian Bach": (["bach/bwv3[0-2]?.mxl"], "bach/bwv66.6.mxl"),
    "Wolfgang Amadeus Mozart": (
        ["mozart/k80/*", "mozart/k155/*", "mozart/k458/*"],
        "mozart/k156/movement1.mxl",
    ),
    "Ludwig van Beethoven": (
        ["beethoven/opus18no1/*.krn", "beethoven/opus59no[12]/*"],
        "beethoven/opus59no3/movement2.mxl",
    ),
}


def training_archive() -> bytes:
    """Return a zip of the scores to learn from, with a label file of composers and works."""
    root, buffer, rows = music21_corpus(), io.BytesIO(), ["path,composer,work"]
    with zipfile.ZipFile(buffer, "w") as archive:
        for composer, (patterns, _) in _SELECTION.items():
            for file in sorted(file for pattern in patterns for file in root.glob(pattern)):
                path = file.relative_to(root)
                archive.write(file, path)
                rows.append(f"{path.as_posix()},{composer},{'/'.join(path.parts[:2])}")
        archive.writestr("labels.csv", "\n".join(rows))
    return buffer.getvalue()


def train_models(database: Database) -> dict[str, ServedModel]:
    """Fit and store a model for each target, without publishing it."""
    models = {}
    for target in STANDARD_TARGETS:
        candidate = fit_candidate(gather(database, Plan(target, Selection.of(DEMO_CORPUS))))
        with database.write() as connection:
            record = store_candidate(connection, candidate, "demo")
        models[target] = ServedModel(record.id, candidate.classifier)
    return models


def classify_held_out(models: Mapping[str, ServedModel]) -> list[dict[str, Any]]:
    """Return the answers for the scores kept out of training, each with its true composer."""
    answers = []
    for composer, (_, path) in _SELECTION.items():
        texture = Texture(read_one(music21_corpus() / path))
        found = predictions(models, extract_profile(texture, wanted_features(models)), texture)
        answers.append({"file": path, "composer": composer, "predictions": found})
    return answers
