"""Assembling the application."""

from importlib import import_module
from importlib.metadata import version
from pkgutil import iter_modules

from apiflask import APIFlask

from scorestyle.settings import Settings, load_settings
from scorestyle_api import errors, guards, inputs, metrics, openapi, pages, probes, routes, sign_in
from scorestyle_api.resources import Resources


def create_app(settings: Settings | None = None) -> APIFlask:
    """Return the WSGI application; without settings, they come from the environment."""
    settings = settings or load_settings()
    # APIFlask's own reference page loads its scripts from other hosts.
    app = APIFlask(__name__, title="scorestyle", version=version("scorestyle"), docs_path=None)
    app.extensions["scorestyle"] = Resources(settings)
    app.json.sort_keys = False  # type: ignore[attr-defined]

    metrics.install(app)  # first, so that it also counts what the guards refuse
    guards.install(app, settings)
    inputs.install(app)
    errors.install(app)
    openapi.install(app, settings)

    for module in iter_modules(routes.__path__, f"{routes.__name__}."):
        app.register_blueprint(import_module(module.name).blueprint, url_prefix="/api/v1")
    app.register_blueprint(probes.blueprint)
    app.register_blueprint(pages.blueprint)
    if settings.api_token:
        app.register_blueprint(sign_in.blueprint)
    return app
