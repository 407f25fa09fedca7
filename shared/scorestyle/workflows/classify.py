"""Classifying a score with the models in use: the library's published ones, else the starters."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

from scorestyle.errors import ConflictError, NotFoundError, UsageError
from scorestyle.extraction import extract_profile
from scorestyle.extraction.profile import Profile
from scorestyle.extraction.texture import Texture
from scorestyle.learning.classifier import Classifier, Prediction
from scorestyle.learning.repertoire import REPERTOIRE_READS, Repertoire
from scorestyle.learning.starter import STARTER_TARGETS, starter_model
from scorestyle.learning.versions import changed_features
from scorestyle.score.tables import Score
from scorestyle.settings import Settings
from scorestyle.store.serving import ModelHeader, ModelReader

if TYPE_CHECKING:
    from scorestyle.learning.timeline import Passage
    from scorestyle.store.database import Database

STARTER = "starter"
#: A stored model's id, ``"starter"``, or a model file.
ModelName = int | str | Path

_MAX_LOADED = 16


@dataclass(frozen=True)
class ServedModel:
    """A classifier, and the name under which answers cite it: an id, ``starter`` or a file."""

    name: int | str
    classifier: Classifier
    #: For a model that the scheduler put in the starter's place: its range, and the starter.
    repertoire: Repertoire | None = None
    starter: "ServedModel | None" = None
    class_key: Callable[[str], str] = str

    @cached_property
    def reads(self) -> frozenset[str]:
        """The families and groups that an answer needs."""
        more = (*self.starter.reads, *REPERTOIRE_READS) if self.starter else ()
        return frozenset((*self.classifier.reads, *more))

    def answering(self, profile: Profile) -> "ServedModel":
        """Return the model that answers for this score: this one, or the starter."""
        if self.repertoire is None or self.starter is None:
            return self
        own, other = (model.classifier.answers([profile])[0] for model in (self, self.starter))
        return self if self.repertoire.covers(profile, own, other, self.class_key) else self.starter


class OutdatedModelError(ConflictError):
    """The model that was asked for reads features that have changed since it learned."""


class ModelRegistry:
    """Keeps models loaded, and notices when another is published. Threads may share it.

    Parameters
    ----------
    library
        A database; or its settings, which start sooner and are slower to ask again; or None,
        for the starter models and model files alone.
    """

    def __init__(self, library: "Database | Settings | None") -> None:
        self._reader = ModelReader(library) if library else None
        self._loaded: dict[tuple, ServedModel] = {}
        self._lock = Lock()

    def models(
        self, target: str | None = None, model: ModelName | None = None, *, refit: bool = False
    ) -> dict[str, ServedModel]:
        """Return models by target, after one query at most if they are loaded.

        Parameters
        ----------
        target
            Only this one; by default, all that have a model.
        model
            This model in place of those in use.
        refit
            First refit any outdated published model, as a scheduler would have.

        Examples
        --------
        >>> ModelRegistry(None).models("period")["period"].name
        'starter'
        """
        target = (target or "").strip().lower()
        if model == STARTER:
            return {name: _starter(name) for name in ([target] if target else STARTER_TARGETS)}
        if model is None:
            return self._in_use(target, refit)
        its_target, served = self._stored(model) if isinstance(model, int) else _from_file(model)
        if target not in ("", its_target):
            raise UsageError(f"model {model} predicts {its_target}, not {target}")
        return {its_target: served}

    def _in_use(self, target: str, refit: bool) -> dict[str, ServedModel]:
        published = self._reader.published() if self._reader else {}
        asked = [model for name, model in published.items() if target in ("", name)]
        own = {m.target: self._load(m, m.automatic) for m in asked if not changed_features(m.reads)}
        if self._reader and refit and len(own) < len(asked):
            from scorestyle.workflows.retrain import refit_outdated

            refit_outdated(self._reader.database)
            return self._in_use(target, refit=False)
        if target and target not in (*own, *STARTER_TARGETS):
            if target in published:
                raise _outdated(published[target])
            known = ", ".join(dict.fromkeys([*STARTER_TARGETS, *published]))
            raise NotFoundError(
                f"there is no model for {target!r}, only for {known}; "
                f"run `scorestyle train --target {target}`"
            )
        names = [target] if target else [*STARTER_TARGETS, *own]
        return {name: own.get(name) or _starter(name) for name in names}

    def _stored(self, model_id: int) -> tuple[str, ServedModel]:
        if self._reader is None:
            raise NotFoundError(f"there is no model {model_id}")
        model = self._reader.header(model_id)
        if changed_features(model.reads):
            raise _outdated(model)
        return model.target, self._load(model, with_starter=False)

    def _load(self, model: ModelHeader, with_starter: bool) -> ServedModel:
        assert self._reader is not None
        # A restored library may use an id again.
        key = model.id, model.created_at, with_starter
        with self._lock:
            served = self._loaded.pop(key, None) or _from_store(self._reader, model, with_starter)
            self._loaded[key] = served  # the most recently used comes last
            if len(self._loaded) > _MAX_LOADED:
                del self._loaded[next(iter(self._loaded))]
        return served


def parse_model_name(given: ModelName | None) -> ModelName | None:
    """Tell what a user means by ``--model``. Never pass it a client's text: it names files.

    >>> parse_model_name("3"), parse_model_name("Starter"), parse_model_name("mine.model").name
    (3, 'starter', 'mine.model')
    """
    if not isinstance(given, str):
        return given
    if given.strip().isdecimal():
        return int(given)
    return STARTER if given.strip().lower() == STARTER else Path(given).expanduser()


def wanted_features(models: Mapping[str, ServedModel]) -> frozenset[str]:
    """Return the families and groups to extract for these models.

    >>> set(wanted_features(ModelRegistry(None).models()))
    {'style'}
    """
    return frozenset().union(*(model.reads for model in models.values()))


def predictions(
    models: Mapping[str, ServedModel], profile: Profile, texture: Texture | None = None
) -> dict[str, dict[str, Any]]:
    """Return the ``predictions`` of an answer, ready for JSON. Places need the ``texture``."""
    answers = {}
    for target, served in models.items():
        model = served.answering(profile)
        answers[target] = _as_json(model.classifier.predict(profile, texture), model.name)
    return answers


def classify_score(
    models: Mapping[str, ServedModel], score: Score, *, with_timelines: bool = False
) -> tuple[dict[str, dict[str, Any]], dict[str, list["Passage"]]]:
    r"""Return a score's predictions, ready for JSON, and its timelines, both by target.

    Parameters
    ----------
    models
        By target, as :meth:`ModelRegistry.models` gives them.
    with_timelines
        Also classify passage by passage; else there are no timelines.

    Examples
    --------
    >>> from scorestyle.reading import read_score
    >>> score = read_score(b"**kern\n4c\n4e\n*-\n")
    >>> answers, _ = classify_score(ModelRegistry(None).models("period"), score)
    >>> answers["period"]["doubts"][0]
    'With only 2 notes, the score is too short to show a style.'
    """
    texture = Texture(score)
    profile = extract_profile(texture, wanted_features(models))
    answers = predictions(models, profile, texture)
    if not with_timelines:
        return answers, {}
    from scorestyle.learning.timeline import timelines

    answering = {target: model.answering(profile).classifier for target, model in models.items()}
    return answers, timelines(answering, score)


def _as_json(prediction: Prediction, model: int | str) -> dict[str, Any]:
    # Copies, since the models that cite one pattern share its places.
    reasons = [vars(r) | {"places": [{**vars(p)} for p in r.places]} for r in prediction.reasons]
    interval = prediction.interval and list(prediction.interval)
    return vars(prediction) | {"reasons": reasons, "interval": interval, "model": model}


@cache
def _starter(target: str) -> ServedModel:
    return ServedModel(STARTER, starter_model(target))


def _from_store(reader: ModelReader, model: ModelHeader, with_starter: bool) -> ServedModel:
    from scorestyle.labels.spellings import label_key
    from scorestyle.learning.recipes import parse_recipe

    weights, repertoire = reader.files(model.id)
    classifier = parse_recipe(model.recipe).load(weights)
    if with_starter and repertoire:
        starter, key = _starter(model.target), partial(label_key, model.target)
        return ServedModel(model.id, classifier, Repertoire.from_bytes(repertoire), starter, key)
    return ServedModel(model.id, classifier)


def _from_file(path: str | Path) -> tuple[str, ServedModel]:
    from scorestyle.workflows.model_files import parse_model_file, read_model_bytes

    if not isinstance(path, Path):
        raise UsageError(f"{path!r} is neither a model's id nor {STARTER!r}")
    file = parse_model_file(read_model_bytes(path), str(path))
    return file.card.target, ServedModel(path.name, file.classifier)


def _outdated(model: ModelHeader) -> OutdatedModelError:
    return OutdatedModelError(
        f"model {model.id} for {model.target!r} cannot answer, since "
        f"{changed_features(model.reads)}; `scorestyle train --target {model.target}` fits anew"
    )
