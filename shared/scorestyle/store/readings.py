"""Saving what reading a content gave, and telling what is still to be extracted."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import ColumnElement, Connection, Row, and_, false, func, or_, select

from scorestyle.extraction import registry
from scorestyle.reading import READER_VERSION
from scorestyle.score.tables import Header
from scorestyle.store.database import chunks, upsert
from scorestyle.store.extracts import apply_layouts, layout_of, split_tags, write_extracts
from scorestyle.store.schema.scores import entries, extract_states, profiles

_states = extract_states.c


@dataclass(frozen=True)
class Reading:
    """The outcome of reading one content."""

    sha256: str
    file_name: str
    format: str
    note_count: int
    instrumentation: str
    header: Header
    #: Packed families and groups, by name.
    extracts: Mapping[str, bytes]


def save_readings(connection: Connection, readings: Sequence[Reading]) -> None:
    """Store readings. A content keeps the other extracts that the same reader gave it."""
    by_name: defaultdict[str, dict[str, bytes]] = defaultdict(dict)
    for reading in readings:
        for name, data in reading.extracts.items():
            by_name[name][reading.sha256] = data
    layouts = {name: layout_of(name) for name in sorted(by_name)}
    apply_layouts(connection, layouts.values())
    # This also locks the rows, so that nobody else changes these contents' tags meanwhile.
    upsert(connection, profiles, [_profile_row(reading) for reading in readings], replace=True)
    earlier = _load_states(connection, [reading.sha256 for reading in readings])
    tag_of = {name: layout.tag for name, layout in layouts.items()}
    states = []
    for reading in readings:
        reader_version, joined = earlier.get(reading.sha256, (None, ""))
        tags = split_tags(joined) if reader_version == READER_VERSION else {}
        joined = "".join(sorted((tags | {n: tag_of[n] for n in reading.extracts}).values()))
        states.append({"sha256": reading.sha256, "reader_version": READER_VERSION, "tags": joined})
    upsert(connection, extract_states, states, replace=True)
    for name, layout in layouts.items():
        write_extracts(connection, layout, by_name[name])


def missing_extracts(
    connection: Connection, hashes: Collection[str], wanted: Iterable[str]
) -> dict[str, list[str]]:
    """Return the names that each content lacks at today's version; complete ones are left out."""
    tags, states = _tags_of(wanted), _load_states(connection, hashes)
    missing = {sha256: _missing(tags, *states.get(sha256, (None, ""))) for sha256 in hashes}
    return {sha256: names for sha256, names in missing.items() if names}


def outdated_files(connection: Connection, wanted: Iterable[str]) -> list[tuple[str, str]]:
    """Return the hash and file name of each stored score that lacks any of these."""
    query = select(*profiles.c["sha256", "file_name"]).join_from(extract_states, profiles)
    return list(map(tuple, connection.execute(query.where(_is_outdated(connection, wanted)))))


def count_outdated_files(connection: Connection, wanted: Iterable[str]) -> int:
    """Return how many :func:`outdated_files` there are."""
    query = select(func.count()).select_from(extract_states)
    return connection.execute(query.where(_is_outdated(connection, wanted))).scalar_one()


def describe_contents(connection: Connection, hashes: Collection[str]) -> dict[str, Row]:
    """Return ``header``, ``instrumentation`` and ``file_name`` of the contents that were read."""
    query = select(*profiles.c["sha256", "header", "instrumentation", "file_name"])
    return {
        row.sha256: row
        for chunk in chunks(list(hashes))
        for row in connection.execute(query.where(profiles.c.sha256.in_(chunk)))
    }


def _profile_row(reading: Reading) -> dict[str, object]:
    row = {column.name: getattr(reading, column.name) for column in profiles.c}
    return row | {"header": asdict(reading.header)}


def _load_states(connection: Connection, hashes: Collection[str]) -> dict[str, tuple[int, str]]:
    return {
        row.sha256: (row.reader_version, row.tags)
        for chunk in chunks(list(hashes))
        for row in connection.execute(select(extract_states).where(_states.sha256.in_(chunk)))
    }


def _tags_of(names: Iterable[str]) -> dict[str, str]:
    return {name: layout_of(name).tag for name in names}


def _missing(wanted: Mapping[str, str], reader_version: int | None, tags: str) -> list[str]:
    if reader_version == READER_VERSION:
        return [name for name, tag in wanted.items() if tag not in tags]
    # A group that only earlier models read is kept up for the contents that have it.
    kept = [name for name in registry.group_names() if f"<{name} " in tags]
    return list(dict.fromkeys([*wanted, *kept]))


def _is_outdated(connection: Connection, wanted: Iterable[str]) -> ColumnElement[bool]:
    """Judge each distinct state once: most libraries have only one."""
    tags = _tags_of(wanted)
    states = connection.execute(select(_states.reader_version, _states.tags).distinct())
    outdated = [
        and_(_states.reader_version == state.reader_version, _states.tags == state.tags)
        for state in states
        if _missing(tags, *state)
    ]
    return or_(false(), *outdated) & _states.sha256.in_(select(entries.c.sha256))
