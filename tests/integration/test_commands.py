"""The command as users run it, with no settings."""

import csv
import io
import json
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import scorestyle
from scorestyle.extraction import FEATURE_NAMES
from tests.support.archives import zip_of
from tests.support.cluster import Cluster
from tests.support.corpus import corpus_files, kern_piece, write_folder
from tests.support.processes import COMMAND, wait_until

CASES = Path(__file__).parents[1] / "cases"


def test_notes_prints_the_expected_columns_first(embedded):
    lines = embedded.run("notes", CASES / "kern_tuplets.krn").stdout.splitlines()
    expected = (CASES / "kern_tuplets.expected.csv").read_text().splitlines()
    assert [",".join(line.split(",")[:3]) for line in lines] == expected
    assert lines[1] == "0,0.5,48,C3,2,2,1,1"


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numpy"}),
        (["notes", CASES / "xml_chord.musicxml"], set()),
        (["classify", CASES / "kern_dots.krn"], set()),
    ],
)
def test_quick_commands_load_no_heavy_library(embedded, arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "scorestyle_cli", *arguments]
    done = subprocess.run(command, env=embedded.env, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"pandas", "sklearn", "scipy", "music21", "sqlalchemy", *unwanted}
    assert not (embedded.folder / "home").exists()


def test_features_go_on_past_a_bad_file_and_agree_with_python(embedded, tmp_path):
    archive = tmp_path / "set.zip"
    archive.write_bytes(zip_of(corpus_files(20) | {"bad.krn": b"", "labels.csv": b"?"}))
    done = embedded.run("features", archive, tmp_path / "gone.krn", "--jobs", 2, status=1)
    assert f"{archive}/bad.krn: the file is empty" in done.stderr and "gone.krn" in done.stderr
    printed = pd.read_csv(io.StringIO(done.stdout))
    assert list(printed) == ["file", *FEATURE_NAMES] and len(printed) == 60
    with pytest.warns(UserWarning, match="bad.krn"):
        frame = scorestyle.features(archive)
    pd.testing.assert_frame_equal(printed, frame)
    assert frame.attrs["failures"] == {f"{archive}/bad.krn": "the file is empty"}


def test_python_errors_name_the_file(tmp_path):
    write_folder(tmp_path, {"empty.krn": b""})
    for function in (scorestyle.read, scorestyle.features, scorestyle.classify):
        with pytest.raises(scorestyle.ScoreError, match=r"empty\.krn: the file is empty"):
            function(tmp_path / "empty.krn")


def test_train_evaluate_classify_and_roll_back(embedded, stocked_settings, tmp_path):
    write_folder(tmp_path, {"new.krn": kern_piece("invention", 99), "bad.krn": b"?"})
    model = embedded.json("train", "--target", "Style")
    result = embedded.json("evaluate", "--target", "style", "--predictions", tmp_path / "each.csv")
    assert (result["scores"], result["split"], result["accuracy"]) == (24, "work", 1.0)
    each = pd.read_csv(tmp_path / "each.csv")
    assert list(each["predicted"]) == [path.partition("/")[0] for path in each["path"]]
    done = embedded.run("classify", tmp_path / "new.krn", tmp_path / "bad.krn", "--json", status=1)
    good, bad = map(json.loads, done.stdout.splitlines())
    assert good == scorestyle.classify(tmp_path / "new.krn") and set(bad) == {"file", "error"}
    served = {target: answer["model"] for target, answer in good["predictions"].items()}
    assert served == {
        **dict.fromkeys(["period", "composer", "year"], "starter"),
        "style": model["id"],
    }
    shown = embedded.run("classify", tmp_path / "new.krn", "--target", "style", "--timeline").stdout
    assert "style: invention" in shown and "bars 1-" in shown
    embedded.run("models", "rollback", "style")
    assert [model["state"] for model in embedded.json("models")] == ["retired"]
    assert (
        "train --target style"
        in embedded.run("classify", "x", "--target", "style", status=1).stderr
    )


def test_similar_puts_a_duplicate_first(embedded, stocked_settings, tmp_path):
    write_folder(tmp_path, {"copy.krn": b"!!!COM: Someone\n" + kern_piece("prelude", 3)})
    first, *others = embedded.json("similar", tmp_path / "copy.krn", "--limit", 4)["neighbours"]
    assert (first["path"], first["duplicate"]) == ("prelude/003.krn", True)
    assert [(near["period"], near["duplicate"]) for near in others] == [("Modern", False)] * 3


