"""Assembling the application."""

from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from flask import Flask

from scorestyle.settings import Settings, load_settings
from scorestyle_api import errors, guards, inputs, metrics, openapi, pages, probes, routes, sign_in
from scorestyle_api.resources import Resources


def create_app(settings: Settings | None = None, folder: Path | None = None) -> Flask:
    """Return the WSGI application; without settings, they come from the environment.

    The processes of one server keep their locks in ``folder``, by default the settings' home.
    """
    settings = settings or load_settings()
    app = Flask(__name__)
    app.extensions["scorestyle"] = Resources(settings, folder or settings.home)
    app.json.sort_keys = False  # type: ignore[attr-defined]

    metrics.install(app)  # first, so that it also counts what the guards refuse
    guards.install(app, settings)
    inputs.install(app)
    errors.install(app)

    for module in iter_modules(routes.__path__, f"{routes.__name__}."):
        app.register_blueprint(import_module(module.name).blueprint, url_prefix="/api/v1")
    app.register_blueprint(probes.blueprint)
    app.register_blueprint(openapi.blueprint)
    app.register_blueprint(pages.blueprint)
    if settings.api_token:
        app.register_blueprint(sign_in.blueprint)
    return app
