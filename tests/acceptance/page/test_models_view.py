"""Training, evaluating, comparing and choosing models."""

import re

from playwright.sync_api import expect

from tests.support.api import train_model
from tests.support.browsing import api, button, confirm, press, rows


def open_form(page, target, corpus):
    page.goto("/#/models")
    page.get_by_text("Train or evaluate a model").click()
    page.get_by_label("Label to learn").fill(target)
    page.get_by_role("combobox", name="Corpus").select_option(corpus)


def test_a_model_is_trained_published_and_given_up_for_the_starter(visit, site):
    page = visit(site)
    open_form(page, "period", "invented")
    press(page, "Start the job")
    page.get_by_role("link", name="Compare it with the others").click()
    models = rows(page, "Models for period")
    expect(models).to_contain_text(["unpublished", re.compile("Starter.*in use")])
    models.first.get_by_role("button", name="Publish").click()
    expect(models.first).to_contain_text("in use")
    model = re.match(r"Model (\d+)", models.first.text_content())[1]

    page.goto("/#/scores/1")
    expect(page.get_by_role("tab", name="Period")).to_contain_text("in training")
    expect(page.get_by_role("tabpanel")).to_contain_text("no independent opinion")
    expect(page.get_by_role("tabpanel")).to_contain_text(f"Answered by model {model}")
    page.go_back()
    press(page, "Use the starter for period")
    expect(page.get_by_role("status")).to_have_text("The starter model now answers for period.")
    press(page, "Release period")
    expect(button(page, "Release period")).to_have_count(0)

    with page.expect_download() as exported:
        models.first.get_by_role("link", name="Export").click()
    press(page, f"Delete model {model}")
    confirm(page, "Delete")
    expect(models).to_have_count(1)
    press(page, "Import a model")
    page.get_by_label("Model file").set_input_files(exported.value.path())
    confirm(page, "Import")
    expect(models).to_have_count(2)


def test_an_evaluation_shows_its_measures_and_is_listed_beside_the_models(visit, site):
    page = visit(site)
    open_form(page, "style", "invented")
    page.get_by_role("combobox", name="Recipe").select_option("naive-bayes")
    page.get_by_role("radio", name="Evaluate").check()
    page.get_by_label("Break down by").select_option("period")
    press(page, "Start the job")
    expect(rows(page, "By class")).to_contain_text(["chorale8", "invention8", "prelude8"])
    expect(rows(page, "By period")).to_have_count(3)
    accuracy = f"{api(site, page.url.partition('#/')[2])['result']['accuracy']:.1%}"
    expect(page.locator(".figures dd").first).to_have_text(accuracy)
    page.get_by_role("link", name="Compare it with the others").click()
    expect(rows(page, "Evaluations")).to_contain_text([re.compile(f"naive-bayes.*{accuracy}")])


def test_a_double_click_publishes_once_and_a_stale_choice_is_refused(visit, site, site_settings):
    first, second = (train_model(site_settings, "style") for _ in range(2))
    page = visit(site, "/#/models")
    in_use = rows(page, "Models for style").filter(has_text="in use")
    expect(in_use).to_contain_text(f"Model {second}")
    changes = []
    page.on("request", lambda request: request.method == "POST" and changes.append(request.url))
    button(page, f"Publish model {first}").click()
    expect(in_use).to_contain_text(f"Model {first}")
    for _ in range(2):  # a late second click, and then one that the system counts as double
        page.mouse.down()
        page.mouse.up()
        button(page, "Roll back style").dispatch_event("click", {"detail": 2})
    press(page, "Roll back style")
    expect(page.get_by_role("status")).to_have_text(f"Model {second} now answers for style.")
    assert [re.search("publish|rollback", url)[0] for url in changes] == ["publish", "rollback"]

    def publish_elsewhere_first(route):
        api(site, f"models/{first}/publish", json={})
        route.continue_()

    page.route(re.compile("/rollback"), publish_elsewhere_first)
    press(page, "Roll back style")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    expect(in_use).to_contain_text(f"Model {first}")
    api(site, "models/rollback", json={"target": "style", "model": first})
