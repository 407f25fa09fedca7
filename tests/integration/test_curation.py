"""Selecting, labelling, removing and renaming, on SQLite and on Postgres."""

import pytest
from click.testing import CliRunner

from scorestyle.errors import ConflictError, NotFoundError, UsageError
from scorestyle.store.extracts import stored_layouts
from scorestyle.store.scores import label_counts, list_scores, scores_revision
from scorestyle.store.selection import Selection
from scorestyle.workflows.curate import (
    Corpus,
    label_scores,
    list_corpora,
    preview_removal,
    remove_scores,
    rename_corpus,
)
from scorestyle_cli.main import scorestyle
from tests.support.corpus import kern_piece, write_folder
from tests.support.inline import ingest
from tests.support.library import on_sqlite

LABELS = """path,composer,title,year,genre,tonalité,period
a.krn,Antonín Dvořák,Humoreske 14,1894,Piece,c,romantic
b.krn,Robert Schumann,Träumerei,c. 1838,piece,C,
c.krn,Frederic Chopin,Mazurka,,Dance,,
chopin.krn,,,,,,
"""
FILES = {
    "labels.csv": LABELS.encode(),
    **{f"{name}.krn": kern_piece("chorale", seed, 40) for seed, name in enumerate("abc")},
    "chopin.krn": b"!!!COM: Chopin, F.\n" + kern_piece("prelude", 0, 40),
}


@pytest.fixture
def library(either, tmp_path):
    ingest(either.database, write_folder(tmp_path / "mine", FILES))
    return either


def paths(library, *selection, **more):
    with library.database.read() as connection:
        scores = list_scores(connection, Selection.of(*selection, **more))
    return sorted(score.path.removesuffix(".krn") for score in scores)


def of(name):
    return Selection.of(where={"path": f"{name}.krn"})


def test_scores_are_found_by_any_label_in_any_spelling(library, tmp_path):
    ingest(library.database, tmp_path / "mine" / "a.krn", corpus="Other")
    for corpus, where, expected in [
        (["mine", "other"], None, ["a", "a", "b", "c", "chopin"]),
        ("mine", "genre=PIECE", ["a", "b"]),
        ("mine", ["genre=dance", "genre="], ["c", "chopin"]),
        (None, ["genre=piece", "composer=antonin dvorak"], ["a"]),
        (None, "composer=Chopin", ["c", "chopin"]),
        (None, "tonalité=c", ["a", "b"]),
        (None, "year=1830..1840", ["b"]),
        (None, ["year=..1840", "year=1894"], ["a", "b"]),
        ("mine", ["year=", "format=kern"], ["c", "chopin"]),
    ]:
        assert paths(library, corpus, where) == expected, where
    for text, expected in {
        "Chopin mazurka": ["c"],
        "Traumerei": ["b"],
        "DVOŘÁK, 14": ["a"],
        "dance MINE": ["c"],
        "1838": ["b"],
        "_": [],
    }.items():
        assert paths(library, text=text) == expected, text
    with library.database.read() as connection:
        composers = label_counts(connection, "composer")
        assert label_counts(connection, "genre") == {"Dance": 1, "Piece": 2}
    assert list(composers.items()) == [
        ("Frédéric Chopin", 2),
        ("Antonín Dvořák", 1),
        ("Robert Schumann", 1),
    ]
    assert library.rows("SELECT DISTINCT period FROM scores WHERE corpus = 'mine'") == [
        ("Romantic",)
    ]


@on_sqlite
def test_a_correction_stays_until_the_user_changes_it(library, tmp_path):
    def labels(name):
        return library.rows(f"SELECT composer, period, year FROM scores WHERE path = '{name}.krn'")

    with library.database.read() as connection:
        revision = scores_revision(connection)
    label_scores(library.database, of("b"), {"Composer": "Joseph Haydn", "year": 1790})
    label_scores(library.database, of("chopin"), {"composer": ""})
    with library.database.read() as connection:
        assert scores_revision(connection) != revision
    ingest(library.database, tmp_path / "mine")
    assert labels("b") == [("Joseph Haydn", "Classical", 1790)]
    assert labels("chopin") == [(None, None, None)]
    assert paths(library, text="haydn") == ["b"]

    write_folder(tmp_path / "mine", {"labels.csv": LABELS.replace("c. 1838", "1839").encode()})
    ingest(library.database, tmp_path / "mine")
    assert labels("b") == [("Joseph Haydn", "Classical", 1839)]
    label_scores(library.database, Selection.of("mine"), {}, reset=["composer"])
    assert labels("b") + labels("chopin") == [
        ("Robert Schumann", "Romantic", 1839),
        ("Frédéric Chopin", "Romantic", None),
    ]


