"""Loading the features that were extracted from stored scores."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

import numpy as np
import safetensors.numpy
import zstandard
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, Select, exists, select

from scorestyle.extraction import registry
from scorestyle.extraction.profile import Arrays, Profile
from scorestyle.store.conditions import selection_conditions
from scorestyle.store.database import chunks
from scorestyle.store.extracts import VALUE_DTYPE, Layout, layout_of, layouts_to_apply
from scorestyle.store.schema.scores import entries, extract_states, profiles
from scorestyle.store.selection import Selection

#: Beyond this many profiles, their arrays stay compressed until they are used.
_MAX_UNPACKED = 20_000


class _PackedGroups(Mapping[str, Arrays]):
    """Groups that are unpacked each time one is looked up."""

    def __init__(self, packed: Mapping[str, bytes]) -> None:
        self._packed = packed

    def __getitem__(self, name: str) -> Arrays:
        return _unpack_arrays(name, self._packed[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._packed)

    def __len__(self) -> int:
        return len(self._packed)


def has_current(wanted: Iterable[str]) -> ColumnElement[bool]:
    """Return the condition on ``entries`` that these families and groups are of today's version.

    Values stay current while a newer reader has yet to read their file again.
    """
    states = extract_states.alias()
    tagged = (states.c.tags.contains(layout_of(name).tag, autoescape=True) for name in wanted)
    return exists().where(states.c.sha256 == entries.c.sha256, *tagged).correlate(entries)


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
    query = _with_data(select(profiles.c.sha256, profiles.c.note_count), profiles.c.sha256, layouts)
    loaded = {}
    for chunk in chunks(hashes):
        rows = connection.execute(query.where(profiles.c.sha256.in_(chunk)))
        for sha256, note_count, *packed in rows:
            values, groups = {}, {}
            for layout, data in zip(layouts, packed, strict=True):
                if layout.features:
                    values[layout.name] = np.frombuffer(data, VALUE_DTYPE)
                else:
                    groups[layout.name] = data
            arrays: Mapping[str, Arrays] = _PackedGroups(groups)
            if len(hashes) <= _MAX_UNPACKED:
                arrays = dict(arrays)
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
    layouts = [layout_of(name) for name in ([names] if isinstance(names, str) else names)]
    rows = sorted(_scan(connection, layouts, selection), key=lambda row: row[0])
    blocks = [
        np.frombuffer(b"".join(row[at] for row in rows), VALUE_DTYPE).reshape(-1, len(one.features))
        for at, one in enumerate(layouts, 1)
    ]
    return np.array([row[0] for row in rows], np.int64), np.hstack(blocks)


def load_group(
    connection: Connection, name: str, selection: Selection
) -> Iterator[tuple[int, Arrays]]:
    """Yield the id and the arrays of each selected score that has the group, in no set order."""
    for score_id, data in _scan(connection, [layout_of(name)], selection):
        yield score_id, _unpack_arrays(name, data)


def pack_extracts(extracted: Sequence[Profile], name: str) -> list[bytes]:
    """Return each profile's values of a family, or its arrays of a group, as they are stored."""
    if name not in registry.group_names():
        return [one.values[name].astype(VALUE_DTYPE, copy=False).tobytes() for one in extracted]
    packed = (
        safetensors.numpy.save({key: np.ascontiguousarray(array) for key, array in arrays.items()})
        for arrays in (one.arrays[name] for one in extracted)
    )
    compress = zstandard.ZstdCompressor(level=1).compress
    return list(map(compress, packed) if registry.get_group(name).compressed else packed)


def _unpack_arrays(name: str, data: bytes) -> Arrays:
    is_compressed = registry.get_group(name).compressed
    return safetensors.numpy.load(zstandard.decompress(data) if is_compressed else data)


def _scan(connection: Connection, layouts: Sequence[Layout], selection: Selection) -> Iterable:
    if layouts_to_apply(connection, layouts):  # so no content has today's version
        return ()
    query = _with_data(select(entries.c.id), entries.c.sha256, layouts).where(
        *(layout.table.c.version == layout.version for layout in layouts),
        *selection_conditions(connection, selection),
    )
    return connection.execute(query.execution_options(yield_per=2000))


def _with_data(query: Select, sha256: ColumnElement[str], layouts: Sequence[Layout]) -> Select:
    for table in (layout.table for layout in layouts):
        query = query.join(table, table.c.sha256 == sha256).add_columns(table.c.data)
    return query
