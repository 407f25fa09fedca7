"""Every error as ``{"error": MESSAGE}`` with a fitting status."""

import logging

from flask import Flask, Response, jsonify, request
from werkzeug.exceptions import HTTPException

from scorestyle.errors import (
    ConflictError,
    LimitError,
    NotFoundError,
    ScorestyleError,
    UnavailableError,
)
from scorestyle.jobs.logs import without_secrets
from scorestyle_api.inputs import body_limits
from scorestyle_api.routing import HTTPError

#: Any other error of ours is a 422.
_STATUSES = {NotFoundError: 404, ConflictError: 409, LimitError: 413, UnavailableError: 503}

logger = logging.getLogger("scorestyle.api")


def install(app: Flask) -> None:
    """Replace Flask's error pages."""
    app.register_error_handler(ScorestyleError, _own_error)
    app.register_error_handler(HTTPError, _refusal)
    app.register_error_handler(HTTPException, _protocol_error)


def status_of(error: ScorestyleError) -> int:
    """Return the HTTP status for an error of the core."""
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 422)


def _own_error(error: ScorestyleError) -> tuple[Response, int]:
    if isinstance(error, UnavailableError):
        logger.warning("%s", error)
    return jsonify(error=without_secrets(str(error))), status_of(error)


def _refusal(error: HTTPError) -> Response:
    response = jsonify(**error.extra_data, error=str(error))
    response.status_code = error.status
    response.headers.update(error.headers)
    return response


def _protocol_error(error: HTTPException) -> Response:
    messages = {
        404: "there is no such route; /docs lists them",
        405: f"this route does not take {request.method}; /docs lists the routes",
        413: f"the request is too large: {body_limits()}",
        500: "scorestyle failed on this request; the server's log has the details",
    }
    status = error.code or 500
    headers = [pair for pair in error.get_headers() if pair[0] != "Content-Type"]
    response = jsonify(error=messages.get(status, error.description))
    response.status_code = status
    response.headers.update(headers)
    return response
