"""Saving the header and the features of each content, and telling what it still lacks."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import (
    Connection,
    Row,
    and_,
    bindparam,
    delete,
    or_,
    select,
)

from scorestyle.extraction import registry
from scorestyle.reading import READER_VERSION
from scorestyle.score.tables import Header
from scorestyle.store.database import chunks, upsert
from scorestyle.store.extracts import apply_layouts, insert_extracts, layout_of, split_tags
from scorestyle.store.schema.scores import entries, extract_states, profiles

#: The reader's version and the tags of a content that was never read.
_UNREAD = (None, "")
_states = extract_states.c
_STATES = select(extract_states).where(_states.sha256.in_(bindparam("hashes")))
_DESCRIPTIONS = select(*profiles.c["sha256", "header", "instrumentation", "file_name"]).where(
    profiles.c.sha256.in_(bindparam("hashes"))
)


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
    names = sorted({name for reading in readings for name in reading.extracts})
    layouts = [layout_of(name) for name in names]
    apply_layouts(connection, layouts)
    # This also locks the rows, so that nobody else changes these contents' extracts meanwhile.
    upsert(connection, profiles, [_profile_row(reading) for reading in readings], replace=True)
    earlier = _load_states(connection, [reading.sha256 for reading in readings])
    tag_of = _tags_of(names)
    states = []
    for reading in readings:
        reader_version, joined = earlier.get(reading.sha256, _UNREAD)
        tags = split_tags(joined) if reader_version == READER_VERSION else {}
        joined = "".join(sorted((tags | {n: tag_of[n] for n in reading.extracts}).values()))
        states.append({"sha256": reading.sha256, "reader_version": READER_VERSION, "tags": joined})
    upsert(connection, extract_states, states, replace=True)
    for layout in layouts:
        packed = {r.sha256: r.extracts[layout.name] for r in readings if layout.name in r.extracts}
        if replaced := packed.keys() & earlier:
            connection.execute(delete(layout.table).where(layout.table.c.sha256.in_(replaced)))
        insert_extracts(connection, layout, list(packed), list(packed.values()))


def missing_extracts(
    connection: Connection, hashes: Collection[str], wanted: Iterable[str]
) -> dict[str, list[str]]:
    """Return the names that each content lacks at today's version; complete ones are left out."""
    tags, states = _tags_of(wanted), _load_states(connection, hashes)
    by_state = {state: _missing(tags, *state) for state in {_UNREAD, *states.values()}}
    missing = {sha256: by_state[states.get(sha256, _UNREAD)] for sha256 in hashes}
    return {sha256: names for sha256, names in missing.items() if names}


def outdated_files(connection: Connection, wanted: Iterable[str]) -> list[tuple[str, str]]:
    """Return the hash and file name of each stored score that lacks any of these."""
    tags = _tags_of(wanted)
    # Each distinct state is judged once, and most libraries have only one.
    states = connection.execute(select(_states.reader_version, _states.tags).distinct())
    outdated = [
        and_(_states.reader_version == state.reader_version, _states.tags == state.tags)
        for state in states
        if _missing(tags, *state)
    ]
    if not outdated:
        return []
    query = select(*profiles.c["sha256", "file_name"]).join_from(extract_states, profiles)
    is_held = _states.sha256.in_(select(entries.c.sha256))
    return list(map(tuple, connection.execute(query.where(or_(*outdated), is_held))))


def describe_contents(connection: Connection, hashes: Collection[str]) -> dict[str, Row]:
    """Return ``header``, ``instrumentation`` and ``file_name`` of the contents that were read."""
    return {
        row.sha256: row
        for chunk in chunks(list(hashes))
        for row in connection.execute(_DESCRIPTIONS, {"hashes": chunk})
    }


def _profile_row(reading: Reading) -> dict[str, object]:
    row = {column.name: getattr(reading, column.name) for column in profiles.c}
    return row | {"header": vars(reading.header) | {"fields": dict(reading.header.fields)}}


def _load_states(connection: Connection, hashes: Collection[str]) -> dict[str, tuple[int, str]]:
    return {
        sha256: (reader_version, tags)
        for chunk in chunks(list(hashes))
        for sha256, reader_version, tags in connection.execute(_STATES, {"hashes": chunk})
    }


def _tags_of(names: Iterable[str]) -> dict[str, str]:
    return {name: layout_of(name).tag for name in names}


def _missing(wanted: Mapping[str, str], reader_version: int | None, tags: str) -> list[str]:
    if reader_version == READER_VERSION:
        return [name for name, tag in wanted.items() if tag not in tags]
    # A group that only earlier models read is kept up for the contents that have it.
    kept = [name for name in registry.group_names() if f"<{name} " in tags]
    return list(dict.fromkeys([*wanted, *kept]))
