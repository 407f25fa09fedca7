"""Models as files that colleagues can use. A file holds arrays and JSON, and never code."""

import hashlib
import json
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from scorestyle.errors import UsageError
from scorestyle.extraction import extract_profile
from scorestyle.extraction.registry import needs_marks
from scorestyle.learning.archive import pack, unpack
from scorestyle.learning.classifier import Classifier
from scorestyle.learning.recipes import parse_recipe
from scorestyle.learning.versions import changed_features
from scorestyle.reading import read_score
from scorestyle.score.limits import MIB

if TYPE_CHECKING:
    from pathlib import Path

    from scorestyle.store.database import Database
    from scorestyle.store.models import ModelRecord

MAX_MODEL_MIB = 512

_KIND = "scorestyle model"
_LAYOUT = 1
#: A model must be able to answer for this before it is accepted.
_PROBE = b"**kern\n*M4/4\n" + b"=\n4c 4e 4g\n8d\n8f\n4B 4d 4g\n4c 4e\n" * 8 + b"*-\n"

_Name = Annotated[str, Field(min_length=1, max_length=1000)]
_Count = Annotated[int, Field(ge=0, lt=2**31)]
_Measure = Annotated[float, Field(ge=0, allow_inf_nan=False)] | None


class Card(BaseModel):
    """What a file keeps of a model's record, and the labels that it learned by content hash."""

    model_config = ConfigDict(strict=True)

    target: _Name
    corpus: str | None
    recipe: _Name
    reads: dict[_Name, _Count]
    data_fingerprint: _Name
    seed: _Count
    accuracy: _Measure
    balanced_accuracy: _Measure
    mean_error: _Measure
    baseline_error: _Measure
    coverage: _Measure
    tested_scores: _Count
    versions: dict[_Name, _Name]
    labels: dict[_Name, str]


class ModelFile(NamedTuple):
    """A model file that has passed all checks."""

    card: Card
    weights: bytes
    classifier: Classifier


def export_model(database: "Database", model_id: int) -> bytes:
    """Return a stored model as the bytes of a file."""
    from scorestyle.store.models import get_model, learned_labels, model_weights

    with database.read() as connection:
        record = vars(get_model(connection, model_id))
        record = record | {"labels": learned_labels(connection, model_id)}
        weights = model_weights(connection, model_id)
    card = {name: record[name] for name in Card.model_fields}
    parts = {"card": card, "weights": np.frombuffer(weights, np.uint8)}
    return pack({"kind": _KIND, "layout": _LAYOUT, "sha256": _checksum(card, weights), **parts})


def import_model(database: "Database", data: bytes, name: str) -> "ModelRecord":
    """Store the model of a file, unpublished. ``name`` stands for the file in messages."""
    from scorestyle.store.models import save_model

    card, weights, classifier = parse_model_file(data, name)
    with database.write() as connection:
        return save_model(
            connection,
            weights,
            card.labels,
            **card.model_dump(exclude={"labels"}),
            classes=list(classifier.classes),
            state="unpublished",
            note=f"imported from {name}",
        )


def read_model_bytes(path: "Path") -> bytes:
    """Return a model file's bytes, or as many as show that it is too large."""
    try:
        with path.open("rb") as stream:
            return stream.read(MAX_MODEL_MIB * MIB + 1)
    except OSError as error:
        raise UsageError(f"{path}: the model file cannot be read: {error.strerror}") from None


def parse_model_file(data: bytes, name: str) -> ModelFile:
    """Load a model file, or raise a UsageError that names it and says why it cannot be used."""
    if len(data) > MAX_MODEL_MIB * MIB:
        raise UsageError(f"{name}: a model file may have at most {MAX_MODEL_MIB} MiB")
    try:
        return _parse(data)
    except UsageError as error:
        raise UsageError(f"{name}: {error}") from None
    except Exception:  # whatever is wrong with a stranger's bytes, the remedy is the same
        cause = "the model file is damaged" if _KIND.encode() in data else "this is no model file"
        raise UsageError(f"{name}: {cause}; `scorestyle models export` writes one") from None


def _parse(data: bytes) -> ModelFile:
    parts = unpack(data)
    _require(parts["kind"] == _KIND)
    if parts["layout"] > _LAYOUT:
        raise UsageError("a newer scorestyle wrote this model file; upgrade this one")
    card, weights = Card.model_validate(parts["card"]), parts["weights"].tobytes()
    _require(parts["sha256"] == _checksum(parts["card"], weights))
    _require(card.target == card.target.strip().lower() and card.target.isprintable())
    if cause := changed_features(card.reads):
        raise UsageError(f"the model cannot answer, since {cause}")
    classifier = parse_recipe(card.recipe).load(weights)
    _require(classifier.reads.items() <= card.reads.items())
    _require(all(isinstance(label, str) for label in classifier.classes))

    score = read_score(_PROBE, "probe.krn", marks=needs_marks(card.reads))
    with np.errstate(all="ignore"):
        answer = classifier.predict(extract_profile(score, card.reads))
    _require(sorted(answer.probabilities) == sorted(classifier.classes))
    _require(bool(classifier.classes) != (answer.value is not None))
    json.dumps(vars(replace(answer, reasons=[])), allow_nan=False)
    return ModelFile(card, weights, classifier)


def _checksum(card: dict[str, Any], weights: bytes) -> str:
    return hashlib.sha256(json.dumps(card, sort_keys=True).encode() + weights).hexdigest()


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("the model file is inconsistent")
