import hashlib
import json

import pytest

from scorestyle.errors import SourceError
from tests.support.archives import tar_of
from tests.support.web_site import Answer, static_file

RECORD = "/api/records/15571083"
ARCHIVE = f"{RECORD}/files/mxl.tar.gz/content"
INDEX = b"""title,mxl,composer_name,artist_name,tracks,license,license_conflict,subset:deduplicated
Nocturne,./mxl/1/a.mxl,F. Chopin (1810-1849),Liszt,0,publicdomain,False,True
Duo,./mxl/1/b.mxl,NA,Chopin,0-0,cc-zero,False,True
Mine,./mxl/1/c.mxl,Jane Doe,Liszt,0,cc-zero,False,False
NA,./mxl/1/d.mxl,NA,Misc tunes,0,cc-zero,False,True
Disputed,./mxl/1/e.mxl,Chopin,NA,0,cc-zero,True,True
No file,NA,Chopin,NA,0,cc-zero,False,True
Lost,./mxl/1/f.mxl,Satie,NA,73,publicdomain,False,True
"""
SCORES = tar_of({f"mxl/1/{name}.mxl": name for name in "abcde"})


@pytest.fixture(autouse=True)
def zenodo(site):
    files = {"PDMX.csv": INDEX, "mxl.tar.gz": SCORES}
    listed = [{"key": k, "checksum": f"md5:{hashlib.md5(v).hexdigest()}"} for k, v in files.items()]
    site.pages = {
        RECORD: json.dumps({"files": listed}).encode(),
        f"{RECORD}/files": json.dumps({"entries": listed}).encode(),
        **{f"{RECORD}/files/{name}/content": data for name, data in files.items()},
    }


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", b"abcd"),
        ("?composer=chopin", b"ab"),
        ("?composer=Jane Doe&composer=Chopin", b"abc"),
        ("?composer=known&instrumentation=solo-keyboard", b"a"),
        ("?license=CC0", b"bcd"),
        ("?subset=deduplicated", b"abd"),
    ],
)
def test_filters(crawl, query, expected):
    assert b"".join(crawl(f"musescore:pdmx{query}").scores.values()) == expected


def test_labels_and_what_is_left_out(crawl):
    walked = crawl("musescore:pdmx")
    assert walked.labels["mxl/1/a.mxl"] == {
        "composer": "Frédéric Chopin",
        "title": "Nocturne",
        "licence": "public-domain",
    }
    assert not walked.labels["mxl/1/d.mxl"]["composer"]
    assert "missing from mxl.tar.gz" in walked.failures["mxl/1/f.mxl"]
    assert "1 left out" in walked.notices[0]


def test_no_archive_is_fetched_for_no_scores(site, crawl):
    assert "no score of PDMX fits" in crawl("musescore:pdmx?composer=Liszt").notices[0]
    assert ARCHIVE not in site.targets


def test_a_second_walk_asks_only_for_the_list_that_robots_txt_allows(site, crawl):
    site.pages["/robots.txt"] = b"User-agent: *\nDisallow: /api\nAllow: /api/records/*/files"
    first = crawl("pdmx-piano").scores
    site.requests.clear()
    assert crawl("pdmx-piano").scores == first == {"mxl/1/a.mxl": b"a"}
    assert site.targets == [f"{RECORD}/files"]


def test_the_checksum_lets_a_download_resume_without_an_etag(site, crawl):
    site.pages[ARCHIVE] = [Answer(SCORES, cut_after=50), static_file(SCORES)]
    assert len(crawl("musescore:pdmx").scores) == 4
    assert site.requests[-1].headers["range"] == "bytes=50-"


def test_a_wrong_checksum_is_refused(site, crawl):
    site.pages[ARCHIVE] = SCORES[:-1]
    with pytest.raises(SourceError, match="does not match its published checksum"):
        crawl("musescore:pdmx")
