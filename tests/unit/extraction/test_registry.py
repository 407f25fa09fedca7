"""Built-in families, and those that users add."""

import math
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest

from scorestyle.errors import ScoreError, UsageError
from scorestyle.extraction import extract_profile, named_features, plugins, registry
from scorestyle.extraction.custom import MAX_VALUES, family
from tests.support.invented_kern import kern_score

SCORE = kern_score("4G, 4c, 4e")
PLUGIN = """
from scorestyle.extraction.custom import family

@family("size", {"size_notes": "Number of notes."})
def size(score):
    return len(score.notes)
"""


@pytest.fixture(autouse=True)
def fresh_registry(monkeypatch):
    monkeypatch.setattr(registry, "_added", {})
    monkeypatch.setattr(plugins, "_loaded", set())
    yield
    sys.modules.pop("size_plugin", None)


def test_only_what_is_named_is_extracted():
    profile = extract_profile(SCORE, ["pitch", "fingerprint"])
    assert (list(profile.values), list(profile.arrays)) == (["pitch"], ["fingerprint"])
    assert profile.values["pitch"][0] == 55


def test_each_built_in_entry_bears_its_modules_name():
    names = registry.built_in_names() + registry.group_names()
    assert [registry.lookup(name).name for name in names] == list(names)
    assert len(set(names)) == len(names)


def test_an_unknown_family_is_refused_with_the_known_ones():
    with pytest.raises(UsageError, match=r"no feature family 'tokens'.*rhythm, pitch"):
        registry.choose_families("pitch,tokens")


def test_a_family_of_marks_refuses_a_score_read_without_them():
    with pytest.raises(UsageError, match="without its marks"):
        named_features(SCORE, ["dynamics"])


@pytest.mark.parametrize(
    "result", [{"other": None, "low": -5}, (-5, math.inf), [-5, math.nan]], ids=type
)
def test_a_users_values_may_be_negative_or_undefined(result):
    family("mine", {"low": ("Lowest.", "semitones"), "other": "Other."})(lambda score: result)
    assert named_features(SCORE, ["mine"]).tolist() == pytest.approx([-5, math.nan], nan_ok=True)
    assert (
        registry.choose_families("all")[-1]
        == registry.ingested_names()[len(registry.built_in_names())]
    )
    low = registry.get_family("mine").features[0]
    assert (low.name, low.family, low.description, low.unit) == (
        "low",
        "mine",
        "Lowest.",
        "semitones",
    )


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("My Family", {"a": "A."}, "cannot name a family"),
        ("m" * 41, {"a": "A."}, "up to 40"),
        ("pitch", {"a": "A."}, "belongs to scorestyle"),
        ("tokens", {"a": "A."}, "belongs to scorestyle"),
        ("mine", {'a"; drop table': "A."}, "cannot name a value"),
        ("mine", {"order": "A."}, "try 'mine_order'"),
        ("mine", {"score_id": "A."}, "uses that word"),
        ("mine", {"k_tonic": "A."}, "the family 'key' has one"),
        ("mine", {"a": ""}, "needs a description"),
        ("mine", ["a"], "needs a dict"),
        ("mine", {f"v{n}": "A." for n in range(MAX_VALUES + 1)}, "1 to 900"),
    ],
)
def test_bad_names_are_refused_at_once(name, values, message):
    with pytest.raises(UsageError, match=message):
        family(name, values)(lambda score: 0)
    assert registry.family_names() == registry.built_in_names()


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda score: 1 / 0, "ZeroDivisionError: division by zero"),
        (lambda score: {"b": 1}, "it declares a but gave b"),
        (lambda score: [1, 2], "it declares 1 values but gave 2"),
        (lambda score: {"a": "high"}, "ValueError"),
    ],
)
def test_a_failing_family_fails_the_score_under_its_name(function, cause):
    family("mine", {"a": "A."})(function)
    with pytest.raises(ScoreError, match=f"the family 'mine' failed: {cause}"):
        extract_profile(SCORE, ["pitch", "mine"])


def test_defining_a_family_again_replaces_it_and_its_version_follows_its_code():
    def define(body, above="", module="__main__", **options):
        scope = {"__name__": module}
        exec(f"{above}\ndef mine(score): return {body}", scope)
        family("mine", {"a": "A."}, **options)(scope["mine"])
        return registry.get_family("mine").version

    assert define("1") == define("1") != define("2")
    assert named_features(SCORE, ["mine"]).tolist() == [2]
    assert define("3", version=7) == 7
    helped = [define("helper()", f"LOW = {low}\ndef helper(): return LOW") for low in (1, 1, 2)]
    assert helped[0] == helped[1] != helped[2]
    define("4", module="first")
    with pytest.raises(UsageError, match="both first and second"):
        define("5", module="second")


@pytest.mark.parametrize("way", ["file", "module", "entry point"])
def test_a_plugin_is_found(way, tmp_path, monkeypatch):
    (tmp_path / "size_plugin.py").write_text(PLUGIN)
    if way == "entry point":
        (info := tmp_path / "size-1.dist-info").mkdir()
        (info / "METADATA").write_text("Name: size\nVersion: 1\n")
        (info / "entry_points.txt").write_text("[scorestyle.families]\nsize = size_plugin\n")
    else:
        name = tmp_path / "size_plugin.py" if way == "file" else "size_plugin"
        monkeypatch.setenv("SCORESTYLE_FAMILIES", str(name))
    if way != "file":
        monkeypatch.syspath_prepend(tmp_path)
    assert named_features(SCORE, ["size"]).tolist() == [3]


def test_a_broken_plugin_is_named_each_time(tmp_path, monkeypatch):
    (tmp_path / "size_plugin.py").write_text("import missing_library")
    monkeypatch.setenv("SCORESTYLE_FAMILIES", str(tmp_path / "size_plugin.py"))
    for _ in range(2):
        with pytest.raises(
            UsageError, match=r"size_plugin\.py' in SCORESTYLE_FAMILIES.*missing_lib"
        ):
            registry.family_names()
    assert len(named_features(SCORE)) == 117


def test_a_spawned_child_gets_a_family_that_it_could_not_import(tmp_path, monkeypatch):
    (tmp_path / "size_plugin.py").write_text(PLUGIN)
    monkeypatch.setenv("SCORESTYLE_FAMILIES", str(tmp_path / "size_plugin.py"))
    registry.family_names()
    offset = -60
    family("mine", {"a": "A."})(lambda score: score.notes["midi"].min() + offset)
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, registry.restore, (registry.snapshot(),)) as pool:
        assert pool.submit(named_features, SCORE, ["mine", "size"]).result().tolist() == [-5, 3]
