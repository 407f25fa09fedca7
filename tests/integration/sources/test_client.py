import gzip
import logging
import time
from email.utils import formatdate

import pytest

from scorestyle.errors import SourceError
from scorestyle.score import limits
from scorestyle.sources import check_source, redact
from tests.support.archives import kern, tar_of, zip_of
from tests.support.web_site import Answer, WebSite, redirect, static_file

SCORE = kern("x" * 100)


@pytest.fixture
def fetch(site, crawl):
    """Serve ``page`` as /a.krn if it is given, and return the bytes that a walk gets."""

    def fetch(page=None, **settings):
        site.pages["/a.krn"] = page or site.pages["/a.krn"]
        return crawl(f"{site.url}/a.krn", **settings).scores["a.krn"]

    return fetch


def test_it_names_itself_and_reads_robots_txt_first(site, fetch):
    assert fetch(SCORE, cache_folder=None) == SCORE
    assert [request.target for request in site.requests] == ["/robots.txt", "/a.krn"]
    assert all(r.headers["user-agent"].startswith("scorestyle/") for r in site.requests)


@pytest.mark.parametrize(
    ("robots", "cause"),
    [
        (b"User-agent: *\nDisallow: /*.krn$", "robots.txt does not allow"),
        (b"User-agent: scorestyle\nDisallow: /\nUser-agent: *\nAllow: /", "does not allow"),
        (Answer(status=503), "503.*nothing may be fetched"),
        (Answer(status=403, headers={"cf-mitigated": "challenge"}), "challenge"),
    ],
)
def test_robots_txt_can_close_a_site(site, fetch, robots, cause):
    site.pages["/robots.txt"] = robots
    with pytest.raises(SourceError, match=cause):
        fetch(SCORE)
    assert site.targets == []


def test_each_request_takes_a_turn_with_the_longer_delay(site, fetch):
    site.pages["/robots.txt"] = b"User-agent: *\nCrawl-delay: 10"
    turns = []
    fetch(SCORE, crawl_delay=2, reserve_turn=lambda *turn: turns.append(turn) or 0)
    assert turns == [(site.host, 2), (site.host, 10)]


def test_retry_after_is_waited_for(site, fetch):
    assert fetch([Answer(status=429, headers={"Retry-After": "1"}), SCORE], reserve_turn=None)
    assert site.requests[-1].time - site.requests[-2].time >= 1


@pytest.mark.parametrize("as_date", [False, True])
def test_a_long_pause_stops_this_walk_and_the_next(site, fetch, monkeypatch, as_date):
    monkeypatch.setattr("scorestyle.sources.web.delays._next_turns", {})
    pause = formatdate(time.time() + 1800, usegmt=True) if as_date else "1800"
    for _ in range(2):
        with pytest.raises(SourceError, match="try again in 30 minutes"):
            fetch(Answer(status=503, headers={"Retry-After": pause}), reserve_turn=None)
    assert site.targets == ["/a.krn"]


def test_retry_after_on_a_success_is_no_pause(fetch):
    turns = []
    page = Answer(SCORE, headers={"Retry-After": "60"})
    fetch(page, reserve_turn=lambda host, delay: turns.append(delay) or 0)
    assert turns == [0, 0]


@pytest.mark.parametrize(("status", "tries"), [(500, 4), (429, 4), (404, 1), (403, 1), (401, 1)])
def test_tries_are_bounded(site, fetch, status, tries):
    with pytest.raises(SourceError, match=f"answers {status}"):
        fetch(Answer(status=status))
    assert len(site.targets) == tries


def test_a_site_that_is_down(crawl):
    with WebSite() as gone:
        pass
    with pytest.raises(SourceError, match="no connection"):
        crawl(f"{gone.url}/a.krn")


def test_an_unchanged_file_comes_from_the_cache(site, fetch):
    assert fetch(static_file(SCORE)) == fetch() == SCORE
    assert site.requests[-1].headers["if-none-match"] == '"1"'
    assert fetch(static_file(kern("new"), '"2"')) == kern("new")


def test_a_broken_download_is_resumed_even_by_the_next_walk(site, fetch):
    with pytest.raises(SourceError, match="after 4 tries"):
        fetch(static_file(SCORE, cut_after=20))
    assert fetch() == SCORE
    ranges = [r.headers.get("range") for r in site.requests if r.target == "/a.krn"]
    assert ranges == [None, *(f"bytes={start}-" for start in range(20, 121, 20))]


@pytest.mark.parametrize(
    "then",
    [
        [static_file(kern("new"), '"2"')],
        [kern("new")],
        [Answer(status=416), kern("new")],
        [Answer(b"x", 206, {"Content-Range": "bytes 5-5/6"}), kern("new")],
    ],
)
def test_parts_that_do_not_belong_together_are_never_joined(fetch, then):
    assert fetch([static_file(SCORE, cut_after=20), *then]) == kern("new")


