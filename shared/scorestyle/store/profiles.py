"""Loading the features that were extracted from stored scores."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, Row, and_, bindparam, exists, func, select, true

from scorestyle.extraction import registry
from scorestyle.extraction.profile import Arrays, Profile
from scorestyle.store.compression import compress, decompress
from scorestyle.store.conditions import selection_conditions
from scorestyle.store.database import as_dict, chunks
from scorestyle.store.extracts import (
    VALUE_DTYPE,
    Layout,
    layout_of,
    layouts_to_apply,
    stored_layouts,
)
from scorestyle.store.schema.scores import entries, extract_states, profiles
from scorestyle.store.selection import Selection

#: Beyond this many profiles, groups of more than so many bytes stay packed until they are used.
_MAX_UNPACKED, _SMALL_GROUP_BYTES = 20_000, 1200


class _PackedGroups(Mapping[str, Arrays]):
    """Groups of which those given as bytes are unpacked each time they are looked up."""

    def __init__(self, groups: Mapping[str, bytes | Arrays]) -> None:
        self._groups = groups

    def __getitem__(self, name: str) -> Arrays:
        group = self._groups[name]
        return group if isinstance(group, Mapping) else unpack_arrays(name, group)

    def __iter__(self) -> Iterator[str]:
        return iter(self._groups)

    def __len__(self) -> int:
        return len(self._groups)


def has_current(wanted: Iterable[str]) -> ColumnElement[bool]:
    """Return the condition on ``entries`` that these families and groups are of today's version.

    Values stay current while a newer reader has yet to read their file again.
    """
    states = extract_states.alias()
    is_its_state = states.c.sha256 == entries.c.sha256
    return exists().where(is_its_state, _has_tags(states.c.tags, wanted)).correlate(entries)


def count_lacking(
    connection: Connection, wanted: Iterable[str], *conditions: ColumnElement[bool]
) -> int:
    """Count the scores that meet the conditions, but not :func:`has_current`."""
    lacking = select(extract_states.c.sha256).where(~_has_tags(extract_states.c.tags, wanted))
    query = select(func.count()).select_from(entries).where(entries.c.sha256.in_(lacking))
    return connection.execute(query.where(*conditions)).scalar_one()


def load_profiles(
    connection: Connection,
    hashes: Sequence[str],
    wanted: Collection[str] = registry.THESIS_FAMILIES,
) -> list[Profile]:
    """Return profiles in the order of the hashes, with only the wanted families and groups.

    Each content must have them: see :func:`has_current`.
    """
    if not hashes:
        return []
    layouts = [layout_of(name) for name in dict.fromkeys(wanted)]
    query = select(profiles.c.sha256, profiles.c.note_count)
    for table in (layout.table for layout in layouts):
        query = query.join(table, table.c.sha256 == profiles.c.sha256).add_columns(table.c.data)
    loaded, are_many = {}, len(hashes) > _MAX_UNPACKED
    for chunk in chunks(hashes):
        rows = connection.execute(query.where(profiles.c.sha256.in_(chunk)))
        for sha256, note_count, *packed in map(list, rows):
            values, groups = {}, dict[str, Any]()
            for layout, data in zip(layouts, packed, strict=True):
                if layout.features:
                    values[layout.name] = np.frombuffer(data, VALUE_DTYPE)
                elif are_many and len(data) > _SMALL_GROUP_BYTES:
                    groups[layout.name] = data
                else:
                    groups[layout.name] = unpack_arrays(layout.name, data)
            arrays = _PackedGroups(groups) if are_many else groups
            loaded[sha256] = Profile(note_count, values=values, arrays=arrays)
    return [loaded[sha256] for sha256 in hashes]


def load_family(
    connection: Connection, names: str | Sequence[str], selection: Selection
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Load one family, or several side by side, for all selected scores that have them.

    Returns
    -------
    ids
        The scores' ids, ascending.
    values
        A row for each score and a column for each feature; NaN where undefined.
    """
    scores = _selected_hashes(connection, selection)
    families = [names] if isinstance(names, str) else names
    values, is_whole = load_values(connection, families, [*scores.values()], are_all=not selection)
    return np.array([*scores], np.int64)[is_whole], values if is_whole.all() else values[is_whole]


