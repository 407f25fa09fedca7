"""Features, notes and files leave the library as they are stored."""

from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from scorestyle.errors import UsageError
from scorestyle.extraction import FEATURE_NAMES, named_features, registry
from scorestyle.extraction.custom import family
from scorestyle.reading import read_score
from scorestyle.report.export import export_features
from scorestyle.score.note_list import note_rows
from scorestyle.store.database import open_database
from scorestyle.store.selection import Selection
from scorestyle.workflows.curate import label_scores
from scorestyle_cli.main import scorestyle
from tests.support.corpus import kern_piece, write_folder
from tests.support.inline import ingest
from tests.support.library import query


@pytest.fixture
def database(stocked_settings):
    with closing(open_database(stocked_settings)) as database:
        yield database


def export(*arguments):
    return CliRunner().invoke(scorestyle, ["export", *map(str, arguments)], catch_exceptions=False)


@pytest.mark.parametrize(("name", "read"), [("x.csv", pd.read_csv), ("x.parquet", pd.read_parquet)])
def test_features_and_notes_are_those_of_the_files(database, corpus_folder, tmp_path, name, read):
    for corpus, seed in (("a", 50), ("b", 51)):
        ingest(database, write_folder(tmp_path / corpus, {"1.krn": kern_piece("prelude", seed)}))
    label_scores(database, Selection.of("a"), {"id": "x", "label_id": "y", "p_min": "z"})
    score = read_score(kern_piece("prelude", 50), "1.krn", marks=True)
    file, both = tmp_path / name, ["--corpus", "a", "--corpus", "b"]

    export(file, *both)
    table = read(file)
    assert list(table["corpus"]) == ["a", "b"] and tuple(table.columns[-117:]) == FEATURE_NAMES
    assert list(table.loc[0, ["id", "label_label_id", "label_id", "label_p_min"]]) == [25, *"xyz"]

    export(file, *both, "--family", "all")
    names = [feature.name for feature in registry.features_of(registry.family_names())]
    expected = named_features(score, registry.family_names())
    np.testing.assert_allclose(read(file).loc[0, names].astype(float), expected)

    export(file, "--notes", "--where", "id=x")
    assert list(read(file).itertuples(index=False, name=None)) == [
        (25, *row) for row in note_rows(score)
    ]


def test_a_family_that_is_lacking_is_reported(database, tmp_path):
    family("own", {"own_a": "Never extracted."})(lambda score: 1)
    try:
        with pytest.warns(UserWarning, match="24 of the scores"):
            export_features(database, tmp_path / "x.csv", Selection(), "own")
    finally:
        registry.unregister("own")
    assert pd.read_csv(tmp_path / "x.csv")["own_a"].isna().all()


def test_exported_scores_are_ingested_as_they_were(database, tmp_path):
    book = "".join(
        f"X:{n}\nT:Tune {n}\nL:1/4\nK:C\n{notes}|\n\n" for n, notes in ((1, "CDEF"), (2, "GBdg"))
    )
    for seed in (50, 51):  # another piece at the same path
        files = {"Same.krn": kern_piece("prelude", seed), "book.abc": book.encode()}
        ingest(database, write_folder(tmp_path / "s", files), corpus="../up")
    label_scores(database, Selection(ids=(1,)), {"title": "=Žal", "transposed": "-3"})
    export(tmp_path / "out", "--scores")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == [
        "_._up",
        "invented",
        "labels.csv",
    ]

    assert ingest(database, tmp_path / "out").stored == 28
    described = """
        SELECT sha256, title, composer, period, work, name, value
        FROM scores LEFT JOIN labels ON score_id = id WHERE corpus {} 'out' ORDER BY sha256, name"""
    assert query(database, described.format("=")) == query(database, described.format("<>"))
    with pytest.raises(UsageError, match="empty folder"):
        export(tmp_path / "out", "--scores")