def test_exports_hold_labels_and_features_and_keep_text_as_text(
    embedded, stocked_settings, tmp_path
):
    write_folder(tmp_path, {"f.krn": kern_piece("prelude", 99).replace(b"Prelude 99", b"=1+1")})
    embedded.run("ingest", tmp_path / "f.krn")
    for name in ("all.csv", "all.parquet"):
        embedded.run("export", tmp_path / name)
    text, typed = pd.read_csv(tmp_path / "all.csv"), pd.read_parquet(tmp_path / "all.parquet")
    pd.testing.assert_frame_equal(text[["style", *FEATURE_NAMES]], typed[["style", *FEATURE_NAMES]])
    assert (len(text), text["title"].iloc[-1], typed["title"].iloc[-1]) == (25, "'=1+1", "=1+1")
    assert embedded.sql("SELECT title, -1 FROM scores WHERE path = 'f.krn'") == [["'=1+1", "-1"]]


def test_features_are_listed(embedded):
    rows = list(csv.DictReader(io.StringIO(embedded.run("features", "--list").stdout)))
    assert [row["name"] for row in rows] == list(FEATURE_NAMES) and len(rows) == 117


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("features", 2, "PATH"),
        ("train --target period --recipe magic", 2, "magic"),
        ("train --target period", 1, "scorestyle ingest"),
        ("evaluate --target period --corpus lost", 1, "lost"),
        ("notes http://127.0.0.1:9/x.krn", 1, "only `scorestyle ingest` downloads"),
        ("export x.xlsx", 2, ".parquet"),
        ("sources add . --every often", 2, "often"),
        ("jobs cancel 99999999999999999999", 1, "no job"),
        ("ingest . --labels lost.csv", 1, "lost.csv"),
    ],
)
def test_errors_name_their_cause(embedded, arguments, status, cause):
    assert cause in embedded.run(*arguments.split(), status=status, cwd=embedded.folder).stderr


def test_ctrl_c_loses_nothing_and_a_retry_does_the_rest(tmp_path):
    folder = write_folder(tmp_path / "many", corpus_files(80, chords=20))
    with Cluster(tmp_path, faulty_reader=True) as cluster:
        command = [COMMAND, "ingest", folder, "--jobs", "1", "--json"]
        process = subprocess.Popen(command, env=cluster.env, stdout=subprocess.PIPE)
        wait_until(lambda: cluster.rows("SELECT id FROM scores"))
        process.send_signal(signal.SIGINT)
        job = json.loads(process.communicate()[0])
        assert (process.returncode, job["state"]) == (1, "cancelled")
        assert cluster.rows("SELECT count(*) FROM scores") == [(job["stored"],)]
        assert 0 < job["stored"] < 240
        assert cluster.json("jobs", "retry", job["job"])["stored"] == 240


def test_a_retry_takes_up_a_job_whose_command_was_killed(tmp_path):
    folder = write_folder(tmp_path / "many", corpus_files(30, chords=20))
    with Cluster(tmp_path, faulty_reader=True, lease_time=2) as cluster:
        command = cluster.start("ingest", folder, "--jobs", 1)
        cluster.wait_for_rows("SELECT id FROM scores")
        command.kill()
        assert cluster.json("jobs", "retry", 1)["stored"] == 90


def test_files_that_kill_or_hang_their_process_are_set_aside(tmp_path):
    files = corpus_files(2) | {f"{how}.krn": f"!!{how}\n".encode() for how in ("kill", "hang")}
    with Cluster(tmp_path, faulty_reader=True, file_time_limit=2) as cluster:
        job = cluster.json("ingest", write_folder(tmp_path / "some", files), status=1)
        assert (job["stored"], job["failed"]) == (6, 2)
        assert all(
            "set aside" in reason for (reason,) in cluster.rows("SELECT reason FROM failures")
        )


def test_a_detached_job_runs_on_without_any_service(tmp_path, corpus_folder):
    with Cluster(tmp_path) as cluster:
        job = cluster.json("ingest", corpus_folder, "--detach")
        assert cluster.wait_for_job(job["job"])["stored"] == 24


def test_the_demo_leaves_the_user_s_model_in_force(embedded, stocked_settings):
    own = embedded.json("train", "--target", "period")
    answers = embedded.json("demo")["classified"]
    assert sum(a["predictions"]["composer"]["label"] == a["composer"] for a in answers) >= 4
    assert embedded.sql("SELECT id FROM models WHERE state = 'published'") == [[str(own["id"])]]
    assert not set(map(tuple, embedded.sql("SELECT path FROM scores"))) & {
        (a["file"],) for a in answers
    }
