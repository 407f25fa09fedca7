from pathlib import Path

import pytest

from scorestyle.errors import SourceError
from scorestyle.sources import Access, canonical_source, check_source, default_corpus
from scorestyle.sources.catalogue import CATALOGUE
from tests.support.archives import kern, zip_of
from tests.support.web_site import Answer, redirect, static_file


def archive(files):
    return zip_of({f"repo-1a2b/{path}": data for path, data in files.items()})


def test_a_repository_comes_from_the_download_host_and_then_from_the_cache(site, other_site, crawl):
    site.pages["/me/repo/archive/HEAD.zip"] = redirect(f"{other_site.url}/me/repo/zip/main")
    files = {"kern/a.krn": kern(), "README.md": "# x", "labels.csv": "path,set\nkern/a.krn,x"}
    other_site.pages["/me/repo/zip/main"] = static_file(archive(files))
    for _ in range(2):
        assert crawl("github:me/repo").labels == {"repo/kern/a.krn": {"set": "x"}}
    assert other_site.requests[-1].headers["if-none-match"] == '"1"'


def test_a_folder_at_a_ref(site, crawl):
    site.pages["/me/repo/archive/v1.zip"] = archive({"kern/a.krn": kern(), "kern2/b.krn": kern()})
    assert list(crawl("github:me/repo/kern@v1").scores) == ["repo/kern/a.krn"]
    with pytest.raises(SourceError, match="no such folder"):
        crawl("github:me/repo/other@v1")


def test_the_api_serves_where_robots_txt_closes_the_archive_links(site, other_site, crawl):
    site.pages["/robots.txt"] = b"User-agent: *\nDisallow: /*/archive/"
    other_site.pages["/repos/me/repo/zipball"] = archive({"a.krn": kern(), ".gitmodules": ""})
    walked = crawl("github:me/repo", mirrors={"github": site.url, "github-api": other_site.url})
    assert (list(walked.scores), site.targets) == (["repo/a.krn"], [])
    assert "submodules" in walked.notices[0]


def test_openscore_gives_one_copy_of_each_song_with_its_composer(site, crawl):
    song, newer = "scores/Fauré,_Gabriel/3_Songs,_Op.7/Après/lc1", "scores/Maier,_Amanda/_/Sång/lc2"
    by_another = "scores/Parratt,_Walter/Choral_Songs_in_Honour/2_Out/lc3"
    site.pages["/OpenScore/Lieder/archive/HEAD.zip"] = archive(
        {
            **{song + suffix: suffix for suffix in (".mscx", ".mscz", ".mxl")},
            **{newer + suffix: suffix for suffix in (".mscx", ".mscz")},
            f"{by_another}.mscz": "x",
            "data/template.mscz": "x",
            "data/scores.tsv": "id\tpath\tname\tset_id\n1\tFauré,_Gabriel/3/Après\tAprès\t5\n",
            "data/sets.tsv": "id\tcomposer_id\n5\t9\n",
            "data/composers.tsv": "id\tname\tborn\tdied\n9\tGabriel Urbain Faure\t1845\t1924\n",
        }
    )
    assert crawl("openscore-lieder", restricted=True).labels == {
        f"Lieder/{song}.mscz": {
            "composer": "Gabriel Fauré",
            "work": "Gabriel Fauré: 3 Songs, Op.7",
        },
        f"Lieder/{newer}.mscz": {"composer": "Amanda Maier", "work": "Amanda Maier: Sång"},
        f"Lieder/{by_another}.mscz": {},
    }


def test_dcml_gives_no_reviewed_copies(site, crawl):
    site.pages["/DCMLab/x/archive/HEAD.zip"] = archive(
        {
            "MS3/K279-1.mscx": "<museScore/>",
            "reviewed/K279-1_reviewed.mscx": "<museScore/>",
            "metadata.tsv": "piece\trel_path\tcomposer\nK279-1\tMS3/K279-1.mscx\tW. A. Mozart\n",
        }
    )
    labels = crawl("github:DCMLab/x").labels
    assert labels == {"x/MS3/K279-1.mscx": {"composer": "Wolfgang Amadeus Mozart"}}


def test_a_catalogue_name_goes_on_past_a_missing_member_but_not_past_a_refusal(site, crawl):
    haydn, mozart = (
        f"/musedata/humdrum-{x}-quartets/archive/HEAD.zip" for x in ("haydn", "mozart")
    )
    site.pages[mozart] = archive({"kern/a.krn": kern()})
    walked = crawl("kern-quartets")
    assert list(walked.scores) == ["humdrum-mozart-quartets/kern/a.krn"]
    assert ["no public repository" in reason for reason in walked.failures.values()] == [True] * 2
    assert CATALOGUE["kern-quartets"].terms in walked.notices[0]
    site.pages[haydn] = Answer(status=403)
    with pytest.raises(SourceError, match="403"):
        crawl("kern-quartets")
    assert site.targets[-1] == haydn


@pytest.mark.parametrize(
    ("repository", "labels"),
    [
        ("musedata/humdrum-haydn-quartets", {"instrumentation": "string-quartet"}),
        ("josquin-research-project/jos", {"period": "Renaissance"}),
        (
            "humdrum-tools/bach-wtc",
            {"instrumentation": "solo-keyboard", "composer": "Johann Sebastian Bach"},
        ),
        ("humdrum-tools/bach", {}),
    ],
)
def test_the_catalogue_says_what_it_knows_of_a_repository(site, crawl, repository, labels):
    site.pages[f"/{repository}/archive/HEAD.zip"] = archive({"kern/a.krn": kern()})
    assert list(crawl(f"github:{repository}").labels.values()) == [labels]


def test_the_catalogues_sources_are_well_formed():
    for name, collection in CATALOGUE.items():
        assert (canonical_source(name), default_corpus(name)) == (f"catalogue:{name}", name)
        assert tuple(map(canonical_source, collection.sources)) == collection.sources


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("https://github.com/me/repo.git", "github:me/repo"),
        ("https://github.com/me/repo/tree/main/kern", "github:me/repo/kern@main"),
        ("https://github.com/me/repo/archive/refs/heads/main.zip", "github:me/repo@main"),
        ("https://github.com/me/repo/archive/refs/tags/v1.2.tar.gz", "github:me/repo@v1.2"),
        ("https://github.com/me/repo/archive/fix/ties.zip", "github:me/repo@fix/ties"),
        ("https://codeload.github.com/me/repo/zip/refs/heads/main", "github:me/repo@main"),
        ("https://musescore.com/user/1/sets/2?page=3", "musescore:user/1/sets/2"),
    ],
)
def test_a_pasted_page_stands_for_its_source(text, canonical):
    assert canonical_source(text) == canonical


@pytest.mark.parametrize(
    "text",
    [
        *("github:me", "github:me/../x", "kernscores:", "kernscores:a&b", "musescore:a/b/c"),
        *("catalogue:none", "ftp://host/a.zip", "http://", "http://[x", "http://host:99999/"),
        *("musescore:pdmx?colour=red", "musescore:pdmx?composer=Bach", "musescore:pdmx?licence=x"),
    ],
)
def test_a_malformed_source_is_refused(text):
    with pytest.raises(SourceError):
        check_source(text, Access())


def test_the_manual_lists_the_catalogue():
    manual = (Path(__file__).parents[3] / "docs/sources.md").read_text(encoding="utf-8")
    assert [name for name in CATALOGUE if f"| `{name}` |" not in manual] == []
