"""PDMX, the archive of MuseScore's public-domain scores on Zenodo (Long and others)."""

import csv
import io
import json
from collections.abc import Iterator, Mapping
from typing import IO
from urllib.parse import parse_qsl, urlencode

from scorestyle.errors import SourceError
from scorestyle.labels.attribution import Credit, read_credit
from scorestyle.labels.composers import match_name
from scorestyle.labels.instrumentation import INSTRUMENTATIONS, instrumentation_of_programs
from scorestyle.labels.names import name_words
from scorestyle.sources.access import Access
from scorestyle.sources.archives import Allowance, archive_listing
from scorestyle.sources.found import Found, Notice, Unreadable
from scorestyle.sources.listings import ListingEntry, decode_name
from scorestyle.sources.remote.base import RemoteSource
from scorestyle.sources.unpacking import Scope, unpack_labelled
from scorestyle.sources.web.client import Client

_RECORD = "api/records/15571083"
_INDEX, _SCORES = "PDMX.csv", "mxl.tar.gz"
_NEEDED_COLUMNS = {"mxl", "composer_name", "tracks", "license", "license_conflict"}
_LONGEST_CELL = 10_000_000
_LICENCES = {"cc-zero": "cc0", "publicdomain": "public-domain"}
#: The values that each filter takes; None for any.
_FILTERS = {
    "composer": None,
    "instrumentation": INSTRUMENTATIONS,
    "licence": tuple(_LICENCES.values()),
    "subset": ("deduplicated",),
}
_ANY_KNOWN_COMPOSER = "known"


class PdmxSource(RemoteSource):
    """``musescore:pdmx?composer=Chopin&instrumentation=solo-keyboard``."""

    def __init__(self, query: str) -> None:
        filters = sorted({_filter(*pair) for pair in parse_qsl(query, keep_blank_values=True)})
        self._wanted = {name: {v for n, v in filters if n == name} for name, _ in filters}
        self.canonical = f"musescore:pdmx?{urlencode(filters)}".rstrip("?")
        self.corpus = "pdmx"

    def is_in_catalogue(self) -> bool:
        return True

    def sites(self, access: Access) -> list[str]:
        return [access.site_url("zenodo")]

    def fetch(self, client: Client, scope: Scope) -> Iterator[Found]:
        record = f"{client.access.site_url('zenodo')}/{_RECORD}"
        md5 = _checksums(client, record)
        with client.download(f"{record}/files/{_INDEX}/content", md5=md5[_INDEX]) as index:
            chosen, disputed = self._choose(index.file)
        if disputed:
            yield Notice(
                f"PDMX: {disputed:,} left out, as the file's notice contradicts its licence"
            )
        if not chosen:
            yield Notice(f"no score of PDMX fits {self.canonical}")
            return
        with client.download(f"{record}/files/{_SCORES}/content", md5=md5[_SCORES]) as archive:
            yield from _scores(archive.file, chosen)

    def _choose(self, index: IO[bytes]) -> tuple[dict[str, dict[str, str]], int]:
        """Return the labels of the wanted scores by path, and how many more are disputed."""
        chosen, disputed = {}, 0
        for row in _rows(index):
            if row["mxl"] and (labels := self._labels_if_wanted(row)):
                if row["license_conflict"] == "True":
                    disputed += 1
                else:
                    chosen[row["mxl"].removeprefix("./")] = labels
        return chosen, disputed

    def _labels_if_wanted(self, row: Mapping[str, str]) -> dict[str, str] | None:
        programs = [int(program) for program in row["tracks"].split("-") if program.isdecimal()]
        licence = _LICENCES.get(row["license"], row["license"])
        traits = {
            "instrumentation": instrumentation_of_programs(programs),
            "licence": licence,
            "subset": "deduplicated" if row.get("subset:deduplicated") == "True" else "",
        }
        if any(trait not in self._wanted.get(name, {trait}) for name, trait in traits.items()):
            return None
        credit = _credit_in(row)
        names = {credit.name.casefold(), _ANY_KNOWN_COMPOSER if credit.match.composer else ""}
        if "composer" in self._wanted and names.isdisjoint(
            name.casefold() for name in self._wanted["composer"]
        ):
            return None
        title = decode_name(row.get("title") or row.get("song_name", ""))
        return {"composer": credit.name, "title": title, "licence": licence}


def _credit_in(row: Mapping[str, str]) -> Credit:
    """Most rows name only an artist. That may be a band, so only a known composer counts."""
    credit = read_credit(decode_name(row["composer_name"]))
    if credit.name or credit.objection:
        return credit
    artist = read_credit(decode_name(row.get("artist_name", "")))
    candidates = credit.match.candidates or artist.match.candidates
    return artist if artist.match.composer in candidates else credit


def _filter(name: str, value: str) -> tuple[str, str]:
    name, value = name.lower().replace("license", "licence"), value.strip()
    if name not in _FILTERS:
        raise SourceError(f"PDMX has no filter {name!r}; it has {', '.join(_FILTERS)}")
    if (choices := _FILTERS[name]) is None:
        match = match_name(name_words(value))
        if not value or (match.candidates and not match.composer):
            names = " or ".join(composer.name for composer in match.candidates)
            raise SourceError(f"give the composer {value!r} in full, as in {names or 'Erik Satie'}")
        return name, match.composer.name if match.composer else value
    if (choice := _LICENCES.get(value.lower(), value.lower())) not in choices:
        raise SourceError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return name, choice


def _checksums(client: Client, record: str) -> dict[str, str]:
    """Zenodo's robots.txt may close a record while it leaves the list of its files open."""
    answer = client.read(record if client.allows(record) else f"{record}/files")
    try:
        listing = json.loads(answer)
        files = listing.get("entries") or listing["files"]
        md5 = {file["key"]: file["checksum"].removeprefix("md5:") for file in files}
        return {name: md5[name] for name in (_INDEX, _SCORES)}
    except (ValueError, KeyError, TypeError, AttributeError):
        raise SourceError(f"Zenodo's answer does not list {_INDEX} and {_SCORES}") from None


def _rows(index: IO[bytes]) -> Iterator[dict[str, str]]:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    reader = csv.reader(io.TextIOWrapper(index, "utf-8-sig", "replace", newline=""))
    try:
        columns = next(reader, [])
        if missing := _NEEDED_COLUMNS.difference(columns):
            raise SourceError(f"{_INDEX} lacks the column {min(missing)}")
        for cells in reader:
            if cells:
                yield {k: "" if v == "NA" else v for k, v in zip(columns, cells, strict=True)}
    except (csv.Error, ValueError):
        raise SourceError(f"{_INDEX}, line {reader.line_num}: it does not fit the header") from None


def _scores(archive: IO[bytes], chosen: dict[str, dict[str, str]]) -> Iterator[Found]:
    """Read the tar once, in order, and only as far as the last wanted score."""
    for member in archive_listing(archive, Allowance())():
        if isinstance(member, ListingEntry) and (labels := chosen.pop(member.path, None)):
            yield from unpack_labelled(member, labels)
            if not chosen:
                return
    for path in chosen:
        yield Unreadable(path, f"is listed in {_INDEX} but missing from {_SCORES}")
