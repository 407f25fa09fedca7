"""Filling a library quickly, by copying its stored scores in place of reading new ones."""

import hashlib
import time
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from sqlalchemy import func, select

from scorestyle.extraction import registry
from scorestyle.extraction.profile import Profile
from scorestyle.score.tables import Header
from scorestyle.settings import Settings
from scorestyle.store.contents import load_contents, save_contents
from scorestyle.store.database import Database, chunks
from scorestyle.store.entries import Entry, load_entries, save_entries
from scorestyle.store.given_labels import GivenLabels
from scorestyle.store.linking import link_duplicates
from scorestyle.store.profiles import load_profiles, pack_extracts
from scorestyle.store.readings import Reading, save_readings
from scorestyle.store.schema.scores import entries

#: As in a job's batch, so that writing costs what it does there.
BATCH = 32


def fill(settings: Settings, corpus: str, scores: int) -> float:
    """Copy a corpus into further ones until the library is this large.

    Each copy has its own hash, work and fingerprint, and slightly other features, so that none
    counts as a duplicate. Returns the CPU seconds per score that storing the features took.
    """
    database, names = Database(settings), registry.ingested_names()
    with database.read() as connection:
        originals = load_entries(connection, entries.c.corpus == corpus)
        held, last_id = connection.execute(select(func.count(), func.max(entries.c.id))).one()
        hashes = [entry.sha256 for entry in originals]
        files = load_contents(connection, hashes)
        profiles = dict(zip(hashes, load_profiles(connection, hashes, names), strict=True))
    packed = {h: _packed(profiles[h], names) for h in hashes}
    writing = 0.0
    for numbers in chunks(range(last_id, last_id + scores - held), BATCH):
        data, readings, copies = {}, [], []
        for number in numbers:
            turn, at = divmod(number, len(originals))
            original = originals[at]
            file = files[original.sha256] + b"\n!! copy %d\n" % number
            copy = _copied_entry(original, hashlib.sha256(file).hexdigest(), turn)
            profile = profiles[original.sha256]
            extracts = packed[original.sha256] | _varied(profile, turn, number)
            described = "kern", profile.note_count, copy.inferred_instrumentation
            readings.append(
                Reading(copy.sha256, copy.path, *described, Header(**copy.header), extracts)
            )
            data[copy.sha256] = file
            copies.append(copy)
        save_contents(database, data)
        start = time.process_time()
        with database.write() as connection:
            save_readings(connection, readings)
        writing += time.process_time() - start
        with database.write() as connection:
            save_entries(connection, copies)
    link_duplicates(database)
    if settings.database_url:  # as its own daemon soon would
        with database.write() as connection:
            connection.exec_driver_sql("ANALYZE")
    database.close()
    return writing / max(scores - held, 1)


def _copied_entry(original: Entry, sha256: str, turn: int) -> Entry:
    labels = dict(original.given.values)
    labels["work"] = f"{labels.get('work', original.path)} ({turn})"
    given = GivenLabels()
    given.state(labels, by="source", at=original.listed_at)
    return replace(original, corpus=f"copy-{turn}", sha256=sha256, given=given, stored=None)


def _varied(profile: Profile, turn: int, seed: int) -> dict[str, bytes]:
    random = np.random.default_rng(seed)
    # Whole numbers may be counts or categories, and stay as they are.
    values = {
        name: np.where(row % 1 == 0, row, row * random.normal(1, 0.02, len(row)))
        for name, row in profile.values.items()
    }
    sketch = np.sort(profile.fingerprint["sketch"] * np.uint32(2 * turn * 40503 + 1))
    varied = Profile(profile.note_count, values=values, arrays={"fingerprint": {"sketch": sketch}})
    return _packed(varied, [*values, "fingerprint"])


def _packed(profile: Profile, names: Iterable[str]) -> dict[str, bytes]:
    return {name: pack_extracts([profile], name)[0] for name in names}
