"""What the requests of one process share."""

from contextlib import closing, suppress
from pathlib import Path
from typing import cast

from flask import current_app
from werkzeug.local import LocalProxy

from scorestyle.errors import UnavailableError
from scorestyle.learning.starter.probe import probe_score
from scorestyle.settings import Settings
from scorestyle.store.database import open_database
from scorestyle.workflows.classify import ModelRegistry, classify_score
from scorestyle.workflows.similar import StyleIndex
from scorestyle_api.memory import MemoryGate
from scorestyle_api.throttle import Throttle


class Resources:
    """The database and what is kept in memory from it. Nothing connects until it is used."""

    def __init__(self, settings: Settings, folder: Path) -> None:
        self.settings = settings
        self.database = open_database(settings)
        self.registry = ModelRegistry(self.database)
        self.index = StyleIndex(self.database)
        self.throttle = Throttle(settings.requests_per_minute)
        self.memory = MemoryGate(folder)

    def preload(self) -> None:
        """Load the models and the style map before forking, so that no first request waits."""
        # One answer also builds the starters' lookup tables, which the workers then share.
        classify_score(ModelRegistry(None).models(), probe_score())
        # Without its database the server still starts, and /readyz tells.
        with suppress(UnavailableError), closing(self.database):
            self.registry.models()
            _ = self.index.current().map


#: Those of the application that handles the present request.
resources = cast(Resources, LocalProxy(lambda: current_app.extensions["scorestyle"]))
