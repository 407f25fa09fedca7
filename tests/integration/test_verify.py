import json
import shutil

import numpy as np
import pytest

from scorestyle import Library
from scorestyle.errors import UsageError
from scorestyle.learning.verification.thresholds import GroupedMargins, error_rates
from tests.support.api import BROKEN, client_for, form
from tests.support.corpus import write_folder
from tests.support.invented_school import school_piece, write_school

OWN = [school_piece("Alpha", seed) for seed in range(100, 110)]
STRANGERS = [school_piece(f"Stranger {n}", 0) for n in range(20)]


@pytest.fixture(scope="module")
def school_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("school")
    with Library(folder / "home") as library:
        library.ingest(write_school(folder / "school"))
    return folder / "home"


@pytest.fixture
def library(school_home, home_settings):
    shutil.copytree(school_home, home_settings.home)
    with Library() as library:
        yield library


def test_new_works_are_supported_and_strangers_are_not(library):
    verdicts = library.verify([*OWN, *STRANGERS], "alpha")
    own, strangers = verdicts[: len(OWN)], verdicts[len(OWN) :]
    assert (own.verdict == "supported").sum() >= 9
    assert (strangers.verdict == "supported").sum() <= 2
    assert (strangers.verdict == "rejected").sum() >= 15
    first = verdicts.iloc[0]
    assert (first.composer, sorted(first.impostors)) == (
        "Alpha",
        ["Beta", "Delta", "Epsilon", "Gamma"],
    )
    for name in ("false_acceptance", "false_rejection"):
        low, high = first[f"{name}_interval"]
        assert low - 1e-9 <= first[name] < high < 0.7


def test_a_stored_piece_is_no_evidence_for_itself_nor_are_its_other_movements(library):
    (row,) = library.scores(where="work=Beta-0").head(1).itertuples()
    work = library.scores(where="work=Beta-0").id.tolist()
    library.label(work, composer="Alpha")
    verdict = library.verify(library.read(row.id), "Alpha").iloc[0]
    assert verdict.left_out_ids == work and not set(work) & set(verdict.reference_ids)
    assert verdict.verdict == "rejected"
    named = library.verify(OWN[0], "Alpha", work="beta-0").iloc[0]
    assert named.left_out_ids == work


def test_doubtful_works_are_neither_references_nor_impostors(library):
    doubtful = library.label(where="work=Alpha-0", attribution="Doubtful")
    doubtful += library.label(where="work=Alpha-1", composer="Alpha?")
    verdict = library.verify(OWN[0], "Alpha").iloc[0]
    assert len(verdict.reference_ids) == 12
    assert not set(doubtful) & {*verdict.reference_ids, *verdict.impostor_ids}


def test_movements_get_one_verdict_and_passages_show_whose_they_are_like(library):
    (verdict,) = library.verify(
        [*OWN[:3], school_piece("Beta", 99)], "Alpha", together=True
    ).itertuples()
    assert verdict.verdict == "supported"
    assert [passage.agrees for passage in verdict.passages] == [True, True, True, False]
    assert (verdict.passages[0].first_bar, verdict.passages[0].last_bar) == (1, 40)


@pytest.mark.parametrize(
    ("piece", "composer", "where", "lacking"),
    [
        (OWN[0], "Alpha", "year=1480..1490", "the library has 3 besides this piece, and 5"),
        (OWN[0], "Alpha", {"composer": ["Alpha", "Beta"]}, "Too few impostors"),
        (OWN[0], "Omega", None, "Too few secure works by Omega"),
        (school_piece("Alpha", 0, notes=12), "Alpha", None, "It has 12 pitched notes"),
    ],
    ids=["works", "impostors", "composer", "notes"],
)
def test_with_too_little_evidence_it_says_what_is_lacking(library, piece, composer, where, lacking):
    verdict = library.verify(piece, composer, where=where).iloc[0]
    assert (verdict.verdict, verdict.false_acceptance) == ("undecided", None)
    assert lacking in verdict.reasons[0]


def test_composers_of_another_century_are_no_impostors(library):
    library.label(where={"composer": ["Beta", "Gamma"]}, year=1800)
    assert "Too few impostors" in library.verify(OWN[0], "Alpha").reasons[0][0]


def test_an_ambiguous_name_is_refused(library):
    library.label(where="composer=Beta", composer="Beta the Elder")
    library.label(where="composer=Gamma", composer="Beta the Younger")
    with pytest.raises(UsageError, match="Beta the Elder or Beta the Younger"):
        library.verify(OWN[0], "beta")


def test_the_stated_error_rates_are_those_of_new_pieces():
    chance = np.random.default_rng(0)
    own, impostors = (
        GroupedMargins(chance.normal(mean, 1, 400), np.arange(400) // 2) for mean in (2, 0)
    )
    accepted, rejected = error_rates(own, impostors)
    assert (accepted.rate, rejected.rate) == pytest.approx((0.04, 0.05), abs=0.01)
    # An impostor who is very like the composer is not excused by having set the threshold.
    impostors.margins[:40], impostors.groups[:40] = 5, -1
    assert error_rates(own, impostors)[0].rate == pytest.approx(0.1)


def test_the_command_and_the_routes_agree(library, embedded, home_settings, tmp_path):
    files = {"a.krn": OWN[0], "b.krn": BROKEN}
    printed = embedded.run(
        "verify", write_folder(tmp_path / "asked", files), "--composer", "Alpha", status=1
    )
    verdict, error = map(json.loads, printed.stdout.splitlines())
    assert (verdict["verdict"], sorted(error)) == ("supported", ["error", "file"])

    client = client_for(home_settings)
    answer = client.post("/api/v1/verify", data=form(*files.items(), composer="Alpha")).json
    assert answer["results"][0]["score"] == pytest.approx(verdict["score"], rel=1e-3)
    assert (answer["failed"], answer["results"][1]["file"]) == (1, "b.krn")
    stored = client.get(f"/api/v1/scores/{verdict['reference_ids'][0]}/verify?composer=Alpha").json
    assert (stored["verdict"], len(stored["left_out_ids"])) == ("supported", 2)
    assert client.post("/api/v1/verify", data=form(("a.krn", OWN[0]))).status_code == 422
