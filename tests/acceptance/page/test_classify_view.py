"""Classifying dropped files, and their evidence in notation."""

import re

from playwright.sync_api import expect

from scorestyle_cli.commands.classify import _percent
from tests.support.api import BROKEN, NEW_INVENTION
from tests.support.archives import zip_of
from tests.support.browsing import PHONE, expect_drawn, expect_engraved, file, hold, press, rows
from tests.support.corpus import kern_piece

SHORT = kern_piece("chorale", 98, chords=12)


def classify(page, name="new.krn", data=NEW_INVENTION):
    """Return the predictions that the page was given."""
    with page.expect_response("**/analysis?*") as response:
        page.set_input_files("input[type=file]", file(name, data))
    return response.value.json()["predictions"]


def test_a_dropped_score_gets_probabilities_reasons_timeline_and_neighbours(visit, site):
    page = visit(site)
    dropped = page.evaluate_handle(
        """text => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], "new.krn"));
            return transfer;
        }""",
        NEW_INVENTION.decode(),
    )
    with page.expect_response("**/analysis?*") as response:
        page.locator(".drop").dispatch_event("drop", {"dataTransfer": dropped})
    period = response.value.json()["predictions"]["period"]
    expect(page.get_by_role("heading", name="Invention 99")).to_be_visible()
    expect(page.get_by_role("tab", selected=True)).to_contain_text(period["label"])
    expect(page.locator(".probabilities li")).to_contain_text(list(period["probabilities"]))
    expect(page.locator(".reason")).to_have_text([each["text"] for each in period["reasons"]])
    expect(page.get_by_role("tabpanel")).to_contain_text("Answered by the starter model")
    expect_drawn(page.get_by_role("img", name="whole score"))

    rows(page, "Nearest scores").first.get_by_role("link").click()
    expect(page.locator(".analysis > header")).to_contain_text("labelled")
    page.go_back()
    expect(page.get_by_role("heading", name="Invention 99")).to_be_visible()
    expect(rows(page, "Nearest scores").first.get_by_role("link")).to_be_focused()


def test_a_reason_shows_its_places_in_notation_one_after_another(visit, site):
    page = visit(site)
    reasons = classify(page)["period"]["reasons"]
    evidence = page.get_by_role("group", name="Reasons")
    expect_engraved(evidence, coloured=True)

    reason = next(each for each in reversed(reasons) if len(each["places"]) > 2)
    evidence.get_by_role("button", name=reason["text"]).click()
    slow = hold(page, "/excerpt")
    press(page, "Next place")
    overtaken = slow()
    press(page, "Next place")
    place = reason["places"][2]
    expect(evidence).to_contain_text(f"Bar {place['bar']}, staff {place['staff']} · 3 of ")
    overtaken.continue_()
    expect(evidence.locator(".waiting")).to_have_count(0)
    image = expect_engraved(evidence, coloured=True)
    expect(image).to_have_attribute("alt", re.compile(rf"^Bars? {place['bar']}\b"))
    expect(page.get_by_role("button", name="Next place")).to_be_focused()


def test_a_year_comes_with_its_interval_and_a_stranger_with_a_manner(visit, site):
    page = visit(site)
    predictions = classify(page)
    manner = f"No composer fitsin the manner of {predictions['composer']['label']}"
    expect(page.get_by_role("tab", name="Composer")).to_contain_text(manner)
    low, high = map(round, predictions["year"]["interval"])
    year = page.get_by_role("tab", name="Year")
    expect(year).to_contain_text(f"about {predictions['year']['label']}probably {low} to {high}")
    year.click()
    estimate = re.compile(r"Bars 1–\d+: about \d{4}, probably \d{4} to \d{4}")
    expect(page.get_by_role("button", name=estimate)).to_be_visible()


def test_on_a_phone_passages_are_wide_and_their_bars_open_in_sight(visit, site):
    page = visit(site, **PHONE)
    classify(page, data=kern_piece("invention", 99, chords=4000))
    columns = page.get_by_role("toolbar", name="Passages").get_by_role("button")
    assert columns.first.bounding_box()["width"] >= 44
    assert columns.count() > 9
    columns.last.evaluate("column => column.scrollIntoView({block: 'end'})")
    columns.last.tap()
    expect(expect_engraved(page.locator(".timeline"), coloured=False)).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_score_is_classified_and_explored_by_keyboard(visit, site):
    page = visit(site)
    expect(page.locator(".drop")).to_be_visible()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("link", name="API").focus()
        page.keyboard.press("Tab")
        page.keyboard.press("Space")
    chooser.value.set_files(file("new.krn", kern_piece("invention", 99, chords=1000)))
    expect(page.locator("#speech")).to_have_text("The answer for new.krn is ready.")
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("tabpanel", name="Composer")).to_be_visible()
    page.locator(".passages button").first.press("ArrowRight")
    expect(page.locator(".passages button").nth(1)).to_have_attribute("aria-pressed", "true")


def test_a_table_starts_with_its_failures_and_each_row_opens_its_answer(visit, site):
    page = visit(site)
    page.set_input_files("input[type=file]", file("scan.pdf", b"%PDF"))
    expect(page.get_by_role("alert")).to_contain_text(re.compile("Not a score.*scan.pdf"))
    members = {"a.krn": NEW_INVENTION, "b.krn": SHORT, "c.krn": BROKEN, "d.pdf": b"%PDF"}
    with page.expect_response("**/batch?*") as response:
        page.set_input_files("input[type=file]", file("set.zip", zip_of(members)))
    doubts = response.value.json()["results"][1]["predictions"]["period"]["doubts"]
    expect(rows(page, "Classified scores")).to_contain_text(["set.zip/a.krn", doubts[0]])
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.get_by_role("table")).to_contain_text(["c.krn", "d.pdf", "a.krn"])

    page.get_by_role("link", name="set.zip/b.krn").click()
    expect(page.get_by_role("heading", name="Chorale 98")).to_be_visible()
    press(page, "Bars 1–")
    expect_engraved(page.locator(".timeline"), coloured=False)
    page.go_back()
    expect(page.get_by_role("link", name="set.zip/b.krn")).to_be_focused()


def test_an_upload_from_an_earlier_visit_never_replaces_a_newer_answer(visit, site):
    page = visit(site)
    slow = hold(page, "/batch")
    page.set_input_files("input[type=file]", [file("a.krn", SHORT), file("b.krn", SHORT)])
    earlier = slow()
    page.get_by_role("link", name="Jobs").click()
    page.get_by_role("link", name="Classify").click()
    expect(page.get_by_role("progressbar", name="Reading 2 files")).to_be_visible()
    with page.expect_event("requestfailed", lambda request: request == earlier.request):
        classify(page, data=SHORT)
    expect(page.get_by_role("heading", name="Chorale 98")).to_be_visible()


def test_the_page_rounds_a_probability_as_the_command_does(visit, site):
    shares = [0.001, 0.006, 0.125, 0.375, 0.504, 0.985, 0.99, 0.9901, 0.993, 0.996, 1]
    words = "async (shares) => shares.map((await import('/static/format.js')).chance)"
    assert visit(site).evaluate(words, shares) == list(map(_percent, shares))
