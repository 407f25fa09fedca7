"""The Python interface: any kind of score in, tables out."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import scorestyle
from scorestyle import Library, ScorestyleError
from tests.support.api import BROKEN, NEW_INVENTION
from tests.support.corpus import kern_piece, write_folder

TUNE = b"!!!OTL: Tune & Air\n**kern\n*M3/4\n=1\n4c\n4e\n4g\n*-\n"


def stream():
    from music21 import converter

    return converter.parse("tinyNotation: 3/4 c4 e g")


@pytest.mark.parametrize(
    "given",
    [lambda: TUNE, lambda: io.BytesIO(TUNE), lambda: scorestyle.read(TUNE), stream],
    ids=["bytes", "file", "Score", "stream"],
)
def test_every_function_takes_every_kind_of_score(given):
    assert scorestyle.read(given()).to_frame().pitch.tolist() == ["C4", "E4", "G4"]
    assert scorestyle.features(given()).p_range.tolist() == [7]
    assert not scorestyle.classify(given(), target="period")["predictions"]["period"]["confident"]
    extractor = scorestyle.FeatureExtractor(["pitch", "dynamics"])
    at = extractor.get_feature_names_out().tolist().index("p_range")
    assert extractor.transform([given(), given()])[:, at].tolist() == [7, 7]


@pytest.mark.parametrize("function", ["read", "features", "classify"])
def test_what_is_no_score_is_refused_in_our_words(function):
    with pytest.raises(ScorestyleError, match="not int"):
        getattr(scorestyle, function)(7)


def test_a_notebook_shows_notation_and_keeps_a_title_as_text():
    page = scorestyle.read(TUNE)._repr_html_()
    assert "Tune &amp; Air, 1 bar, 3 notes" in page and "data:image/svg+xml" in page
    answer = scorestyle.classify(NEW_INVENTION, target="period")
    assert json.loads(json.dumps(answer)) == answer
    placed = [reason for reason in answer["predictions"]["period"]["reasons"] if reason["places"]]
    assert answer._repr_html_().count("<img") == len(placed) > 0
    place = placed[0]["places"][0]
    assert answer.score.excerpt(notes=place["notes"]).first_bar == place["bar"]


def test_ingestion_takes_a_table_of_labels_and_accounts_for_every_file(tmp_path):
    folder = write_folder(tmp_path / "mine", {"a.krn": TUNE, "b.krn": BROKEN, "c.pdf": b"%PDF-1"})
    labels = pd.DataFrame({"path": ["a.krn", "b.krn"], "year": [1700, np.nan], "name": "x"})
    with Library(tmp_path / "elsewhere") as library:
        with pytest.warns(UserWarning, match=r"b\.krn|c\.pdf"):
            job = library.ingest(folder, labels=labels)
        assert job[["found", "stored", "failed", "skipped"]].to_numpy().tolist() == [[3, 1, 1, 1]]
        assert (list(job.attrs["failures"]), list(job.attrs["skipped"])) == (["b.krn"], ["c.pdf"])
        assert library.scores()[["year", "label_name"]].to_numpy().tolist() == [[1700, "x"]]
        with pytest.raises(ScorestyleError, match="nowhere"):
            library.ingest(tmp_path / "nowhere")
        with pytest.raises(ScorestyleError, match="at least one source"):
            library.ingest()
    assert Library().scores().empty


def test_a_library_answers_in_tables(stocked_settings):
    with Library() as library:
        counts = library.query("SELECT period, count(*) AS n FROM scores GROUP BY 1 ORDER BY 1")
        assert counts.n.tolist() == [8, 8, 8]
        assert library.features(where={"style": "chorale"}, family="key").k_minor.size == 8
        assert (
            library.notes(where="work=invention-0").groupby("score_id").size().tolist() == [120] * 2
        )
        nearest = library.similar(kern_piece("prelude", 3), limit=3)
        assert (nearest.path[0], nearest.duplicate.tolist()) == (
            "prelude/003.krn",
            [True, False, False],
        )
        assert set(library.similar(NEW_INVENTION, where="style=chorale")["style"]) == {"chorale"}
        (match,) = library.find("C4 D4", limit=1).itertuples()
        assert np.diff(library.read(match.score_id).notes["midi"][match.notes]).tolist() == [2]
        assert library.find("C1 C8").columns[0] == "score_id"


def test_a_model_is_evaluated_trained_shared_and_withdrawn(stocked_settings, tmp_path):
    with Library() as library, Library(tmp_path / "colleague") as colleague:
        result = library.evaluate("style", folds=2, by="period", family="melody")
        assert result.attrs["accuracy"] == pytest.approx((result.label == result.predicted).mean())
        model = library.train("style", publish=False)
        assert library.models().state.tolist() == ["unpublished"]
        library.export_model(model.id, tmp_path / "style.model")
        colleague.publish(colleague.import_model(tmp_path / "style.model").id)
        answers = [
            colleague.classify(NEW_INVENTION, target="style"),
            scorestyle.classify(NEW_INVENTION, model=model.id),
            scorestyle.classify(NEW_INVENTION, model=tmp_path / "style.model"),
        ]
        assert [answer["predictions"]["style"]["label"] for answer in answers] == ["invention"] * 3
        assert colleague.rollback("style") is None
        colleague.release("style")


def test_a_library_is_corrected_exported_and_restored(stocked_settings, tmp_path):
    with Library() as library, Library(tmp_path / "copy") as copy:
        assert library.label(1, scribe="A") == [1]
        assert library.remove(where="style=prelude") == 8
        assert library.rename_corpus("invented", "kept") == 16
        assert library.export(tmp_path / "files", scores=True) == 16
        assert library.export(tmp_path / "notes.csv", notes=True, where="scribe=A") == 1
        assert library.export(tmp_path / "features.parquet") == 16
        with pytest.raises(ScorestyleError, match="not several"):
            library.export(tmp_path / "both.csv", scores=True, notes=True)
        library.backup(tmp_path / "library.zip")
        copy.restore(tmp_path / "library.zip")
        assert copy.corpora().name.tolist() == ["kept"]
        pd.testing.assert_frame_equal(copy.scores(), library.scores())
