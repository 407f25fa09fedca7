import random
import zipfile
from functools import partial

import pytest

from scorestyle.errors import ScorestyleError, SourceError
from scorestyle.score import limits
from scorestyle.sources import walk_upload
from tests.support.archives import Walked, kern, tar_of, zip_of

FILES = {"a.krn": kern("a"), "sub/b.krn": kern("b"), "c.krn": kern("c")}
PACKERS = {
    "s.ZIP": zip_of,
    "s.tar": partial(tar_of, compression=""),
    "s.tgz": tar_of,
    "s.tar.bz2": partial(tar_of, compression="bz2"),
    "s.tar.xz": partial(tar_of, compression="xz"),
    "no-suffix": zip_of,
}
every_kind = pytest.mark.parametrize(("name", "pack"), PACKERS.items())


@every_kind
def test_each_kind_of_archive(name, pack):
    walked = Walked(walk_upload(name, pack(FILES | {"__MACOSX/._a.krn": b"\0", "README": "x"})))
    assert (walked.scores, walked.failures) == (FILES, {})


@every_kind
def test_odd_names_stay_text_and_repeats_are_kept(name, pack):
    names = ["../../a.krn", "/a.krn", "./b\\c.krn", "a (2).krn"]
    walked = Walked(walk_upload(name, pack([(path, kern()) for path in names])))
    assert list(walked.scores) == ["a.krn", "a (2).krn", "b/c.krn", "a (2) (2).krn"]


def test_utf8_names_without_their_flag():
    archive = zip_of({"cafXX.krn": kern()}).replace(b"XX", "é".encode())
    assert list(Walked(walk_upload("s.zip", archive)).scores) == ["café.krn"]


def test_inner_archives_open_down_to_the_limit():
    third = zip_of({"c.krn": kern(), "4.zip": zip_of({"d.krn": kern()})})
    second = tar_of({"3.zip": third, "b.krn": kern(), "labels.csv": "path,set\nb.krn,x"})
    walked = Walked(walk_upload("1.zip", zip_of({"2.tgz": second})))
    assert walked.labels == {"2.tgz/3.zip/c.krn": {}, "2.tgz/b.krn": {"set": "x"}}
    assert "nested past the limit of 3" in walked.failures["2.tgz/3.zip/4.zip"]


@every_kind
@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_ARCHIVE_MEMBERS", 3), ("MAX_UNPACKED_BYTES", 69)]
)
def test_limits_refuse_before_any_score(name, pack, limit, value, monkeypatch):
    monkeypatch.setattr(limits, limit, value)
    assert Walked(walk_upload(name, pack(FILES))).scores == FILES
    with pytest.raises(SourceError, match=f"limit of {value}"):
        next(walk_upload(name, pack(FILES | {"d.krn": kern()})))


def test_inner_archives_share_the_limits(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ARCHIVE_MEMBERS", 6)
    walked = Walked(walk_upload("s.zip", zip_of({"1.zip": zip_of(FILES), "2.zip": zip_of(FILES)})))
    assert len(walked.scores) == 3
    assert "limit of 6 members" in walked.failures["2.zip"]


def test_a_damaged_zip_member_fails_alone():
    archive = zip_of(FILES, zipfile.ZIP_STORED).replace(b"OTL: b", b"OTL: x")
    walked = Walked(walk_upload("s.zip", archive))
    assert list(walked.scores) == ["a.krn", "c.krn"]
    assert "damaged" in walked.failures["sub/b.krn"]


def test_a_cut_zip_is_refused():
    with pytest.raises(SourceError, match=r"s\.zip: the zip archive is damaged or cut short"):
        list(walk_upload("s.zip", zip_of(FILES)[:-30]))


@pytest.mark.parametrize("rest", [b"", b"sub/b", b"x" * 5000])
def test_a_tar_never_ends_early_without_a_word(rest):
    walked = Walked(walk_upload("s.tar", tar_of(FILES, "")[:1024] + rest))
    assert list(walked.scores) == ["a.krn"]
    assert "the rest cannot be unpacked" in walked.failures["s.tar"]


def test_a_tar_header_cannot_claim_much_memory():
    walked = Walked(walk_upload("s.tar", tar_of({**FILES, "n" * 2**21 + ".krn": kern()}, "")))
    assert "damaged" in walked.failures["s.tar"]


@every_kind
def test_random_damage_gives_only_our_own_errors_and_never_a_silent_loss(name, pack):
    whole, chance = pack(FILES), random.Random(1)
    for _ in range(150):
        damaged = bytearray(whole)
        damaged[chance.randrange(min(len(whole), 3072))] ^= 1 << chance.randrange(8)
        if damaged.count(b".krn") < whole.count(b".krn"):  # no longer named as a score
            continue
        try:
            walked = Walked(walk_upload(name, bytes(damaged)))
        except ScorestyleError:
            continue
        assert len(walked.scores) == 3 or walked.failures or list(walked.scores) == [name]
