"""Signing in with a browser, to a real server behind a proxy that ends TLS."""

import http.client
import shutil
import ssl
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from itsdangerous import TimestampSigner
from playwright.sync_api import expect, sync_playwright

from scorestyle_api.sign_in import COOKIE, SESSION_SECONDS, session_signer
from tests.support.processes import Deployment
from tests.support.servers import program

TOKEN = "correct-horse-battery"


class Proxy(BaseHTTPRequestHandler):
    """Like nginx by default, it changes Host and adds no header that tells of TLS."""

    def forward(self):
        upstream = http.client.HTTPConnection(self.server.upstream)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        upstream.request(self.command, self.path, body, {**self.headers, "Host": "api.internal"})
        answer = upstream.getresponse()
        self.send_response_only(answer.status)
        for name, value in answer.getheaders():
            if name.lower() != "connection":
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(answer.read())
        upstream.close()

    do_GET = do_POST = forward


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    options = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key -out certificate"
    subprocess.run([program("openssl"), *options.split()], cwd=folder, check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(folder / "certificate", folder / "key")
    with (
        Deployment(folder, api_token=TOKEN) as deployment,
        ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy,
    ):
        proxy.upstream = deployment.serve().removeprefix("http://")
        proxy.socket = tls.wrap_socket(
            proxy.socket, server_side=True, do_handshake_on_connect=False
        )
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        yield f"https://127.0.0.1:{proxy.server_port}"
        proxy.shutdown()


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(chromium, site):
    with chromium.new_context(base_url=site, ignore_https_errors=True) as context:
        yield context.new_page()


def sign_in(page, token=TOKEN):
    page.get_by_label("Token").fill(token)
    with page.expect_navigation():
        page.get_by_role("button", name="Sign in").click()


def api_status(page):
    return page.request.get("/api/v1/jobs").status


def test_signing_in_keeps_the_bookmark_and_signing_out_ends_the_session(page, site):
    page.goto("/#/jobs")
    sign_in(page, "a guess")
    sign_in(page)
    assert (page.url, api_status(page)) == (f"{site}/#/jobs", 200)
    (cookie,) = page.context.cookies()
    assert cookie["secure"] and cookie["httpOnly"]

    second_tab = page.context.new_page()
    second_tab.goto("/docs")
    for tab in (page, second_tab):
        tab.get_by_role("button", name="Sign out").click()
        expect(tab.get_by_label("Token")).to_be_visible(timeout=60_000)
    page.context.add_cookies([cookie])
    assert api_status(page) == 401


def test_an_expired_session_leads_back_to_the_form(page, site, monkeypatch):
    for age, status in {SESSION_SECONDS - 600: 200, SESSION_SECONDS + 1: 401}.items():
        signed_at = int(time.time() - age)
        monkeypatch.setattr(TimestampSigner, "get_timestamp", lambda _, at=signed_at: at)
        value = session_signer(TOKEN).sign("an-id").decode()
        page.context.add_cookies([{"name": COOKIE, "value": value, "url": site}])
        assert api_status(page) == status
    page.goto("/#/models")
    sign_in(page)
    assert (page.url, api_status(page)) == (f"{site}/#/models", 200)
