"""What holds for all views: their fit on a phone, errors, and signing in."""

import re

from playwright.sync_api import expect

from tests.support.browsing import PHONE, file, hold, press, sign_in


def test_every_view_fits_a_small_phone(visit, site):
    page = visit(site, **PHONE | {"viewport": {"width": 340, "height": 700}})
    views = {
        "/#/": "When was it written",
        "/#/verify": "Verify an attribution",
        "/#/find?melody=C4+D4+E4+F4": "Matches",
        "/#/scores/1": "Passage by passage",
        "/#/corpus": "Style map",
        "/#/jobs": "All jobs",
        "/#/jobs/1": "Job 1",
        "/#/models": "Period",
        "/docs": "API reference",
    }
    for path, title in views.items():
        page.goto(path)
        expect(page.get_by_role("heading", name=title).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 340, path


def test_errors_say_what_to_do_and_go_when_they_stop_being_true(visit, site):
    page = visit(site, "/#/scores/9999")
    expect(page.get_by_role("alert")).to_contain_text("There is no score 9999")
    page.context.set_offline(True)
    page.get_by_role("link", name="Back to the corpus").click()
    expect(page.get_by_role("alert")).to_contain_text("scorestyle serve")
    page.context.set_offline(False)
    expect(page.get_by_role("heading", name="Style map")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_refusal_follows_a_user_who_has_left_its_view(visit, site):
    page = visit(site, "/#/jobs")
    page.get_by_label("Scores or archives").set_input_files(file("a.krn", b"**kern"))
    page.get_by_label("Labels").set_input_files(file("mine.csv", b"composer\nAlpha\n"))
    slow = hold(page, r"/jobs\?$")
    press(page, "Start the job")
    request = slow()
    page.get_by_role("link", name="Find").click()
    expect(page.get_by_role("heading", name="Find a melody")).to_be_visible()
    request.continue_()
    expect(page.get_by_role("alert")).to_contain_text("No job was started")
    press(page, "Dismiss")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_an_ended_session_leads_to_the_form_and_back_to_the_same_view(visit, locked_site):
    page = visit(locked_site, "/#/corpus?period=Baroque")
    sign_in(page, "guess")
    expect(page.get_by_role("alert")).to_contain_text("not the token")
    sign_in(page)
    expect(page.get_by_role("heading", name="No scores are stored yet")).to_be_visible()
    assert page.evaluate("document.cookie") == ""

    second = page.context.new_page()
    second.goto("/docs")
    press(second, "Sign out")
    sign_in(page)  # the view asks by itself whether the library has changed
    expect(page.get_by_role("heading", name="Corpus")).to_be_visible()
    expect(page).to_have_url(re.compile(r"#/corpus\?period=Baroque$"))
