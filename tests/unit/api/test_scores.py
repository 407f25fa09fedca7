import numpy as np
import pytest

from scorestyle.extraction import FEATURE_NAMES, FEATURES, named_features
from scorestyle.reading import read_score
from scorestyle.workflows.style_map import Axis, describe_axis


def places(style_map):
    return {
        score_id: (x, y)
        for group in style_map["groups"]
        for score_id, x, y in zip(group["ids"], group["x"], group["y"], strict=True)
    }


def test_following_next_gives_every_match_once(stocked):
    address, pages = "/api/v1/scores?period=Baroque&limit=3", []
    while address:
        page = stocked.get(address).json
        pages.append([score["path"] for score in page["items"]])
        address = page["next"]
    assert list(map(len, pages)) == [3, 3, 2] and page["total"] == 8
    assert sorted(p for paths in pages for p in paths) == [
        f"invention/{n:03}.krn" for n in range(8)
    ]


@pytest.mark.parametrize(
    ("query", "total"),
    [
        ("", 24),
        ("period=baroque", 8),
        ("corpus=INVENTED&composer=+alpha+", 4),
        ("period=Baroque&composer=Alpha", 0),
        ("q=3+PRELUDE+epsilon", 0),
        ("q=003+Z%C3%89TA", 1),
        ("q=%25", 0),
        ("q='+OR+1=1--", 0),
        ("corpus=%00", 0),
    ],
)
def test_the_list_and_the_map_obey_the_same_filters(stocked, query, total):
    assert stocked.get(f"/api/v1/scores?{query}").json["total"] == total
    assert len(places(stocked.get(f"/api/v1/map?{query}").json)) == total


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("scores?limit=0", 422, "`limit`"),
        ("scores?limit=1001", 422, "1000"),
        ("scores?offset=ten", 422, "`offset`"),
        ("scores?composr=Bach", 422, "`composr` is not known"),
        ("scores?period=a&period=b", 422, "2 times"),
        ("map?by=colour", 422, "'period'"),
        ("scores/7", 404, "no score 7"),
        (f"scores/{10**30}/analysis", 404, "no score"),
        ("score", 404, "/docs"),
        ("classify", 405, "GET"),
    ],
)
def test_a_wrong_address_is_refused_with_the_cause(empty, address, status, cause):
    response = empty.get(f"/api/v1/{address}")
    assert response.status_code == status and cause in response.json["error"]


def test_a_score_comes_with_its_features(stocked, corpus_folder):
    score = stocked.get("/api/v1/scores/1").json
    values = named_features(read_score((corpus_folder / score["path"]).read_bytes(), "a.krn"))
    expected = [None if np.isnan(value) else value for value in values]
    assert score["features"] == dict(zip(FEATURE_NAMES, expected, strict=True))
    assert score["labels"] == {"style": "chorale"}


@pytest.mark.parametrize("route", ["similar", "analysis"])
def test_a_stored_score_is_not_its_own_neighbour(stocked, route):
    answer = stocked.get(f"/api/v1/scores/1/{route}").json
    assert answer["file"] == "chorale/000.krn"
    assert answer["neighbours"][0]["period"] == "Renaissance"
    assert 1 not in [near["id"] for near in answer["neighbours"]]


def test_labels_are_counted(stocked):
    counts = stocked.get("/api/v1/labels").json
    assert counts["period"] == {"Baroque": 8, "Modern": 8, "Renaissance": 8}
    assert counts["corpus"] == {"invented": 24}


def test_a_filter_moves_no_point(stocked):
    whole = places(stocked.get("/api/v1/map").json)
    part = stocked.get("/api/v1/map?period=Modern&by=composer").json
    assert {group["label"] for group in part["groups"]} == {"Epsilon", "Zeta"}
    assert places(part).items() < whole.items()


def test_an_empty_store_has_an_empty_map(empty):
    assert empty.get("/api/v1/map").json["groups"] == []


def test_an_axis_is_named_by_the_features_that_follow_it():
    rising, falling = [i for i, feature in enumerate(FEATURES) if feature.kind == "share"][:2]
    positions = np.linspace(0, 1, 200)
    named = np.random.default_rng(0).random((200, len(FEATURES)))
    named[:, rising], named[:, falling], named[:, -1] = positions, 1 - positions, np.nan
    expected = Axis(low=[FEATURES[falling].phrase], high=[FEATURES[rising].phrase])
    assert describe_axis(named, positions) == expected
