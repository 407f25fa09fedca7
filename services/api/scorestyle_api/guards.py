"""Who may ask, how often, and what a browser may do with the answer.

Without a token, only this machine is served. With one, only its holders are. A browser sends
requests on behalf of any site that it shows, so those of other sites are refused either way.
"""

import re
from functools import lru_cache
from ipaddress import ip_address

from flask import Flask, Response, request

from scorestyle.settings import Settings
from scorestyle_api import sign_in
from scorestyle_api.resources import resources
from scorestyle_api.routing import HTTPError

PROBES = ("/healthz", "/readyz")

_WITH_PORT = re.compile(r"(\[.*\]|[^:]*):\d+")
_FORWARDED_FOR = re.compile(r'\bfor="?([^";,\s]+)', re.IGNORECASE)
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
    """Tell whether a name or an address, with or without a port, can mean only this machine.

    >>> [is_loopback(host) for host in ("localhost:8000", "::1", "[::1]:80", "192.0.2.7")]
    [True, True, True, False]
    """
    if with_port := _WITH_PORT.fullmatch(host):
        host = with_port[1]
    try:
        address = ip_address(host.strip("[]"))
    except ValueError:
        return host.lower() == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def _require_this_machine() -> None:
    # Another site can point its own name at 127.0.0.1, but its requests still bear that name.
    if not all(map(is_loopback, (request.host, request.remote_addr or "", *_proxied_clients()))):
        raise HTTPError(
            403,
            "without SCORESTYLE_API_TOKEN, this server answers only this machine, "
            "under the host name localhost or 127.0.0.1",
        )


def _proxied_clients() -> list[str]:
    """Return the addresses for which a proxy on this machine says that it asks."""
    headers = request.headers
    listed = f"{headers.get('X-Forwarded-For', '')} {headers.get('X-Real-IP', '')}"
    return listed.replace(",", " ").split() + _FORWARDED_FOR.findall(headers.get("Forwarded", ""))


def _refuse_other_sites() -> None:
    site, origin = request.headers.get("Sec-Fetch-Site"), request.headers.get("Origin")
    if site == "same-origin":  # the browser's own word, which survives a proxy that changes Host
        return
    is_foreign_origin = origin is not None and origin.partition("://")[2] != request.host
    follows_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
    if is_foreign_origin or (site not in (None, "none") and not follows_link):
        raise HTTPError(403, "requests from the pages of another origin are refused")
