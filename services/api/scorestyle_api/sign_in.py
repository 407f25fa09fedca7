"""The token: programs send it with each request, and a browser trades it for a cookie."""

import hashlib
import hmac
import secrets

from flask import Blueprint, Response, make_response, redirect, render_template, request, url_for
from itsdangerous import BadSignature, TimestampSigner
from werkzeug import Response as BaseResponse

from scorestyle.store.sessions import is_revoked, revoke_session
from scorestyle_api.resources import resources
from scorestyle_api.routing import HTTPError

COOKIE = "scorestyle_session"
SESSION_SECONDS = 12 * 3600
_CHALLENGE = {"WWW-Authenticate": 'Bearer realm="scorestyle"'}
#: The pages that show a browser the form.
_PAGES = ("/", "/docs")

blueprint = Blueprint("sign_in", __name__)


def has_bearer_token() -> bool:
    """Tell whether the request bears the right token."""
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    # WSGI hands over a header's bytes as Latin-1.
    return scheme.lower() == "bearer" and _is_token(token.strip().encode("latin-1", "replace"))


def demand_token() -> Response | None:
    """Let the request pass, show a browser the form, or refuse."""
    if request.blueprint == blueprint.name or has_bearer_token():
        return None
    if session_id := _session_id():
        with resources.database.read() as connection:
            if not is_revoked(connection, session_id):
                return None
    if request.path in _PAGES and "text/html" in request.accept_mimetypes.values():
        return _form()
    cause = "the token is wrong" if "Authorization" in request.headers else "a token is needed"
    raise HTTPError(401, f"{cause}: send `Authorization: Bearer TOKEN`", headers=_CHALLENGE)


# The form posts to the page's own address. So the browser keeps that address's fragment, which
# names the bookmarked view and never reaches the server.
@blueprint.post("/")
@blueprint.post("/docs")
@blueprint.post("/sign-in")
def sign_in() -> BaseResponse:
    """Trade the token for a signed cookie, which does not hold it."""
    if not _is_token(request.form.get("token", "").strip().encode()):
        return _form(is_wrong=True)
    response = redirect(
        request.script_root + (request.path if request.path in _PAGES else "/"), 303
    )
    response.set_cookie(
        COOKIE,
        session_signer(resources.settings.api_token).sign(secrets.token_urlsafe()).decode(),
        max_age=SESSION_SECONDS,
        httponly=True,
        samesite="Lax",
        secure=request.is_secure or (request.origin or "").startswith("https:"),
    )
    return response


@blueprint.post("/sign-out")
def sign_out() -> BaseResponse:
    """End the session, also for any copy of its cookie."""
    if session_id := _session_id():
        with resources.database.write() as connection:
            revoke_session(connection, session_id, SESSION_SECONDS)
    response = to_page()
    response.delete_cookie(COOKIE)
    return response


@blueprint.get("/sign-in")
@blueprint.get("/sign-out")
def to_page() -> BaseResponse:
    """Send a browser to the page, which shows the form if need be."""
    return redirect(url_for("pages.page"), 303)


def _is_token(given: bytes) -> bool:
    token = resources.settings.api_token
    return bool(token and hmac.compare_digest(given, token.encode()))


def session_signer(token: str | None) -> TimestampSigner:
    """Return what signs the cookies. A new token thus ends every session."""
    assert token
    return TimestampSigner(token, salt=COOKIE, digest_method=hashlib.sha256)


def _session_id() -> str | None:
    """Return the id in the request's cookie, if that is ours and has not expired."""
    try:
        return (
            session_signer(resources.settings.api_token)
            .unsign(request.cookies.get(COOKIE, ""), SESSION_SECONDS)
            .decode()
        )
    except BadSignature:
        return None


def _form(*, is_wrong: bool = False) -> Response:
    # The style sheet needs the token too, so the form brings its own.
    nonce = secrets.token_urlsafe()
    policy = (
        f"default-src 'none'; style-src 'nonce-{nonce}'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    )
    html = render_template("sign_in.html", is_wrong=is_wrong, nonce=nonce)
    return make_response(html, 401, {**_CHALLENGE, "Content-Security-Policy": policy})
