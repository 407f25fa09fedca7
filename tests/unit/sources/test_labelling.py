from itertools import chain

import pytest

from scorestyle.errors import LabelError
from scorestyle.labels.tables import read_label_table
from scorestyle.sources import apply_labels, walk, walk_upload
from scorestyle.sources.found import ScoreFile, Unreadable
from tests.support.archives import Walked, folder_of, kern, tar_of, zip_of


def labelled(found, *rows):
    files = [ScoreFile(f, kern(f)) if isinstance(f, str) else f for f in found]
    table = read_label_table("\n".join(["path,set", *rows]).encode(), "l.csv")
    return Walked(apply_labels(files, table))


@pytest.mark.parametrize("pack", [zip_of, tar_of])
@pytest.mark.parametrize(("top", "row"), [("", "a.krn"), ("t/", "a.krn"), ("t/", "t/a.krn")])
def test_a_label_file_at_the_end_of_an_archive_or_in_its_one_folder(pack, top, row):
    files = {f"{top}a.krn": kern(), "README": "", f"{top}Labels.CSV": f"path,set\n{row},x"}
    walked = Walked(walk_upload("s", pack(files)))
    assert (walked.labels, walked.notices) == ({f"{top}a.krn": {"set": "x"}}, [])


def test_a_deeper_label_file_is_reported_as_unused(tmp_path):
    files = {"a/1.krn": kern(), "a/labels.csv": "path,set\n1.krn,x", "b/1.krn": kern()}
    walked = Walked(walk(folder_of(tmp_path, files)))
    assert walked.labels == {"a/1.krn": {}, "b/1.krn": {}}
    assert "label table and is not used" in walked.skipped["a/labels.csv"]


def test_a_bad_label_file_stops_only_a_walk_that_wants_labels(tmp_path):
    source = folder_of(tmp_path, {"a.krn": kern(), "labels.csv": "nonsense"})
    with pytest.raises(LabelError, match="no column"):
        list(walk(source))
    assert list(Walked(walk(source, with_labels=False)).scores) == ["a.krn"]


@pytest.mark.parametrize(
    "row", ["sub/é.krn", "SUB/É.KRN", "é.krn", "sub/é", "C:\\scores\\sub\\é.krn", "./sub//é.krn"]
)
def test_a_row_finds_its_file_however_it_is_written(row):
    path = "sub/e\u0301.krn"
    walked = labelled([path, "b.krn"], f"{row},x")
    assert walked.labels == {path: {"set": "x"}, "b.krn": {}}
    assert bool(walked.notices) == (row in ("é.krn", "C:\\scores\\sub\\é.krn"))
    assert walked.scores[path] == kern(path)


def test_a_row_with_an_exact_file_labels_no_other():
    walked = labelled(["sub/a.krn", "A.krn", "a.krn"], "a.krn,x")
    assert walked.labels == {"sub/a.krn": {}, "A.krn": {}, "a.krn": {"set": "x"}}


def test_unmatched_and_ambiguous_rows_are_reported():
    found = ["x/a.krn", "y/a.krn", "x/b.krn", Unreadable("c.krn", "damaged")]
    walked = labelled(found, "a.krn,1", "z/b.krn,2", "c.krn,3")
    assert not any(walked.labels.values())
    assert walked.notices == [
        "l.csv, line 2: a.krn could mean x/a.krn or y/a.krn; give the whole path",
        "l.csv, line 3: z/b.krn matches no file",
    ]


def test_rows_may_name_the_folders_of_several_sources(tmp_path):
    sources = [folder_of(tmp_path / name, {"1.krn": kern()}) for name in ("x", "y", "z")]
    table = read_label_table(b"path,set\nx/1.krn,X\nold/z/1.krn,Z", "l.csv")
    found = list(apply_labels(chain(*map(walk, sources)), table))
    assert {file.root[-1]: file.user_labels for file in found[:3]} == {
        "x": {"set": "X"},
        "y": {},
        "z": {"set": "Z"},
    }


def test_a_table_lies_over_earlier_labels_except_with_empty_cells():
    files = [ScoreFile(path, b"", {"set": "old", "work": "w"}) for path in ("a.krn", "b.krn")]
    assert labelled(files, "a.krn,new", "b.krn,").labels == {
        "a.krn": {"set": "new", "work": "w"},
        "b.krn": {"set": "old", "work": "w"},
    }


def sets_in(tmp_path, sources, *rows):
    """Walk some of the quartets, and return each labelled file's set, and the notices."""
    names = ["haydn/01.krn", "haydn/kern/02.krn", "mozart/01.krn", "mozart/kern/02.krn"]
    folder_of(tmp_path, {f"g/{name}": kern(name) for name in names})
    table = read_label_table("\n".join(["path,set", *rows]).encode(), "l.csv")
    walks = chain(*(walk(str(tmp_path / source)) for source in sources))
    found = list(apply_labels(walks, table, several_sources=len(sources) > 1))
    files = {file.data: file.user_labels for file in found if isinstance(file, ScoreFile)}
    sets = {name: files[kern(name)]["set"] for name in names if files.get(kern(name))}
    return sets, Walked(item for item in found if not isinstance(item, ScoreFile)).notices


