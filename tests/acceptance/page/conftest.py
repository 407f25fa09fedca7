import shutil
from contextlib import closing

import pytest
from playwright.sync_api import expect, sync_playwright

from scorestyle.settings import Settings
from scorestyle.store.database import open_database
from tests.support.browsing import TOKEN
from tests.support.corpus import kern_piece, write_folder
from tests.support.inline import ingest
from tests.support.processes import Deployment
from tests.support.servers import Redis, program

#: The corpus ``named``: each composer has ten invented pieces in one style, from this year on.
COMPOSERS = {
    "Antonín Dvořák": ("chorale", "Humoresque", 1880),
    "Frédéric Chopin": ("invention", "Mazurka", 1830),
    "Robert Schumann": ("prelude", "Träumerei", 1835),
    "Johannes Brahms": ("prelude", "Intermezzo", 1860),
}


@pytest.fixture(scope="package")
def browser():
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture(scope="package")
def site_settings(tmp_path_factory, stocked_home):
    folder = tmp_path_factory.mktemp("site")
    settings = Settings(home=shutil.copytree(stocked_home, folder / "home"))
    files, table = {}, ["path,composer,title,work,year"]
    for composer, (style, title, year) in COMPOSERS.items():
        for number in range(1, 11):
            path, name = f"{len(files)}.krn", f"{title} {number}"
            files[path] = kern_piece(style, 100 + len(files))
            table.append(f"{path},{composer},{name},{name},{year + number}")
    files["labels.csv"] = "\n".join(table).encode()
    with closing(open_database(settings)) as database:
        ingest(database, write_folder(folder / "named", files))
    return settings


@pytest.fixture(scope="package")
def site(site_settings):
    """Tests share this server, so each changes only a corpus or a target of its own."""
    with Deployment(site_settings.home.parent) as deployment:
        yield deployment.serve()


@pytest.fixture(scope="package")
def locked_site(tmp_path_factory):
    """Empty, with a token, and with a broker but no worker: its jobs stay queued."""
    with Redis() as redis:
        settings = {"api_token": TOKEN, "broker_url": redis.url, "max_upload_mb": 1}
        with Deployment(tmp_path_factory.mktemp("locked"), **settings) as deployment:
            yield deployment.serve()


def new_page(browser, site, faults, **options):
    """Note as a fault any script's error, breach of the policy, or request to another host."""
    options.setdefault("viewport", {"width": 1280, "height": 800})
    page = browser.new_context(base_url=site, **options).new_page()
    page.set_default_timeout(60_000)
    page.on("pageerror", faults.append)
    page.on("console", lambda m: "Failed to load resource" in m.text or faults.append(m.text))
    page.on("request", lambda request: request.url.startswith(site) or faults.append(request))
    return page


@pytest.fixture(scope="package")
def desktop(browser, site):
    """One window for most tests, as opening another costs more than they do; and its faults."""
    faults = []
    return new_page(browser, site, faults), faults


@pytest.fixture
def visit(browser, site, desktop):
    """Open a page, and fail on any fault in it."""
    shared, faults = desktop
    own = []

    def open_page(server, path="/", **options):
        if server != site or options:
            own.append(new_page(browser, server, faults, **options))
        page = own[-1] if own else shared
        page.goto(path)
        return page

    faults.clear()
    yield open_page
    for page in own:
        page.context.close()
    shared.goto("about:blank")
    shared.unroute_all()
    shared.context.set_offline(False)
    assert not faults
