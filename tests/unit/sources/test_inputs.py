import io
import subprocess
import sys

import pytest

from scorestyle.errors import ScoreError, UsageError
from scorestyle.workflows.files import map_scores, read_one
from tests.support.archives import folder_of, kern, zip_of


def title(score):
    return score.header.title


def test_every_kind_of_input_gives_the_score(tmp_path):
    path = tmp_path / "a.krn"
    path.write_bytes(kern("Träumerei"))
    data = path.read_bytes()
    with path.open("rb") as binary, path.open(encoding="ascii") as text:
        inputs = [path, binary, text, data, io.StringIO(data.decode()), read_one(path)]
        results = list(map_scores(title, [*inputs, zip_of({"b.krn": data})]))
    assert [result.value for result in results] == ["Träumerei"] * 7
    assert [result.path for result in results] == [
        *[str(path)] * 3,
        *("<score 4>.krn", "<score 5>.krn", "<score 6>", "<score 7>/b.krn"),
    ]


@pytest.mark.parametrize("given", [None, 3, [["a.krn"]]])
def test_anything_else_is_refused_in_plain_words(given):
    with pytest.raises(UsageError, match="a score must be a path"):
        list(map_scores(title, given))


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (b"%PDF-1.4", "PDF"),
        (b"hello", "no format"),
        (io.BytesIO(), "empty"),
        (kern().decode(), "as bytes"),
        (b"X:1\nK:C\nC|\n\nX:2\nK:C\nD|\n", "several scores"),
    ],
)
def test_an_unreadable_input_names_the_cause(given, cause):
    with pytest.raises(ScoreError, match=cause):
        read_one(given)


def test_marks_are_read_only_on_request():
    assert read_one(kern(), marks=True).marks is not None
    with pytest.raises(ScoreError, match="without its marks"):
        read_one(read_one(kern()), marks=True)


def test_files_that_are_no_scores_are_reported_apart(tmp_path):
    source, skipped = folder_of(tmp_path, {"a.krn": kern(), "b.sib": "x"}), []
    assert [result.value for result in map_scores(title, source, on_skip=skipped.append)] == ["a"]
    assert [file.path for file in skipped] == [f"{source}/b.sib"]


def test_spawned_processes_keep_the_order():
    program = """if True:
        import multiprocessing, operator
        from scorestyle.workflows.files import map_scores
        multiprocessing.set_start_method("spawn")
        scores = [b"!!!OTL: %d\\n**kern\\n4c\\n*-\\n" % number for number in range(60)]
        print(*(r.value for r in map_scores(operator.attrgetter("header.title"), scores, jobs=2)))
    """
    printed = subprocess.check_output([sys.executable, "-c", program], text=True, timeout=120)
    assert printed.split() == [str(number) for number in range(60)]
