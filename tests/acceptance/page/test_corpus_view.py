"""Browsing, searching, labelling and removing stored scores."""

import re

from playwright.sync_api import expect

from tests.support.archives import zip_of
from tests.support.browsing import (
    api,
    button,
    confirm,
    expect_drawn,
    hold,
    press,
    rows,
    run_job,
)
from tests.support.corpus import corpus_files


def store(site, corpus, first):
    """Add six scores."""
    archive = ("more.zip", zip_of(corpus_files(2, first=first, chords=30)))
    run_job(site, "jobs", files={"file": archive}, data={"corpus": corpus})


def expect_everywhere(page, count):
    expect(page.locator(".tally")).to_contain_text(re.compile(rf"^{count} scores?\b"))
    expect(rows(page, "Scores")).to_have_count(min(count, 25))
    expect(page.get_by_role("application", name=f" of {count} score")).to_be_visible()


def test_the_corpus_is_filtered_and_opened_from_the_map(visit, site):
    page = visit(site, "/#/corpus?corpus=invented")
    expect_everywhere(page, 24)
    press(page, "Baroque")
    expect_everywhere(page, 8)
    page.get_by_role("searchbox").fill("no such title")
    expect(page.get_by_text("No score matches")).to_be_visible()
    page.get_by_role("searchbox").fill("invention 007")
    expect_everywhere(page, 1)
    page.reload()
    style_map = page.get_by_role("application", name="Style map of 1 score")
    expect_drawn(style_map)
    style_map.press("ArrowRight")
    expect(page.locator(".tip")).to_contain_text("Invention 7Delta · Baroque")
    for shown in (page.locator(".tip"), style_map, rows(page, "Scores")):
        expect(shown).to_be_in_viewport(ratio=1)
    assert page.evaluate("scrollY") == 0
    point = page.locator(".marker").bounding_box()
    page.mouse.click(point["x"] + point["width"] / 2, point["y"] + point["height"] / 2)
    expect(page.get_by_role("heading", name="Invention 7", level=1)).to_be_visible()
    expect(page.get_by_role("heading", name="From the library")).to_be_visible()
    unusual = api(site, f"scores/{page.url.rpartition('/')[2]}/analysis")["unusual"]["library"]
    expect(page.locator(".unusual").first.locator("li")).to_have_text([u["text"] for u in unusual])


def test_a_search_matches_each_word_whatever_its_case_and_accents(visit, site):
    page = visit(site, "/#/corpus")
    for words, title in (
        ("Chopin mazurka", "Mazurka"),
        ("Traumerei", "Träumerei"),
        ("DVOŘÁK", "Humoresque"),
    ):
        page.get_by_role("searchbox").fill(words)
        expect(rows(page, "Scores")).to_contain_text([title] * 10)
        expect_everywhere(page, 10)


def test_composers_come_by_surname_keep_their_colours_and_lie_along_time(visit, site):
    page = visit(site, "/#/corpus?by=composer&corpus=named")
    composers = page.get_by_role("combobox", name="Composer")
    expect(composers.locator("option")).to_contain_text(["Brahms", "Chopin", "Dvořák", "Schumann"])
    swatch = button(page, "Robert Schumann").locator(".swatch")
    colour = swatch.evaluate("swatch => getComputedStyle(swatch).backgroundColor")
    composers.select_option("Robert Schumann")
    expect_everywhere(page, 10)
    expect(swatch).to_have_css("background-color", colour)

    page.get_by_role("radio", name="Time").check()
    time_axis = page.get_by_role("application", name="Time axis of 10 scores")
    for _ in range(10):
        time_axis.press("ArrowLeft")
    expect(page.locator(".tip")).to_contain_text("1836")
    page.get_by_label("Only where").fill("year=1836..1838")
    page.keyboard.press("Enter")
    expect_everywhere(page, 3)


def test_list_counts_and_map_agree_when_filters_or_the_library_change(visit, site):
    store(site, "growing", first=30)
    page = visit(site, "/#/corpus?corpus=invented")
    expect_everywhere(page, 24)
    slow = hold(page, "/map.*period=Modern")
    page.get_by_role("combobox", name="Period").select_option("Modern")
    overtaken = slow()
    page.get_by_role("combobox", name="Corpus").select_option("growing")
    expect_everywhere(page, 2)
    overtaken.continue_()
    store(site, "growing", first=32)
    expect_everywhere(page, 4)
    expect(page.get_by_role("option", selected=True).first).to_have_text("growing (12)")


def test_next_and_back_keep_the_place_and_a_failed_turn_is_in_sight(visit, site):
    page = visit(site, "/#/corpus?corpus=named")
    rows(page, "Scores").last.scroll_into_view_if_needed()
    page.route(re.compile("/scores"), lambda route: route.abort())
    press(page, "Next")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
    page.unroute_all()
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.locator(".pager")).to_contain_text("26–40 of 40")
    expect(rows(page, "Scores").first).to_be_in_viewport()
    expect(button(page, "Next")).to_be_focused()

    last = rows(page, "Scores").last.get_by_role("link")
    last.click()
    expect(page.get_by_role("tablist")).to_be_visible()
    page.go_back()
    expect(last).to_be_focused()
    expect(last).to_be_in_viewport()
    page.go_back()
    expect(page.locator(".pager")).to_contain_text("1–25 of 40")
    page.goto("/#/corpus?corpus=named&offset=500")
    expect(page.locator(".pager")).to_contain_text("26–40 of 40")


def test_scores_are_labelled_and_removed_and_their_corpus_renamed(visit, site):
    store(site, "mine", first=40)
    page = visit(site, "/#/corpus?corpus=mine")
    for title in ("Chorale 40", "Prelude 41"):
        page.get_by_role("checkbox", name=title).check()
    press(page, "Label 2 ticked")
    page.get_by_role("combobox", name="Label").fill("composer")
    page.get_by_role("combobox", name="Value").fill("Omega")
    confirm(page, "Save")
    expect(rows(page, "Scores").filter(has_text="Omega")).to_have_count(2)

    press(page, "Rename the corpus")
    page.get_by_label("New name").fill("named")
    confirm(page, "Rename")
    expect(page.get_by_role("alert")).to_contain_text("named")
    page.get_by_label("New name").fill("ours")
    expect(page.get_by_role("alert")).to_have_count(0)
    confirm(page, "Rename")
    expect(rows(page, "Scores")).to_contain_text(["ours"] * 6)

    page.get_by_role("link", name="Chorale 40").click()
    press(page, "Correct labels")
    page.get_by_role("textbox", name="Year").fill("1555")
    confirm(page, "Save")
    expect(page.locator(".analysis > header")).to_contain_text("labelled Omega, Renaissance, 1555")
    press(page, "Remove")
    confirm(page, "Remove")
    expect(page.get_by_role("status")).to_have_text("Removed 1 score.")

    page.get_by_role("combobox", name="Corpus").select_option("ours")
    press(page, "Remove all 5")
    api(site, "scores/remove", json={"corpus": "ours", "period": "Baroque"})
    confirm(page, "Remove")
    expect(page.get_by_role("alert")).to_contain_text("Nothing was removed")
    page.keyboard.press("Escape")
    press(page, "Remove all 3")
    confirm(page, "Remove")
    expect(page.get_by_text("No score matches")).to_be_visible()
