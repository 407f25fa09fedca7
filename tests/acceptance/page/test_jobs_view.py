"""Starting and watching jobs."""

import os
import re

from playwright.sync_api import expect

from tests.support.api import BROKEN
from tests.support.archives import zip_of
from tests.support.browsing import MARKUP, button, file, press, rows, sign_in
from tests.support.cluster import Cluster
from tests.support.corpus import corpus_files, kern_piece
from tests.support.web_site import WebSite

CHORALE = kern_piece("chorale", 60, chords=30)


def state_of(page):
    return page.locator(".card > p > .badge")


def start(page, *files):
    page.get_by_label("Scores or archives").set_input_files(list(files))
    press(page, "Start the job")


def test_a_job_shows_what_it_left_out_and_users_text_stays_text(visit, site):
    files = corpus_files(1, first=20, chords=30) | {f"{MARKUP}.krn": BROKEN, "scan.pdf": b"%PDF"}
    labels = f"path,composer,title\nchorale/020.krn,{MARKUP},{MARKUP}\n".encode()
    page = visit(site, "/#/jobs")
    page.get_by_label("Labels").set_input_files(file("mine.csv", labels))
    page.get_by_label("Corpus (optional)").fill(MARKUP)
    start(page, file("more.zip", zip_of(files)))
    expect(state_of(page)).to_have_text("done, with failures")
    expect(page.locator(".figures dd")).to_have_text(["5", "3", "0", "1", "1"])
    expect(page.locator("#speech")).to_contain_text("is done · 3 stored of 5")
    expect(rows(page, "Failures")).to_contain_text([re.compile(f"{re.escape(MARKUP)}.*Line 2")])
    expect(rows(page, "Skipped")).to_contain_text(["scan.pdf"])

    page.get_by_role("link", name="Browse this corpus").click()
    expect(rows(page, "Scores").first.get_by_role("link")).to_have_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)


def test_a_job_is_named_after_its_files_and_is_not_green_if_it_stored_nothing(visit, site):
    page = visit(site, "/#/jobs")
    start(page, file("a.krn", BROKEN), file("b.krn", BROKEN + b"\n"))
    expect(page.get_by_role("heading", name="a.krn, b.krn")).to_be_visible()
    expect(state_of(page)).to_have_attribute("data-tone", "bad")
    expect(page.locator(".card").first).to_contain_text("0 stored of 2: 2 failed")


def test_a_label_file_that_was_mended_on_disk_is_asked_for_again(visit, site, tmp_path):
    table = tmp_path / "mine.csv"
    table.write_text("composer\nAlpha\n")
    os.utime(table, (0, 10**9))
    page = visit(site, "/#/jobs")
    page.get_by_label("Labels").set_input_files(table)
    start(page, file("mended.krn", CHORALE))
    expect(page.get_by_role("alert")).to_contain_text("path")
    expect(button(page, "Start the job")).to_be_focused()

    table.write_text("path,composer\nmended.krn,Alpha\n")
    press(page, "Start the job")
    expect(page.get_by_role("alert")).to_contain_text("mine.csv has changed")
    expect(page.get_by_label("Labels")).to_be_focused()
    with page.expect_file_chooser() as chooser:
        page.get_by_label("Labels").click()
    chooser.value.set_files(table)
    expect(page.get_by_role("alert")).to_have_count(0)
    press(page, "Start the job")
    expect(state_of(page)).to_have_text("done")


def test_a_job_is_refused_then_sent_slowly_cancelled_and_retried(visit, locked_site):
    page = visit(locked_site, "/#/jobs")
    sign_in(page)
    page.get_by_role("radio", name="folder or URL").check()
    page.get_by_role("textbox", name="Folder or URL").fill("/srv/private")
    press(page, "Start the job")
    expect(page.get_by_role("alert")).to_contain_text("SCORESTYLE_ALLOWED_FOLDERS")
    page.get_by_role("radio", name="my files").check()
    expect(page.get_by_role("alert")).to_have_count(0)
    start(page, file("big.zip", bytes(2**20 + 1)))
    expect(page.get_by_role("alert")).to_contain_text("1 MiB")

    network = page.context.new_cdp_session(page)
    slow = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": 300_000}
    network.send("Network.enable")
    network.send("Network.emulateNetworkConditions", slow)
    start(page, file("a.krn", CHORALE + b"!! more\n" * 100_000))
    expect(page.locator(".waiting")).to_contain_text(re.compile(r"Sending: \d\d?%"))
    expect(page.get_by_role("progressbar", name="Job 1")).to_be_visible()
    for action, state in (("Cancel", "cancelled"), ("Retry", "queued")):
        press(page, action)
        expect(state_of(page)).to_have_text(state)
        expect(page.locator("#speech")).to_contain_text(f"Job 1 is {state}")


def test_a_public_collection_is_stored_by_celery_in_postgres(
    visit, tmp_path, postgres, redis_server
):
    urls = {"database_url": postgres.new_database(), "broker_url": redis_server.url}
    chorales = {f"repo/kern/chor{n}.krn": kern_piece("chorale", n, chords=30) for n in range(3)}
    with (
        WebSite() as mirror,
        Cluster(
            tmp_path, mirrors=f"github={mirror.url},github-api={mirror.url}", crawl_delay=0, **urls
        ) as cluster,
    ):
        mirror.pages["/craigsapp/bach-370-chorales/archive/HEAD.zip"] = zip_of(chorales)
        cluster.start("worker", "--concurrency", 1)
        page = visit(cluster.serve(), "/#/jobs")
        page.get_by_role("radio", name="public collection").check()
        page.get_by_role("combobox", name="Collection").select_option("bach-chorales")
        expect(page.locator("form")).to_contain_text("370 four-part chorales")
        press(page, "Start the job")
        expect(state_of(page)).to_have_text("done")
        page.get_by_role("link", name="Browse this corpus").click()
        expect(rows(page, "Scores")).to_contain_text(["Johann Sebastian Bach"] * 3)
        assert cluster.rows("SELECT DISTINCT corpus FROM scores") == [("bach-chorales",)]
