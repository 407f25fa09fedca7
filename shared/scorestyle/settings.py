"""Settings, all from ``SCORESTYLE_*`` environment variables."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from scorestyle.errors import UsageError

_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}


def core_count() -> int:
    """Return how many processor cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parse_interval(text: str) -> float:
    """Return the seconds in ``90``, ``30s``, ``15m``, ``6h``, ``1d`` or ``2w``."""
    match = re.fullmatch(r"(\d{1,9}(?:\.\d+)?)\s*([smhdw]?)", text.strip().lower())
    if not match or not float(match[1]):
        raise UsageError(f"{text!r} is not an interval such as 30s, 15m, 6h, 1d or 2w")
    return float(match[1]) * _UNIT_SECONDS[match[2] or "s"]


@dataclass(frozen=True)
class Settings:
    """Each field is set by ``SCORESTYLE_`` plus its name in capitals."""

    home: Path = field(default_factory=lambda: user_data_path("scorestyle", appauthor=False))
    database_url: str | None = field(default=None, repr=False)
    broker_url: str | None = field(default=None, repr=False)
    api_token: str | None = field(default=None, repr=False)
    #: What a job sent over HTTP may name, besides uploads and the catalogue.
    allowed_folders: tuple[Path, ...] = ()
    allowed_hosts: tuple[str, ...] = ()
    #: Seconds between two requests to one host, unless its robots.txt asks for more.
    crawl_delay: float = 1.0
    #: Addresses that stand in for the public sites, as pairs of site and URL.
    mirrors: tuple[tuple[str, str], ...] = ()
    #: Postgres takes no single value of 512 MiB or more from this driver.
    max_upload_mb: int = 256
    requests_per_minute: int = 60_000
    #: Seconds between the scheduler's checks for changed training data.
    retrain_every: float = 3600.0
    #: Seconds without a sign of life after which a worker's work goes to another.
    lease_time: float = 60.0
    #: Seconds that one file may take before its process is ended.
    file_time_limit: float = 120.0
    #: A worker or scheduler touches this file whenever it has reached the database.
    heartbeat_file: Path | None = None
    #: If set, ``scorestyle migrate`` gives it to the read-only Postgres role ``analyst``.
    analyst_password: str | None = field(default=None, repr=False)

    @property
    def sqlite_file(self) -> Path:
        """The database when no URL is set."""
        return self.home / "scorestyle.db"

    @property
    def has_database(self) -> bool:
        """Whether there is a database yet."""
        return bool(self.database_url) or self.sqlite_file.exists()

    @property
    def tick_time(self) -> float:
        """Seconds between a service's looks for due and lost work."""
        return min(5.0, self.lease_time / 4, self.retrain_every)


def _path(text: str) -> Path:
    return Path(text).expanduser().resolve()


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise UsageError(f"{text!r} is not a positive whole number")
    return int(text)


def _mirrors(text: str) -> tuple[tuple[str, str], ...]:
    pairs = [part.partition("=") for part in text.replace(",", " ").split()]
    if not all(url.startswith(("http://", "https://")) for _, _, url in pairs):
        raise UsageError("give pairs such as github=https://mirror.example")
    return tuple((site, url) for site, _, url in pairs)


def _redis_url(text: str) -> str:
    if not text.startswith(("redis://", "rediss://")):
        raise UsageError("the URL must start with redis:// or rediss://")
    return text


_PARSERS: Mapping[str, Callable[[str], Any]] = {
    "home": _path,
    "database_url": str,
    "broker_url": _redis_url,
    "api_token": str,
    "allowed_folders": lambda text: tuple(_path(part) for part in text.split(os.pathsep) if part),
    "allowed_hosts": lambda text: tuple(text.lower().replace(",", " ").split()),
    "crawl_delay": lambda text: 0.0 if text == "0" else parse_interval(text),
    "mirrors": _mirrors,
    "max_upload_mb": _count,
    "requests_per_minute": _count,
    "retrain_every": parse_interval,
    "lease_time": parse_interval,
    "file_time_limit": parse_interval,
    "heartbeat_file": _path,
    "analyst_password": str,
}


def load_settings(environ: Mapping[str, str] = os.environ) -> Settings:
    """Read the settings; an empty variable counts as unset."""
    values = {}
    for name, parse in _PARSERS.items():
        variable = f"SCORESTYLE_{name.upper()}"
        if text := environ.get(variable, "").strip():
            try:
                values[name] = parse(text)
            except UsageError as error:
                raise UsageError(f"{variable}: {error}") from None
    return Settings(**values)
