"""Each family has its own table, version and view."""

from contextlib import closing

import numpy as np
import psycopg2
import pytest

from scorestyle.extraction import extract_profile, registry
from scorestyle.extraction.custom import family
from scorestyle.jobs.following import refresh_features
from scorestyle.reading import read_score
from scorestyle.settings import Settings
from scorestyle.store import readings
from scorestyle.store.analyst import grant_analyst
from scorestyle.store.database import open_database
from scorestyle.store.profiles import has_current, load_family, load_group, load_profiles
from scorestyle.store.schema.scores import entries
from scorestyle.store.selection import Selection
from scorestyle.workflows import extract
from tests.support.corpus import kern_piece, write_folder
from tests.support.inline import ingest
from tests.support.library import on_sqlite

PIECES = [kern_piece("invention", seed, 40) for seed in range(2)]


@pytest.fixture
def folder(tmp_path):
    yield write_folder(tmp_path / "s", {f"{at}.krn": data for at, data in enumerate(PIECES)})
    registry.unregister("own")


@pytest.fixture
def extracted(monkeypatch):
    """The names that were extracted, as often as each was."""
    calls = []

    def recording(score, wanted):
        calls.extend(wanted)
        return extract_profile(score, wanted)

    monkeypatch.setattr(extract, "extract_profile", recording)
    return calls


def define_own(version, **values):
    family("own", dict.fromkeys(values, "A constant."), version=version)(lambda score: values)


def test_every_view_and_loader_gives_what_was_extracted(either, folder):
    ingest(either.database, folder)
    names, families = registry.ingested_names(), registry.family_names()
    expected = extract_profile(read_score(PIECES[0], "0.krn", marks=True), names)
    for name in families:
        (_, *values), _ = either.rows(f"SELECT * FROM features_{name} ORDER BY score_id")
        assert [value is None for value in values] == np.isnan(expected.values[name]).tolist()
        np.testing.assert_allclose(np.array(values, float), expected.values[name])
    with either.database.read() as connection:
        ids, values = load_family(connection, families, Selection())
        sha256 = connection.scalar(
            entries.select().with_only_columns(entries.c.sha256).filter_by(id=1)
        )
        (loaded,) = load_profiles(connection, [sha256], names)
        ((content, arrays),) = load_group(connection, "fingerprint", Selection(ids=(1,)))
    assert ids.tolist() == [1, 2] and content == sha256
    np.testing.assert_allclose(values[0], expected.vector(families))
    np.testing.assert_array_equal(arrays["sketch"], expected.fingerprint["sketch"])
    np.testing.assert_equal(dict(loaded.arrays), dict(expected.arrays))


@on_sqlite
def test_loading_repeats_a_shared_content_and_leaves_out_one_that_lacks_a_family(either, folder):
    for corpus in ("a", "b"):
        ingest(either.database, folder, corpus=corpus)
    with either.database.write() as connection:
        _, whole = load_family(connection, ["pitch", "key"], Selection())
        second = "SELECT sha256 FROM entries WHERE id = 2"
        connection.exec_driver_sql(
            f"UPDATE extracted_key SET version = 0 WHERE sha256 = ({second})"
        )
        for selection in (Selection(), Selection(corpora=("a", "b"))):
            ids, values = load_family(connection, ["pitch", "key"], selection)
            assert ids.tolist() == [1, 3]
            np.testing.assert_allclose(values, whole[[0, 0]])


def test_a_new_or_changed_family_is_extracted_alone(either, folder, extracted):
    ingest(either.database, folder)
    for version, values in [(1, {"own_a": -1}), (2, {"own_a": 2}), (2, {"data": 3, "own_a": None})]:
        extracted.clear()
        define_own(version, **values)
        with either.database.read() as connection:
            assert load_family(connection, "own", Selection())[1].shape == (0, len(values))
        assert refresh_features(either.database).stored == 2
        assert extracted == ["own"] * 2
        assert either.rows("SELECT * FROM features_own WHERE score_id = 2") == [
            (2, *values.values())
        ]
    assert refresh_features(either.database) is None

    registry.unregister("own")  # as in a process that does not know it
    assert refresh_features(either.database) is None
    assert either.rows("SELECT count(*) FROM features_own") == [(2,)]


@on_sqlite
def test_a_newer_reader_reads_again_and_outdates_nothing(either, folder, extracted, monkeypatch):
    ingest(either.database, folder)
    extracted.clear()
    monkeypatch.setattr(readings, "READER_VERSION", readings.READER_VERSION + 1)
    with either.database.read() as connection:
        assert len(extract.outdated_contents(connection)) == 2
        current = entries.select().where(has_current(registry.ingested_names()))
        assert len(connection.execute(current).all()) == 2
    assert refresh_features(either.database).stored == 2
    assert sorted(extracted) == sorted(registry.ingested_names() * 2)
    assert refresh_features(either.database) is None


def test_the_analyst_reads_later_views_and_no_table(postgres, folder, tmp_path):
    url = postgres.new_database()
    with closing(open_database(Settings(home=tmp_path, database_url=url))) as database:
        with database.write() as connection:
            grant_analyst(connection, "secret")
        define_own(1, own_a=5)
        ingest(database, folder)
    with closing(psycopg2.connect(url.replace("postgres@", "analyst@"))) as analyst:
        cursor = analyst.cursor()
        cursor.execute("SELECT median(own_a) FROM features_own JOIN features_key USING (score_id)")
        assert cursor.fetchall() == [(5,)]
        with pytest.raises(psycopg2.errors.InsufficientPrivilege):
            cursor.execute("SELECT * FROM extracted_own")