def load_values(
    connection: Connection, families: Sequence[str], hashes: Sequence[str], *, are_all: bool = False
) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Return a row of features for each hash, and whether it has every one of the families.

    A family that it lacks gives NaN. If the hashes ``are_all`` of the library's, each table is
    read from end to end, which is quicker than looking them up.
    """
    layouts = [layout_of(name) for name in families]
    row_of = {sha256: row for row, sha256 in enumerate(hashes)}
    values = np.full((len(hashes), sum(len(layout.features) for layout in layouts)), np.nan)
    families_found, start = np.zeros(len(hashes), int), 0
    stored = stored_layouts(connection)
    for layout in layouts:
        block = values[:, start : (start := start + len(layout.features))]
        if stored.get(layout.name) != layout:  # so no content has today's version
            continue
        for some in _scan(connection, layout, None if are_all else list(row_of)):
            packed = {row_of[sha256]: data for sha256, data in some if sha256 in row_of}
            found = np.frombuffer(b"".join(packed.values()), VALUE_DTYPE)
            block[list(packed)] = found.reshape(-1, block.shape[1])
            families_found[list(packed)] += 1
    rows = [row_of[sha256] for sha256 in hashes]  # a content in several corpora comes repeatedly
    return values[rows] if len(row_of) < len(rows) else values, families_found[rows] == len(layouts)


def load_group(
    connection: Connection, name: str, selection: Selection
) -> Iterator[tuple[str, Arrays]]:
    """Yield the hash and the arrays of each selected content that has the group, in any order.

    Without a selection, contents that no corpus holds yet are among them.
    """
    if layouts_to_apply(connection, [layout := layout_of(name)]):
        return
    hashes = sorted({*_selected_hashes(connection, selection).values()}) if selection else None
    for some in _scan(connection, layout, hashes):
        for sha256, data in some:
            yield sha256, unpack_arrays(name, data)


def pack_extracts(extracted: Sequence[Profile], name: str) -> list[bytes]:
    """Return each profile's values of a family, or its arrays of a group, as they are stored."""
    if name not in registry.group_names():
        return [one.values[name].astype(VALUE_DTYPE, copy=False).tobytes() for one in extracted]
    packed = (
        safetensors.numpy.save({key: np.ascontiguousarray(array) for key, array in arrays.items()})
        for arrays in (one.arrays[name] for one in extracted)
    )
    return list(map(compress, packed) if registry.get_group(name).compressed else packed)


def unpack_arrays(name: str, data: bytes) -> Arrays:
    """Return the arrays of a group from its stored bytes."""
    is_compressed = registry.get_group(name).compressed
    return safetensors.numpy.load(decompress(data) if is_compressed else bytes(data))


def _has_tags(tags: ColumnElement[str], wanted: Iterable[str]) -> ColumnElement[bool]:
    return and_(true(), *(tags.contains(layout_of(name).tag, autoescape=True) for name in wanted))


def _selected_hashes(connection: Connection, selection: Selection) -> dict[int, str]:
    query = select(*entries.c["id", "sha256"]).order_by(entries.c.id)
    return as_dict(connection, query.where(*selection_conditions(connection, selection)))


def _scan(
    connection: Connection, layout: Layout, hashes: Sequence[str] | None
) -> Iterable[Sequence[Row]]:
    """Give batches of hashes with their data: of these contents, or else of all."""
    query = select(*layout.table.c["sha256", "data"]).filter_by(version=layout.version)
    if hashes is None:
        return connection.execute(query.execution_options(yield_per=500)).partitions()
    query = query.where(layout.table.c.sha256.in_(bindparam("hashes")))
    return (connection.execute(query, {"hashes": chunk}).all() for chunk in chunks(hashes))
