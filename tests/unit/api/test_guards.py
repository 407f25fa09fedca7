import time
from dataclasses import replace

import pytest

from scorestyle_api.guards import PROBES
from scorestyle_api.throttle import Throttle
from tests.support.api import client_for, form

TOKEN = "correct-horse-battery"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
LINK = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}


@pytest.fixture
def locked(home_settings):
    return client_for(replace(home_settings, api_token=TOKEN))


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000"}, 200),
        ({"Host": "127.0.0.1"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "[::1]"}, 200),
        ({"X-Forwarded-For": "::ffff:127.0.0.1, ::1", "X-Real-IP": "127.0.0.1"}, 200),
        ({"Forwarded": 'for="[::1]:4711";proto=http'}, 200),
        ({"X-Forwarded-For": "127.0.0.1, 192.0.2.7"}, 403),
        ({"X-Real-IP": "192.0.2.7"}, 403),
        ({"Forwarded": "for=127.0.0.1, For=192.0.2.7;proto=https"}, 403),
        ({"Host": "other.example:8000"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Host": "other.example", "Sec-Fetch-Site": "same-origin"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "localhost:8000", "Origin": "http://localhost:3000"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}, 403),
        (LINK, 200),
    ],
)
def test_without_a_token_only_this_machines_own_pages_are_served(empty, headers, status):
    assert empty.get("/api/v1/scores", headers=headers).status_code == status


def test_another_sites_form_starts_no_job(empty):
    assert empty.post("/api/v1/jobs", data=form(("a.krn", b"")), headers=LINK).status_code == 403
    assert empty.get("/api/v1/jobs").json["total"] == 0


def test_another_machine_needs_a_token_even_under_another_server(empty, locked):
    far = {"REMOTE_ADDR": "192.0.2.7"}
    assert empty.get("/", environ_base=far).status_code == 403
    named = {"Host": "scores.example", **BEARER}
    assert locked.get("/", environ_base=far, headers=named).status_code == 200


def test_with_a_token_every_route_but_the_probes_needs_it(locked):
    statuses = {}
    for rule in locked.application.url_map.iter_rules():
        values = {name: "main.js" if name == "filename" else 1 for name in rule.arguments}
        for method in rule.methods:
            statuses[rule.rule, method] = locked.open(
                rule.build(values)[1], method=method
            ).status_code
    assert {path for (path, _), status in statuses.items() if status != 401} == {
        *PROBES,
        "/sign-in",
        "/sign-out",
    }
    assert len(statuses) > 50


@pytest.mark.parametrize(
    ("header", "status"),
    [
        (f"Bearer {TOKEN}", 200),
        (f"bearer  {TOKEN} ", 200),
        (f"Bearer {TOKEN[:-1]}", 401),
        (f"Basic {TOKEN}", 401),
        ("Bearer ", 401),
        ("Bearer é", 401),
    ],
)
def test_only_the_whole_token_is_taken(locked, header, status):
    assert locked.get("/api/v1/scores", headers={"Authorization": header}).status_code == status


def test_a_session_holds_no_token_and_serves_no_other_site(locked):
    response = locked.post("/sign-in", data={"token": TOKEN, "page": "//other.example"})
    cookie = response.headers["Set-Cookie"]
    assert response.location == "/" and "HttpOnly" in cookie and TOKEN not in cookie
    assert locked.get("/api/v1/scores").status_code == 200
    foreign = {"Origin": "http://localhost:3000"}
    assert locked.post("/api/v1/jobs/1/cancel", headers=foreign).status_code == 403


def test_a_session_ends_with_time_and_with_the_token(locked, home_settings, monkeypatch):
    locked.post("/sign-in", data={"token": TOKEN})
    renewed = client_for(replace(home_settings, api_token="another"))
    renewed.set_cookie("scorestyle_session", locked.get_cookie("scorestyle_session").value)
    assert renewed.get("/").status_code == 401
    tomorrow = time.time() + 86400
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert locked.get("/").status_code == 401


def test_a_cookie_from_before_signing_out_opens_nothing(locked, home_settings):
    locked.post("/sign-in", data={"token": TOKEN})
    other_process = client_for(replace(home_settings, api_token=TOKEN))
    other_process.set_cookie("scorestyle_session", locked.get_cookie("scorestyle_session").value)
    assert other_process.get("/api/v1/scores").status_code == 200
    locked.post("/sign-out")
    assert other_process.get("/api/v1/scores").status_code == 401


@pytest.mark.parametrize("method", ["GET", "POST"])
@pytest.mark.parametrize("address", ["/sign-in", "/sign-out"])
def test_a_browser_without_a_session_gets_the_form_and_never_json(locked, method, address):
    accepts = {"Accept": "text/html"}
    response = locked.open(address, method=method, headers=accepts, follow_redirects=True)
    assert response.mimetype == "text/html" and 'name="token"' in response.text


def test_a_session_begun_over_https_stays_there(locked):
    response = locked.post(
        "/sign-in", data={"token": TOKEN}, headers={"Origin": "https://localhost"}
    )
    assert "Secure" in response.headers["Set-Cookie"]


def test_an_upload_past_the_limit_names_the_setting(home_settings):
    client = client_for(replace(home_settings, max_upload_mb=1))
    response = client.post("/api/v1/jobs", data=form(("a.zip", bytes(2**20))))
    assert response.status_code == 413 and "SCORESTYLE_MAX_UPLOAD_MB" in response.json["error"]
    assert client.post("/api/v1/jobs", data=form(("a.zip", bytes(2**19)))).status_code == 202


def test_wrong_tokens_count_towards_the_rate_limit_and_probes_do_not(home_settings):
    client = client_for(replace(home_settings, api_token=TOKEN, requests_per_minute=2))
    assert [client.get("/").status_code for _ in range(3)] == [401, 401, 429]
    assert 0 < int(client.get("/", headers=BEARER).headers["Retry-After"]) <= 60
    assert client.get("/healthz").status_code == 200


def test_the_rate_limit_is_for_one_client_and_one_minute(monkeypatch):
    throttle, start = Throttle(1), time.monotonic()
    assert [bool(throttle.seconds_to_wait("a")) for _ in range(2)] == [False, True]
    assert 0 in [throttle.seconds_to_wait(client) for client in "bc"]
    monkeypatch.setattr(time, "monotonic", lambda: start + 3600)
    assert throttle.seconds_to_wait("a") == 0


@pytest.mark.parametrize("address", ["/", "/docs", "/api/v1/scores", "/nowhere"])
def test_every_answer_restricts_the_browser(empty, address):
    headers = empty.get(address).headers
    assert headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert "Access-Control-Allow-Origin" not in headers


def test_a_bug_is_logged_and_not_shown(empty, caplog):
    empty.application.view_functions["scores.labels"] = lambda: {}["private detail"]
    response = empty.get("/api/v1/labels")
    assert response.status_code == 500 and "private" not in response.json["error"]
    assert "private detail" in caplog.text
