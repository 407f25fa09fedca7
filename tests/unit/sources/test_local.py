import os
import subprocess
import sys

import pytest

from scorestyle.errors import SourceError
from scorestyle.reading import read_score
from scorestyle.score import limits
from scorestyle.sources import (
    Access,
    canonical_source,
    check_source,
    default_corpus,
    is_remote,
    walk,
    walk_upload,
)
from scorestyle.sources.listings import decode_name
from tests.support.archives import Walked, folder_of, kern, tar_of, zip_of


def test_a_folder_gives_its_scores_in_order_without_clutter(tmp_path):
    clutter = ["README.md", "._a.krn", "__MACOSX/a.krn", ".git/a.krn", "notes.txt"]
    files = {"z.krn": kern(), "sub/b.KRN": kern(), "a.krn": kern(), "pom.xml": "<project/>"}
    source = folder_of(tmp_path, files | dict.fromkeys(clutter, "# Text"))
    os.mkfifo(tmp_path / "pipe.krn")
    walked = Walked(walk(source))
    assert list(walked.scores) == ["a.krn", "z.krn", "sub/b.KRN"]
    assert set(walked.skipped) == {"README.md", ".git", "notes.txt", "pom.xml", "pipe.krn"}


@pytest.mark.parametrize("pack", [zip_of, tar_of])
def test_every_file_of_an_archive_is_accounted_for(pack):
    reasons = {
        "k80.pdf": ("%PDF-1.4", "PDF"),
        "k80.sib": ("\x0fSIBELIUS", "Sibelius"),
        "k80.krn.txt": (kern(), "rename"),
        "meta.csv": ("File;Composer\na.krn;Mozart", "name it labels.csv"),
        "meta.xlsx": ("PK", "save it as CSV"),
        "more.rar": ("Rar!", "unpack it"),
        "README": ("# Quartets", "no score"),
    }
    files = {name: data for name, (data, _) in reasons.items()}
    hidden = {".old/a.krn": kern(), ".old/b.krn": kern(), ".DS_Store": ""}
    walked = Walked(walk_upload("upload", pack({"a.krn": kern(), **files, **hidden})))
    assert (list(walked.scores), walked.failures) == (["a.krn"], {})
    assert list(walked.skipped) == [*reasons, ".old"]
    assert [name for name, (_, why) in reasons.items() if why not in walked.skipped[name]] == []


def test_a_named_file_is_never_clutter(tmp_path):
    folder_of(tmp_path, {"notes.txt": "text"})
    assert Walked(walk(str(tmp_path / "notes.txt"))).scores == {"notes.txt": b"text"}


def test_a_file_of_several_scores_is_split_and_one_row_labels_them_all(tmp_path):
    book = b"".join(b"!!!!SEGMENT: %s.krn\n" % name + kern() for name in (b"x", b"y"))
    walked = Walked(walk(folder_of(tmp_path, {"b.krn": book, "labels.csv": "path,set\nb.krn,s"})))
    assert walked.labels == {"b.krn/x.krn": {"set": "s"}, "b.krn/y.krn": {"set": "s"}}
    assert [len(read_score(data, path).notes) for path, data in walked.scores.items()] == [1, 1]


def test_links_are_followed_once_and_broken_ones_reported(tmp_path):
    source = folder_of(tmp_path / "in", {"sub/a.krn": kern()})
    folder_of(tmp_path / "out", {"b.krn": kern()})
    links = {
        "in/again": "in/sub",
        "in/sub/loop": "in",
        "in/up": ".",
        "in/other": "out",
        "out/back": "out",
        "in/self.krn": "in/self.krn",
        "in/gone.krn": "nothing",
    }
    for link, target in links.items():
        (tmp_path / link).symlink_to(tmp_path / target)
    walked = Walked(walk(source))
    assert list(walked.scores) == ["other/b.krn", "sub/a.krn"]
    assert list(walked.failures) == ["gone.krn", "self.krn"]


def test_a_name_that_is_not_utf8_becomes_text(tmp_path):
    source = folder_of(tmp_path, {os.fsdecode(b"caf\xe9.krn"): kern()})
    assert list(Walked(walk(source)).scores) == ["café.krn"]


def test_a_file_past_the_limit_fails_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SCORE_BYTES", 100)
    walked = Walked(walk(folder_of(tmp_path, {"a.krn": "x" * 101, "b.krn": kern(), "c.zip": "x"})))
    assert list(walked.scores) == ["b.krn"]
    assert "the limit is 100" in walked.failures["a.krn"]
    assert "no zip or tar archive" in walked.failures["c.zip"]


def test_restricted_access_keeps_to_the_allowed_folders(tmp_path):
    allowed = folder_of(tmp_path / "allowed", {"a.krn": kern()})
    other = folder_of(tmp_path / "allowed-not", {"b.krn": kern()})
    (tmp_path / "allowed/b.krn").symlink_to(f"{other}/b.krn")
    (tmp_path / "allowed/door").symlink_to(other)
    access = Access(restricted=True, allowed_folders=[tmp_path / "allowed"])
    walked = Walked(walk(allowed, access=access))
    assert (list(walked.scores), list(walked.failures)) == (["a.krn"], ["b.krn", "door"])
    for source in (other, f"{allowed}/door", f"{allowed}/../allowed-not", f"{other}/missing"):
        with pytest.raises(SourceError, match="not in a folder that the operator allows"):
            check_source(source, access)


def test_music21s_corpus():
    assert list(Walked(walk("music21:Bach/bwv66.6")).scores) == ["bach/bwv66.6.mxl"]
    assert len(Walked(walk("music21:mozart")).scores) > 10
    with pytest.raises(SourceError, match=r"has no 'bahc'.*bach"):
        check_source("music21:bahc", Access())


def test_names_of_a_local_source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder_of(tmp_path, {"piano-periods/a.krn": kern()})
    assert canonical_source("piano-periods/") == str(tmp_path / "piano-periods")
    assert not is_remote("piano-periods")
    assert [default_corpus(s) for s in ("a/My.Set.TAR.GZ", "v1.2/")] == ["My.Set", "v1.2"]
    with pytest.raises(SourceError, match="missing: no such file"):
        check_source("missing", Access())


def test_a_local_walk_loads_no_heavy_library(tmp_path):
    source = folder_of(tmp_path, {"a.zip": zip_of({"a.krn": kern()})})
    program = (
        "import sys; from scorestyle.sources import walk;"
        f"list(walk({source!r})); list(walk('music21:chopin'));"
        "print({'httpx', 'music21', 'rapidfuzz', 'sqlalchemy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_a_utf8_name_is_read_as_such_in_an_ascii_locale():
    assert decode_name("é.krn".encode().decode("ascii", "surrogateescape")) == "é.krn"