def test_a_work_follows_its_duplicate_s_label_and_removal(library, tmp_path):
    twin = {"twin.krn": FILES["a.krn"].replace(b"Chorale", b"Twin")}
    ingest(library.database, write_folder(tmp_path / "mine", twin))
    work = "SELECT work FROM scores WHERE path = 'twin.krn'"
    label_scores(library.database, of("a"), {"work": "Opus 101"})
    assert library.rows(work) == [("Opus 101",)]
    remove_scores(library.database, of("a"))
    assert library.rows(work) == [(None,)]
    assert library.rows("SELECT * FROM duplicates") == []


def test_removal_takes_the_bytes_that_no_other_corpus_holds(library, tmp_path):
    database = library.database
    ingest(database, tmp_path / "mine" / "a.krn", corpus="other")
    assert preview_removal(database, Selection.of("mine")).corpora == {"mine": 4}
    with pytest.raises(ConflictError, match="4 scores match"):
        remove_scores(database, Selection.of("mine"), expected=3)
    assert remove_scores(database, Selection.of("mine"), expected=4).scores == 4
    with database.read() as connection:
        tables = [layout.table.name for layout in stored_layouts(connection).values()]
    for table in ("scores", "features", "contents", "profiles", *tables):
        assert library.rows(f"SELECT count(*) FROM {table}")[0][0] <= 1, table
    assert library.rows("SELECT corpus FROM scores JOIN features ON score_id = id") == [("other",)]
    assert ingest(database, tmp_path / "mine").stored == 4


def test_a_wrong_request_changes_nothing(library):
    database = library.database
    for error, cause, action in [
        (UsageError, "which scores", lambda: remove_scores(database, Selection())),
        (NotFoundError, "no score 99", lambda: remove_scores(database, Selection(ids=(1, 99)))),
        (
            NotFoundError,
            "stored: mine",
            lambda: remove_scores(database, Selection.of(["mine", "x"])),
        ),
        (NotFoundError, "'genre'", lambda: remove_scores(database, Selection.of(None, "genr="))),
        (NotFoundError, "no corpus", lambda: remove_scores(database, Selection.of("MINE"))),
        (UsageError, "1787", lambda: label_scores(database, of("a"), {"year": "soon"})),
        (UsageError, "rename", lambda: label_scores(database, of("a"), {"corpus": "x"})),
        (ConflictError, "already", lambda: rename_corpus(database, "mine", "mine")),
        (UsageError, "name", lambda: rename_corpus(database, "mine", " ")),
    ]:
        with pytest.raises(error, match=cause):
            action()
    assert rename_corpus(database, "mine", "Études") == 4
    assert list_corpora(database) == [Corpus("Études", 4, 3, 4, 0)]
    assert library.rows("SELECT corpus FROM jobs") == [("Études",)]


def test_the_commands_ask_before_they_remove(stocked_settings):
    def run(*arguments, answer=""):
        return CliRunner().invoke(scorestyle, arguments, input=answer)

    assert "Labelled 2 scores" in run("label", "1", "2", "mood=a=b").output
    assert "ids first" in str(run("label", "1", "title=Sonata", "14").exception)
    for answer in ("", "n\n"):
        refused = run("remove", "--where", "mood=a=b", answer=answer)
        assert refused.exit_code == 1 and "Remove 2 scores from invented?" in refused.output
    assert "Removed 2 scores" in run("remove", "1", "2", answer="y\n").output
    assert run("corpora", "rename", "invented", "new").exit_code == 0
    assert run("corpora").output.split()[5:7] == ["new", "22"]
    assert "Removed 22" in run("remove", "--corpus", "new", "--yes").output
