"""Who may ask, how often, and what a browser may do with the answer.

Without a token, only this machine is served. With one, only its holders are. A browser sends
requests on behalf of any site that it shows, so those of other sites are refused either way.
"""

from functools import lru_cache
from ipaddress import ip_address

from flask import Flask, Response, request

from scorestyle.settings import Settings
from scorestyle_api import sign_in
from scorestyle_api.resources import resources
from scorestyle_api.routing import HTTPError

PROBES = ("/healthz", "/readyz")

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def install(app: Flask, settings: Settings) -> None:
    """Guard every route, known or not."""

    @app.before_request
    def admit() -> Response | None:
        if not settings.api_token:
            _require_this_machine()
        if not sign_in.has_bearer_token():
            _refuse_other_sites()
        if request.path in PROBES:
            return None
        if seconds := resources.throttle.seconds_to_wait(request.remote_addr or ""):
            message = (
                f"more than {settings.requests_per_minute:,} requests in a minute "
                f"(SCORESTYLE_REQUESTS_PER_MINUTE); wait {seconds} s"
            )
            raise HTTPError(429, message, headers={"Retry-After": str(seconds)})
        return sign_in.demand_token() if settings.api_token else None

    @app.after_request
    def protect(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response


@lru_cache
def is_loopback(host: str) -> bool:
    """Tell whether a name or an address, without a port, can mean only this machine."""
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _require_this_machine() -> None:
    # Another site can point its own name at 127.0.0.1, but its requests still bear that name.
    name, _, port = request.host.rpartition(":")
    host = name if port.isdecimal() else request.host
    if not (is_loopback(host) and is_loopback(request.remote_addr or "")):
        raise HTTPError(
            403,
            "without SCORESTYLE_API_TOKEN, this server answers only this machine, "
            "under the host name localhost or 127.0.0.1",
        )


def _refuse_other_sites() -> None:
    site, origin = request.headers.get("Sec-Fetch-Site"), request.headers.get("Origin")
    if site == "same-origin":  # the browser's own word, which survives a proxy that changes Host
        return
    is_foreign_origin = origin is not None and origin.partition("://")[2] != request.host
    follows_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
    if is_foreign_origin or (site not in (None, "none") and not follows_link):
        raise HTTPError(403, "requests from the pages of another origin are refused")