@pytest.mark.parametrize(
    "page",
    [
        Answer(b"x" * 2000),
        Answer(b"x" * 2000, has_length=False),
        Answer(gzip.compress(b"x" * 2000), headers={"Content-Encoding": "gzip"}),
    ],
)
def test_the_size_limit(fetch, page, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "MAX_DOWNLOAD_BYTES", 1000)
    with pytest.raises(SourceError, match="past the limit of 1,000 bytes"):
        fetch(page)
    assert not list(tmp_path.glob("cache/*.partial"))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "empty"),
        (b"<!DOCTYPE html><p>Oops", "web page"),
        (b"Access unsuccessful", "error message"),
        (b"<html><title>Just a moment...</title>", "challenge"),
    ],
)
def test_status_200_does_not_make_a_score(fetch, body, cause):
    with pytest.raises(SourceError, match=cause):
        fetch(Answer(body))


@pytest.mark.parametrize(
    ("page", "path"),
    [
        (SCORE, "get.krn"),
        (Answer(SCORE, headers={"Content-Disposition": 'inline; filename="../b.krn"'}), "b.krn"),
        (zip_of({"META-INF/container.xml": "", "s.xml": ""}), "get.mxl"),
        (zip_of({"c.krn": SCORE}), "c.krn"),
        (tar_of({"d.krn": SCORE}), "d.krn"),
    ],
)
def test_an_address_without_a_suffix(site, crawl, page, path):
    site.pages["/get?id=1"] = page
    assert list(crawl(f"{site.url}/get?id=1").scores) == [path]


def test_redirects_obey_the_other_hosts_robots_txt(other_site, fetch):
    other_site.pages = {"/robots.txt": b"User-agent: *\nDisallow: /no", "/yes": SCORE}
    assert fetch(redirect(f"{other_site.url}/yes")) == SCORE
    with pytest.raises(SourceError, match="does not allow"):
        fetch(redirect(f"{other_site.url}/no"))
    assert other_site.targets == ["/yes"]


@pytest.mark.parametrize(
    ("location", "cause"),
    [("/a.krn", "more than 10 times"), ("file:///a.krn", "no http"), ("/user/login", "a login")],
)
def test_redirects_that_lead_nowhere(fetch, location, cause):
    with pytest.raises(SourceError, match=cause):
        fetch(redirect(location))


@pytest.mark.parametrize("moved", ["/a.krn", "/robots.txt"])
def test_a_restricted_walk_is_not_redirected_to_another_host(site, other_site, fetch, moved):
    site.pages = {"/a.krn": SCORE, moved: redirect(f"{other_site.url}/a.krn")}
    with pytest.raises(SourceError, match=f"{other_site.host} is not a host"):
        fetch(restricted=True, allowed_hosts=[site.host])
    assert other_site.requests == []


def test_a_restricted_job_names_only_the_catalogue_and_allowed_hosts(site, access_with):
    access = access_with(restricted=True, allowed_hosts=["127.0.0.1"])
    for source in ("piano-periods", "github:OpenScore/Lieder", "musescore:pdmx", "music21:bach"):
        check_source(source, access)
    for source in (f"{site.url}/a.krn", "github:a/b", "kernscores:a", "musescore:user/1"):
        with pytest.raises(SourceError, match="not a host that the operator allows"):
            check_source(source, access)
        check_source(source, access_with(restricted=True, allowed_hosts=[site.host]))
    assert site.requests == []


@pytest.mark.parametrize("page", [Answer(status=500), Answer(b""), Answer(SCORE, cut_after=5)])
def test_no_secret_reaches_a_message_a_log_or_the_cache(site, crawl, caplog, tmp_path, page):
    caplog.set_level(logging.DEBUG)
    url = f"http://me:SECRET@{site.host}/a.krn?token=SECRET"
    site.pages["/a.krn?token=SECRET"] = page
    with pytest.raises(SourceError) as error:
        crawl(url)
    assert site.requests[-1].headers["authorization"] == "Basic bWU6U0VDUkVU"
    cached = "".join(path.name + path.read_text() for path in (tmp_path / "cache").iterdir())
    assert "SECRET" not in f"{error.value} {caplog.text} {cached}"
    assert redact(url) == f"{site.url}/a.krn?…"


def test_a_login_is_not_passed_on_to_another_host(site, other_site, crawl):
    site.pages["/a.krn"], other_site.pages["/a.krn"] = redirect(f"{other_site.url}/a.krn"), SCORE
    assert crawl(f"http://me:pw@{site.host}/a.krn").scores == {"a.krn": SCORE}
    assert not any("authorization" in request.headers for request in other_site.requests)