@pytest.mark.parametrize(
    ("source", "row"),
    [
        ("g/mozart", "haydn/01.krn"),
        ("g/mozart", "other/01"),
        ("g/mozart", "other/kern/02.krn"),
        ("g/mozart/01.krn", "haydn/01.krn"),
        ("g/mozart/kern", "haydn/kern/02.krn"),
        ("g/mozart", "haydn/"),
        ("g/mozart", "haydn/*.krn"),
        ("g/mozart", "m*"),
    ],
)
def test_a_row_never_lands_on_another_folders_file(tmp_path, source, row):
    assert sets_in(tmp_path, [source], f"{row},x") == (
        {},
        [f"l.csv, line 2: {row.rstrip('/')} matches no file"],
    )


def test_a_row_that_fits_two_sources_labels_neither(tmp_path):
    sets, notices = sets_in(tmp_path, ["g/haydn", "g/mozart"], "01.krn,x", "haydn/kern/02.krn,y")
    assert sets == {"haydn/kern/02.krn": "y"}
    assert "01.krn could mean" in notices[0]


def test_a_row_from_another_machine_is_used_and_reported(tmp_path):
    sets, notices = sets_in(tmp_path, ["g/mozart"], "D:\\music\\mozart\\01.krn,x")
    assert sets == {"mozart/01.krn": "x"}
    assert "was taken to mean 01.krn" in notices[0]


def test_an_uploaded_archives_name_counts_as_its_folder():
    found = walk_upload("mozart.zip", zip_of({"01.krn": kern(), "02.krn": kern()}))
    assert labelled(found, "haydn/01.krn,x", "mozart/02.krn,y").labels == {
        "01.krn": {},
        "02.krn": {"set": "y"},
    }


@pytest.mark.parametrize(
    ("source", "row", "expected"),
    [
        ("g", "Haydn", {"haydn/01.krn", "haydn/kern/02.krn"}),
        ("g", "haydn\\kern\\", {"haydn/kern/02.krn"}),
        ("g", "haydn/*.krn", {"haydn/01.krn"}),
        ("g", "haydn/**/*.krn", {"haydn/01.krn", "haydn/kern/02.krn"}),
        ("g", "*/0[1].krn", {"haydn/01.krn", "mozart/01.krn"}),
        ("g", "?2.*", {"haydn/kern/02.krn", "mozart/kern/02.krn"}),
        ("g/haydn", "g/haydn/", {"haydn/01.krn", "haydn/kern/02.krn"}),
        ("g/haydn", "haydn/*.krn", {"haydn/01.krn"}),
        ("g/haydn", ".", {"haydn/01.krn", "haydn/kern/02.krn"}),
    ],
)
def test_a_row_may_name_a_folder_or_a_glob(tmp_path, source, row, expected):
    assert sets_in(tmp_path, [source], f"{row},x") == (dict.fromkeys(expected, "x"), [])


def test_the_more_exact_row_wins_whatever_the_order(tmp_path):
    rows = ["mozart/01.krn,file", "haydn/kern/,inner", "haydn/,outer", "mozart/,", "*.krn,all"]
    assert sets_in(tmp_path, ["g"], *rows)[0] == {
        "haydn/01.krn": "outer",
        "haydn/kern/02.krn": "inner",
        "mozart/01.krn": "file",
        "mozart/kern/02.krn": "all",
    }


def test_only_the_jobs_table_gives_user_labels(tmp_path):
    files = {"a.krn": kern(), "labels.csv": "path,set,work\na.krn,old,w", "l.csv": "path,set"}
    table = read_label_table(b"path,set,work\na.krn,new,", "l.csv")
    (file,) = apply_labels(walk(folder_of(tmp_path, files)), table)
    assert file.labels == {"set": "old", "work": "w"}
    assert file.user_labels == {"set": "new", "work": ""}


def test_a_guessed_encoding_is_reported():
    table = read_label_table("path,composer\na.krn,Antonín Dvořák".encode("cp1250"), "l.csv")
    assert "read as Windows-1250" in Walked(apply_labels([], table)).notices[0]


def test_a_folders_row_is_not_taken_for_a_file_of_that_name():
    walked = labelled(["on/haydn.krn", "haydn/1.krn"], "haydn/,x")
    assert (walked.labels, walked.notices) == (
        {"haydn/1.krn": {"set": "x"}, "on/haydn.krn": {}},
        [],
    )
