"""Classifying a score with the models in force: the user's published ones, else the starters."""

from collections.abc import Mapping
from dataclasses import dataclass
from threading import Lock
from typing import TYPE_CHECKING, Any

from scorestyle.errors import ConflictError, NotFoundError
from scorestyle.extraction.profile import Profile
from scorestyle.learning.classifier import Classifier
from scorestyle.learning.recipes import parse_recipe
from scorestyle.learning.starter import STARTER_TARGETS, starter_model
from scorestyle.settings import Settings

if TYPE_CHECKING:
    from scorestyle.store.database import Database


@dataclass(frozen=True)
class ServedModel:
    """A classifier, and the name under which answers cite it: its id, or ``starter``."""

    name: int | str
    classifier: Classifier


class OutdatedModelError(ConflictError):
    """The target's only model learned from features of an older version."""


class ModelShelf:
    """Keeps the models in force loaded, and notices when another is published."""

    def __init__(self, database: "Database | None") -> None:
        self._database = database
        self._loaded: dict[str, ServedModel] = {}
        self._lock = Lock()

    def models(self, target: str | None = None) -> dict[str, ServedModel]:
        """Return the model of one target, or of every target that has one."""
        target = target and target.strip().lower()
        own, outdated = self._published()
        known = list(dict.fromkeys([*STARTER_TARGETS, *own]))
        if target and target not in known:
            if target in outdated:
                raise OutdatedModelError(
                    f"the model for {target!r} predates this release's features; the scheduler "
                    f"refits it, and so does `scorestyle train --target {target}`"
                )
            raise NotFoundError(
                f"there is no model for {target!r}, only for {', '.join(known)}; "
                f"run `scorestyle train --target {target}`"
            )
        return {
            name: own.get(name) or ServedModel("starter", starter_model(name))
            for name in ([target] if target else known)
        }

    def outdated_targets(self) -> set[str]:
        """Return the targets whose published model predates today's features."""
        return self._published()[1]

    def _published(self) -> tuple[dict[str, ServedModel], set[str]]:
        if self._database is None:
            return {}, set()
        from scorestyle.store.models import model_weights, published_models

        with self._database.read() as connection, self._lock:
            records = published_models(connection)
            usable = {target: record for target, record in records.items() if record.is_usable}
            for target, record in usable.items():
                if target not in self._loaded or self._loaded[target].name != record.id:
                    weights = model_weights(connection, record.id)
                    classifier = parse_recipe(record.recipe).load(weights)
                    self._loaded[target] = ServedModel(record.id, classifier)
            return {target: self._loaded[target] for target in usable}, set(records) - set(usable)


def open_shelf(settings: Settings) -> ModelShelf:
    """Return the shelf for these settings, without creating a database that is not there."""
    if not settings.has_database:
        return ModelShelf(None)
    from scorestyle.store.database import open_database

    return ModelShelf(open_database(settings))


def predictions(models: Mapping[str, ServedModel], profile: Profile) -> dict[str, dict[str, Any]]:
    """Return the ``predictions`` of an answer, ready for JSON."""
    answers = {}
    for target, model in models.items():
        prediction = model.classifier.predict(profile)
        reasons = [vars(reason) for reason in prediction.reasons]
        answers[target] = {**vars(prediction), "reasons": reasons, "model": model.name}
    return answers
