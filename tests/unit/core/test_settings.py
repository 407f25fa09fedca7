import json
import logging

import pytest

from scorestyle.errors import UsageError
from scorestyle.jobs.logs import JsonFormatter
from scorestyle.settings import load_settings, parse_interval


@pytest.mark.parametrize(
    ("text", "seconds"), [("90", 90), ("1.5m", 90), (" 1D ", 86400), ("2 w", 1209600)]
)
def test_intervals(text, seconds):
    assert parse_interval(text) == seconds


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("LEASE_TIME", "0"),
        ("MAX_UPLOAD_MB", "-1"),
        ("BROKER_URL", "amqp://x"),
        ("MIRRORS", "github"),
    ],
)
def test_a_wrong_setting_is_named(name, value, monkeypatch):
    monkeypatch.setenv(f"SCORESTYLE_{name}", value)
    with pytest.raises(UsageError, match=f"SCORESTYLE_{name}"):
        load_settings()


def test_an_empty_variable_is_unset(monkeypatch):
    monkeypatch.setenv("SCORESTYLE_API_TOKEN", " ")
    assert load_settings().api_token is None


def test_by_default_lost_work_is_sent_again_within_15_seconds():
    settings = load_settings()
    assert settings.lease_time + 2 * settings.sweep_every < 15


def test_no_secret_reaches_a_log():
    message = "redis://:one@host/0 https://host/a?access_token=two&page=1 three"
    record = logging.makeLogRecord({"msg": message, "job": 7, "header": "Bearer three"})
    entry = json.loads(JsonFormatter("api", token="three").format(record))
    assert entry["message"] == "redis://***@host/0 https://host/a?access_token=***&page=1 ***"
    assert (entry["job"], entry["header"]) == (7, "Bearer ***")
