"""The web page, and the API's reference page."""

from pathlib import Path
from typing import Any

from flask import Blueprint, Response, current_app, render_template

from scorestyle.labels.instrumentation import INSTRUMENTATIONS
from scorestyle.report.period_colours import PERIOD_COLOURS
from scorestyle_api.bundling import bundle
from scorestyle_api.openapi import ERRORS, document
from scorestyle_api.resources import resources

blueprint = Blueprint("pages", __name__)


@blueprint.context_processor
def _for_every_page() -> dict[str, Any]:
    return {"has_token": bool(resources.settings.api_token)}


@blueprint.get("/")
def page() -> str:
    """Serve the frame that ``static/main.js`` fills."""
    settings = {
        "maxUploadMb": resources.settings.max_upload_mb,
        "instrumentations": INSTRUMENTATIONS,
        "periodColours": list(PERIOD_COLOURS.items()),
    }
    return render_template("page.html", settings=settings)


@blueprint.get("/page.js")
def script() -> Response:
    """Serve ``static/main.js`` with the modules that it imports."""
    static = Path(__file__).with_name("static")
    return Response(bundle(static, "main.js"), mimetype="text/javascript")


@blueprint.get("/docs")
def reference() -> str:
    """Lay out the OpenAPI document for reading."""
    return render_template("reference.html", spec=document(current_app), errors=ERRORS)
