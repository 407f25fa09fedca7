"""Helpers for the tests that use the page in a browser."""

import re

import httpx
from playwright.sync_api import expect

from tests.support.processes import wait_until

MARKUP = "<img src=x onerror=alert(1)>"
TOKEN = "opensesame"
PHONE = {"viewport": {"width": 390, "height": 700}, "is_mobile": True, "has_touch": True}


def file(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def rows(page, table):
    return page.get_by_role("table", name=table, exact=True).locator("tbody tr")


def button(page, name):
    return page.get_by_role("button", name=name)


def press(page, name):
    button(page, name).click()


def confirm(page, verb):
    page.get_by_role("dialog").get_by_role("button", name=verb, exact=True).click()


def sign_in(page, token=TOKEN):
    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")


def hold(page, pattern):
    """Keep the next such request waiting, and return a function that waits for its route."""
    held = []
    page.route(re.compile(pattern), lambda route: held.append(route), times=1)

    def waiting():
        # Playwright runs handlers only while it is being called.
        return wait_until(lambda: page.evaluate("0") or held)[0]

    return waiting


def expect_drawn(canvas):
    expect(canvas).to_have_attribute("width", re.compile(r"\d"))
    pixels = "c => c.getContext('2d').getImageData(0, 0, c.width, c.height).data"
    assert canvas.evaluate(f"c => new Set(({pixels})(c)).size") > 20


def expect_engraved(within, *, coloured):
    """Return the excerpt, once it is there with or without coloured notes."""
    image = within.get_by_role("img", name="in staff notation")
    assert ("highlighted" in image.get_attribute("src")) == coloured
    assert image.evaluate("image => image.naturalWidth") > 100
    return image


def api(site, route, **request):
    """Ask the server directly, as another user would. With a body, the request is a POST."""
    url = f"{site}/api/v1/{route}"
    answer = httpx.request(
        "POST" if request else "GET", url, **request, trust_env=False, timeout=60
    )
    return answer.raise_for_status().json()


def run_job(site, route, **request):
    job = f"jobs/{api(site, route, **request)['id']}"
    wait_until(lambda: api(site, job)["finished_at"], pause=0.2)
    return api(site, job)
