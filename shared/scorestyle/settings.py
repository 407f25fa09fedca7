"""Settings, all from ``SCORESTYLE_*`` environment variables.

Click reads and checks the variables. Every command has loaded it anyway, whereas a dedicated
settings library would slow the start of each.
"""

import os
import re
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import click
from platformdirs import user_data_path

from scorestyle.errors import UsageError

_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}


def core_count() -> int:
    """Return how many processor cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parse_interval(text: str) -> float:
    """Return the seconds in a positive interval; a number without a unit counts seconds.

    >>> parse_interval("90"), parse_interval("1.5m"), parse_interval("2w")
    (90.0, 90.0, 1209600.0)
    """
    match = re.fullmatch(r"(\d{1,9}(?:\.\d+)?)\s*([smhdw]?)", text.strip().lower())
    if not match or not float(match[1]):
        raise UsageError(f"{text!r} is not an interval such as 30s, 15m, 6h, 1d or 2w")
    return float(match[1]) * _UNIT_SECONDS[match[2] or "s"]


def _path(text: str) -> Path:
    return Path(text).expanduser().resolve()


def _folders(text: str) -> tuple[Path, ...]:
    return tuple(_path(part) for part in text.split(os.pathsep) if part)


def _hosts(text: str) -> tuple[str, ...]:
    return tuple(text.lower().replace(",", " ").split())


def _delay(text: str) -> float:
    return 0.0 if text == "0" else parse_interval(text)


def _mirrors(text: str) -> tuple[tuple[str, str], ...]:
    pairs = [part.partition("=") for part in text.replace(",", " ").split()]
    if not all(url.startswith(("http://", "https://")) for _, _, url in pairs):
        raise UsageError("give pairs such as github=https://mirror.example")
    return tuple((site, url) for site, _, url in pairs)


def _redis_url(text: str) -> str:
    if not text.startswith(("redis://", "rediss://")):
        raise UsageError("the URL must start with redis:// or rediss://")
    return text


def _setting(kind: Any, default: Any = None, *, secret: bool = False) -> Any:
    return field(default=default, repr=not secret, metadata={"type": kind})


@dataclass(frozen=True)
class Settings:
    """Each field is set by ``SCORESTYLE_`` plus its name in capitals. Times are in seconds."""

    home: Path = field(
        default_factory=lambda: user_data_path("scorestyle", appauthor=False),
        metadata={"type": _path},
    )
    database_url: str | None = _setting(str, secret=True)
    broker_url: str | None = _setting(_redis_url, secret=True)
    api_token: str | None = _setting(str, secret=True)
    #: What a job sent over HTTP may name, besides uploads and the catalogue.
    allowed_folders: tuple[Path, ...] = _setting(_folders, ())
    allowed_hosts: tuple[str, ...] = _setting(_hosts, ())
    #: Between two requests to one host, unless its robots.txt asks for more.
    crawl_delay: float = _setting(_delay, 1.0)
    #: Addresses that stand in for the public sites, as pairs of site and URL.
    mirrors: tuple[tuple[str, str], ...] = _setting(_mirrors, ())
    #: Postgres takes no single value of 512 MiB or more from this driver.
    max_upload_mb: int = _setting(click.IntRange(1), 256)
    requests_per_minute: int = _setting(click.IntRange(1), 60_000)
    #: Between the scheduler's checks for changed training data.
    retrain_every: float = _setting(parse_interval, 3600.0)
    #: Without a heartbeat for this long, a task counts as lost and is sent again.
    lease_time: float = _setting(parse_interval, 8.0)
    #: Reading one file may take this long before its process is ended.
    file_time_limit: float = _setting(parse_interval, 120.0)
    #: A healthy worker or scheduler keeps touching this file.
    heartbeat_file: Path | None = field(default=None, metadata={"type": _path})
    #: If set, ``scorestyle migrate`` gives it to the read-only Postgres role ``analyst``.
    analyst_password: str | None = _setting(str, secret=True)

    @property
    def sqlite_file(self) -> Path:
        """The database when no URL is set."""
        return self.home / "scorestyle.db"

    @property
    def has_database(self) -> bool:
        """Whether there is a database yet."""
        return bool(self.database_url) or self.sqlite_file.exists()

    @property
    def sweep_every(self) -> float:
        """Seconds between a worker's heartbeats, at each of which it looks for lost tasks."""
        return min(2.0, self.lease_time / 4)

    @property
    def schedule_every(self) -> float:
        """Seconds between the scheduler's looks for due jobs."""
        return min(5.0, self.retrain_every)


def load_settings() -> Settings:
    """Read the settings from the environment; a blank variable counts as unset."""
    context = click.Context(click.Command("scorestyle"), auto_envvar_prefix="SCORESTYLE")
    values = {}
    for setting in fields(Settings):
        option = click.Option([f"--{setting.name}"], type=setting.metadata["type"])
        try:
            if text := (option.resolve_envvar_value(context) or "").strip():
                values[setting.name] = option.type_cast_value(context, text)
        except (click.BadParameter, UsageError) as error:
            raise UsageError(f"SCORESTYLE_{setting.name.upper()}: {error}") from None
    return Settings(**values)
