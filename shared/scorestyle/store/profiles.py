"""What was extracted from each content."""

import math
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass

import numpy as np
import safetensors.numpy
import zstandard
from sqlalchemy import Connection, Row, Table, select

from scorestyle.extraction import FEATURE_VERSION, FEATURES
from scorestyle.extraction.profile import Arrays, Profile
from scorestyle.score.tables import Header
from scorestyle.store.database import chunks, upsert
from scorestyle.store.schema.scores import (
    feature_values,
    profile_arrays,
    profile_sketches,
    profiles,
)

is_current = profiles.c.feature_version == FEATURE_VERSION

_GROUP_COLUMNS = {
    "patterns": profile_arrays.c.patterns,
    "tokens": profile_arrays.c.tokens,
    "fingerprint": profile_sketches.c.fingerprint,
}


@dataclass(frozen=True)
class Reading:
    """The outcome of reading one content."""

    sha256: str
    file_name: str
    format: str
    instrumentation: str
    header: Header
    profile: Profile


def save_readings(connection: Connection, readings: Sequence[Reading]) -> None:
    """Store readings in place of any earlier ones."""
    rows = [_rows(reading) for reading in readings]
    for table in (profiles, profile_sketches, profile_arrays, feature_values):
        upsert(connection, table, [row[table] for row in rows], replace=True)


def current_descriptions(connection: Connection, hashes: Collection[str]) -> dict[str, Row]:
    """Return ``header`` and ``instrumentation`` of the contents that need no reading."""
    columns = profiles.c.sha256, profiles.c.header, profiles.c.instrumentation
    rows = connection.execute(select(*columns).where(profiles.c.sha256.in_(hashes), is_current))
    return {row.sha256: row for row in rows}


def header_from_json(stored: dict) -> Header:
    """Rebuild a stored header."""
    return Header(**{**stored, "instruments": tuple(stored["instruments"])})


def load_profiles(
    connection: Connection, hashes: Sequence[str], groups: Collection[str] = ()
) -> list[Profile]:
    """Return profiles in the order of the hashes, with only the given groups of arrays."""
    query = select(
        profiles.c.sha256,
        profiles.c.note_count,
        profile_sketches.c.named,
        *(_GROUP_COLUMNS[group] for group in groups),
    ).join_from(profiles, profile_sketches)
    if set(groups) - {"fingerprint"}:
        query = query.join_from(profiles, profile_arrays)
    loaded = {}
    for chunk in chunks(hashes):
        for row in connection.execute(query.where(profiles.c.sha256.in_(chunk))):
            arrays = {group: unpack_arrays(getattr(row, group)) for group in groups}
            loaded[row.sha256] = Profile(row.note_count, unpack_named(row.named), **arrays)
    return [loaded[sha256] for sha256 in hashes]


def unpack_named(data: bytes) -> np.ndarray:
    """Return the named features held in one or several joined ``named`` values."""
    return np.frombuffer(data, "<f8")


def unpack_arrays(data: bytes) -> Arrays:
    """Return a stored group of arrays."""
    return safetensors.numpy.load(zstandard.decompress(data))


def _pack_arrays(arrays: Arrays) -> bytes:
    contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    return zstandard.compress(safetensors.numpy.save(contiguous), 1)


def _rows(reading: Reading) -> dict[Table, dict]:
    profile = reading.profile
    values: dict[Table, dict] = {
        profiles: {
            "feature_version": FEATURE_VERSION,
            "file_name": reading.file_name,
            "format": reading.format,
            "note_count": profile.note_count,
            "instrumentation": reading.instrumentation,
            "header": asdict(reading.header),
        },
        profile_sketches: {
            "named": profile.named.astype("<f8").tobytes(),
            "fingerprint": _pack_arrays(profile.fingerprint),
        },
        profile_arrays: {
            "patterns": _pack_arrays(profile.patterns),
            "tokens": _pack_arrays(profile.tokens),
        },
        feature_values: {
            feature.name: None if math.isnan(value) else value
            for feature, value in zip(FEATURES, profile.named.tolist(), strict=True)
        },
    }
    return {table: {"sha256": reading.sha256, **row} for table, row in values.items()}
