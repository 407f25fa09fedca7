"""Starting a training or an evaluation as a job."""

from dataclasses import asdict
from typing import Any

from pydantic import Field
from sqlalchemy import Connection

from scorestyle.extraction.registry import family_names
from scorestyle.jobs.submitting import submit_job
from scorestyle.learning.recipes import DEFAULT_RECIPE, Recipe, parse_recipe, recipe_names
from scorestyle.store.conditions import require_selection
from scorestyle.workflows.evaluate import Protocol
from scorestyle.workflows.plans import MAX_SEED, Plan
from scorestyle.workflows.train import check_publishing
from scorestyle_api.answers import Answer
from scorestyle_api.inputs import takes_body
from scorestyle_api.routes.jobs import Job, start
from scorestyle_api.routing import Blueprint
from scorestyle_api.selecting import Selecting

blueprint = Blueprint("training", __name__, tag="Models")

_MAX_NAME = 1000


class Planning(Selecting):
    target: str = Field(min_length=1, max_length=_MAX_NAME)
    """`period`, `composer`, `year` or any other label."""
    recipe: str = Field(DEFAULT_RECIPE, max_length=_MAX_NAME)
    """A recipe's name, with any settings after a colon, as in `token-svm:n=2`."""
    family: list[str] = Field(default_factory=list)
    """Learn from these families of named features alone."""
    numeric: bool | None = None
    """Whether the target is a number to estimate. By default `year` is, and so is a label with
    more than 20 different numbers."""
    seed: int = Field(0, ge=0, le=MAX_SEED)
    """Decides which works are held out together."""

    def plan(self) -> Plan:
        """Return what the request wants to be learned."""
        recipe = parse_recipe(self.recipe, self.family).spec
        return Plan(self.target, self.selection(), recipe, self.numeric, self.seed)


class Training(Planning):
    publish: bool = True
    """Let the model answer for its target."""
    pin: bool = False
    """Keep the scheduler from refitting it when its scores change."""


class Evaluating(Planning):
    split: str = Field("work", min_length=1, max_length=_MAX_NAME)
    """What is never on both sides of a fold: `work`, `score`, or any label."""
    by: list[str] = Field(default_factory=list, max_length=20)
    """Labels for each of whose values the measures are also given."""
    folds: int | None = Field(None, ge=2, le=10**6)
    """By default 10, but up to 50 values of a label are left out one at a time."""
    train_per_class: int | None = Field(None, ge=1, le=10**6)
    """In place of folds, train once on so many scores of each class, and test on the rest."""
    skip_thin: bool = False
    """Leave out the classes that have only one work, or one value of the split's label."""


class RecipeChoice(Answer, frozen=True):
    name: str
    """What `recipe` takes."""
    options: dict[str, list[str]]
    """The values of each setting, the default first."""
    takes_families: bool
    """Whether `family` chooses its features."""
    takes_numbers: bool
    """Whether it can estimate a numeric target."""


class Recipes(Answer, frozen=True):
    items: list[RecipeChoice]
    """The ways to fit a model."""
    families: list[str]
    """The families of named features that this server knows."""


@blueprint.get("/recipes")
@blueprint.output(Recipes)
def list_recipes() -> dict[str, Any]:
    """List the recipes and the feature families that a training can use."""
    return {"items": list(map(Recipe, recipe_names())), "families": family_names()}


@blueprint.post("/models/train")
@takes_body(blueprint, json=Training)
@blueprint.output(Job, status_code=202)
def start_training(body: Training) -> tuple[Job, dict[str, str]]:
    """Start a job that fits a model. When it is done, its `result` has the `model` and `state`."""
    check_publishing(publish=body.publish, pin=body.pin)
    return _start_job("train", body.plan(), publish=body.publish, pin=body.pin)


@blueprint.post("/models/evaluate")
@takes_body(blueprint, json=Evaluating)
@blueprint.output(Job, status_code=202)
def start_evaluation(body: Evaluating) -> tuple[Job, dict[str, str]]:
    """Start a job that cross-validates. Its `result` is what `evaluate --json` prints."""
    protocol = Protocol(
        body.split, body.folds, tuple(body.by), body.train_per_class, body.skip_thin
    )
    return _start_job("evaluate", body.plan(), protocol=asdict(protocol))


def _start_job(kind: str, plan: Plan, **options: object) -> tuple[Job, dict[str, str]]:
    def submit(connection: Connection) -> int:
        require_selection(connection, plan.selection)
        request = plan.to_json() | options
        return submit_job(
            connection, kind, description=plan.target, request=request, corpus=plan.corpus
        )

    return start(submit)
