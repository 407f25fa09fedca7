"""Features by window and by part, through Python, the command and HTTP."""

import csv
import io
import json

import pytest
from click.testing import CliRunner

from scorestyle.errors import UsageError
from scorestyle.extraction import FEATURE_NAMES, named_features
from scorestyle.score.excerpts import excerpt, part_of
from scorestyle.workflows.tabulate import plan_tabulation
from scorestyle_cli.commands.files import features
from tests.support.api import client_for
from tests.support.invented_kern import kern_score, kern_text
from tests.unit.extraction.worked.building import marked, voices

#: An upbeat, a tie over a barline, a bar split by a repeat sign, and a bar's rest in the bass.
DUET = """*I"Cello|*I"Flute, *M2/4|*M2/4, 4r|4g, =1|=1, 2C|[2e, =2|=2, 4D|4e], ==|==, 4G|4d,
    =3|=3, 2r|2c"""


def table(score, *wanted, **options):
    plan = plan_tabulation(**options)
    rows = [dict(zip(plan.columns, row, strict=True)) for row in plan.rows(score)]
    assert len(rows) == plan.count_passages(score)
    return [tuple(None if row[name] != row[name] else row[name] for name in wanted) for row in rows]


def test_windows_count_bars_as_a_musician_does():
    columns = "first_bar", "last_bar", "p_min", "p_max"
    assert table(kern_score(DUET), *columns, window=2) == [(0, 2, 48, 67), (3, 3, 60, 60)]
    assert table(kern_score(DUET), *columns, window=99) == [(0, 3, 48, 67)]


def test_parts_by_window_keep_their_empty_rows():
    rows = table(kern_score(DUET), "part", "part_name", "last_bar", "p_max", window=2, by="part")
    assert rows == [
        (1, "Flute", 2, 67),
        (1, "Flute", 3, 60),
        (2, "Cello", 2, 55),
        (2, "Cello", 3, None),
    ]


def test_a_part_measures_as_it_would_alone():
    for part, column in enumerate((1, 0)):
        alone = kern_score(",".join(record.split("|")[column] for record in DUET.split(",")))
        cut = part_of(kern_score(DUET), part)
        assert named_features(cut) == pytest.approx(named_features(alone), nan_ok=True)


def test_a_window_of_the_whole_score_is_the_score():
    score = kern_score(DUET + ", 8Cq|8dq")
    whole = excerpt(score, 0, len(score.bars))
    assert named_features(whole) == pytest.approx(named_features(score), nan_ok=True)


def test_earlier_dynamics_and_tempos_hold_in_a_window_but_are_not_counted():
    score = marked(
        voices("1c = 1d = 2e 2f"),
        dynamics=[(0, 0, 3, False), (1, 0, -2, False), (10, 0, 2, False)],
        tempo_words=[(0, "Allegro"), (2, "rit.")],
        metronomes=[(0, 120, True)],
    )
    columns = "dyn_mean", "dyn_marks", "tempo_first", "tempo_slowing", "tempo_seconds"
    rows = table(score, *columns, family=["dynamics", "tempo"], window=1)
    assert rows[1:] == [(-1.5, 0, 6, 0, 2), (0, 50, 6, 0, 2)]


@pytest.mark.parametrize(
    "options",
    [{"window": 0}, {"window": 2.5}, {"by": "staff"}, {"family": "key", "patterns": True}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(UsageError):
        plan_tabulation(**options)


def test_pattern_counts_are_rows_whose_keys_survive_transposition():
    plan = plan_tabulation(patterns=True)
    low, high = (
        [dict(zip(plan.columns, row, strict=True)) for row in plan.rows(voices(tune * 3))]
        for tune in ("c d e g ", "d e f# a ")
    )
    assert [(row["key"], row["count"]) for row in low] == [(r["key"], r["count"]) for r in high]
    block = [row for row in low if row["block"] == low[0]["block"]]
    assert sum(row["share"] for row in block) == pytest.approx(1)
    assert all(row["pattern"] and row["count"] >= 1 for row in low)


def test_the_command(tmp_path):
    (path := tmp_path / "duet.krn").write_text(kern_text(DUET))

    def run(*arguments):
        return CliRunner().invoke(features, arguments, catch_exceptions=False).stdout

    assert next(csv.reader(io.StringIO(run(str(path))))) == ["file", *FEATURE_NAMES]
    lines = run(str(path), "--family", "all", "--by", "part", "--json").splitlines()
    flute, cello = map(json.loads, lines)
    assert (flute["ins_flute"], cello["ins_cello"], cello["dyn_mean"]) == (1, 1, None)
    listed = list(csv.DictReader(io.StringIO(run("--list", "--family", "all"))))
    assert [row["name"] for row in listed] == list(flute)[3:]


def test_http(home_settings, monkeypatch):
    client = client_for(home_settings)

    def post(**fields):
        files = [(io.BytesIO(kern_text(DUET).encode()), "duet.krn"), (io.BytesIO(b"?"), "bad.krn")]
        return client.post("/api/v1/features", data={"file": files, **fields})

    answer = post(family=["pitch", "lyrics"], window="2").json
    assert [(row["last_bar"], row["p_max"], row["lyr_range"]) for row in answer["rows"]] == [
        (2, 67, None),
        (3, 60, None),
    ]
    assert [failure["file"] for failure in answer["failures"]] == ["bad.krn"]
    assert "no feature family" in post(family="nothing").text
    listed = client.get("/api/v1/features?family=key").json
    assert (listed["features"][0]["name"], listed["families"]["key"]) == ("k_tonic", 1)
    monkeypatch.setattr("scorestyle_api.routes.features.MAX_PASSAGES", 2)
    assert "widen the window" in post(window="1").text
