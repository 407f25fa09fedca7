"""Finding a melody, and verifying an attribution."""

import re

from playwright.sync_api import expect

from tests.support.api import NEW_INVENTION
from tests.support.browsing import api, expect_engraved, file, press


def test_a_melody_is_found_and_each_match_engraved(visit, site):
    page = visit(site, "/#/find")
    page.get_by_label("Melody").fill("C4 X4 E4")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("X4")
    page.get_by_label("Melody").fill("C4 D4 E4 F4")
    press(page, "Find")
    matches = page.get_by_role("group", name="Matches")
    expect_engraved(matches, coloured=True)
    expect(page.get_by_role("alert")).to_have_count(0)

    press(page, "Next")
    expect(page.locator(".pager")).to_contain_text("11–20")
    page.reload()
    match = api(site, "find?melody=C4+D4+E4+F4&offset=12")["items"][0]
    matches.get_by_role("button").nth(2).click()
    expect(matches.locator(".caption")).to_contain_text(f"Bar {match['bar']}, staff 1")
    page.get_by_role("link", name="Open the score").click()
    expect(page.get_by_role("heading", name=match["name"], level=1)).to_be_visible()


def test_a_file_is_verified_with_error_rates_and_passages(visit, site):
    page = visit(site, "/#/verify?corpus=named")
    page.get_by_label("Scores").set_input_files(file("new.krn", NEW_INVENTION))
    page.get_by_label("Composer").fill("Nobody")
    press(page, "Verify")
    expect(page.locator(".verification")).to_contain_text(re.compile("Undecided.*Too few"))
    page.get_by_label("Composer").fill("Chopin")
    press(page, "Verify")
    expect(
        page.get_by_role("heading", name=re.compile("Supported.*Frédéric Chopin"))
    ).to_be_visible()
    expect(page.locator(".figures")).to_contain_text("of impostors' pieces are supported")
    press(page, "Bars 1–")
    expect_engraved(page.locator(".verification"), coloured=False)
    expect(page.locator(".sheet")).to_contain_text("Bars 1–32 are shown")


def test_a_stored_score_is_verified_from_its_own_page(visit, site):
    (score,) = api(site, "scores?q=Humoresque&limit=1")["items"]
    page = visit(site, f"/#/scores/{score['id']}")
    expect(page.get_by_label("Is it by")).to_have_value("Antonín Dvořák")
    page.get_by_label("Is it by").fill("Chopin")
    press(page, "Verify")
    expect(page.get_by_role("heading", name=re.compile("Rejected.*Chopin"))).to_be_in_viewport()
