"""What an orchestrator asks. These need no token, so they name no host and no cause."""

import logging
from collections.abc import Callable
from typing import Literal

from scorestyle.errors import ScorestyleError
from scorestyle.jobs.broker import check_broker
from scorestyle.store.jobs import count_jobs
from scorestyle_api.answers import Answer
from scorestyle_api.resources import resources
from scorestyle_api.routing import Blueprint, HTTPError

blueprint = Blueprint("probes", __name__, tag="Operation")
logger = logging.getLogger("scorestyle.api")


class Health(Answer, frozen=True):
    status: Literal["ok"]
    """Anything else is an error with the status 503."""


@blueprint.get("/healthz")
@blueprint.output(Health)
def healthz() -> Health:
    """Tell whether the process answers."""
    return Health(status="ok")


@blueprint.get("/readyz")
@blueprint.output(Health)
def readyz() -> Health:
    """Tell whether the database, and the broker if there is one, can be reached."""
    _require("database", _check_database)
    if resources.settings.broker_url:
        _require("broker", lambda: check_broker(resources.settings))
    return Health(status="ok")


def _check_database() -> None:
    with resources.database.read() as connection:
        count_jobs(connection)


def _require(name: str, check: Callable[[], None]) -> None:
    try:
        check()
    except ScorestyleError as error:
        logger.warning("not ready: %s", error)
        raise HTTPError(503, f"the {name} cannot be used; the log has the cause") from None
