from collections import defaultdict

import pytest

from scorestyle.errors import SourceError
from scorestyle.labels import resolve_labels
from scorestyle.labels.spellings import label_key
from scorestyle.score.tables import Header
from scorestyle.sources.remote.panorama import panorama_rows
from tests.support.archives import zip_of
from tests.support.web_site import Answer

ROWS = panorama_rows()
LIEDER, SMALLEST = (
    f"/{name}/archive/HEAD.zip" for name in ("OpenScore/Lieder", "DCMLab/sweelinck_keyboard")
)


@pytest.fixture
def repositories(site):
    """Serve every repository. In place of a score, each file holds its own address."""
    files = defaultdict(lambda: {"root/unlisted.krn": "x"})
    for row in ROWS:
        if row["origin"].startswith("github:"):
            owner, repository, path = row["origin"].removeprefix("github:").split("/", 2)
            files[f"/{owner}/{repository}/archive/HEAD.zip"][f"root/{path}"] = row["origin"]
    site.pages = {address: zip_of(members) for address, members in files.items()}
    return files


def test_each_listed_score_arrives_with_its_labels_from_one_archive(site, crawl, repositories):
    walked = crawl("panorama", restricted=True)
    assert walked.failures == {}
    assert [{"path": path, **walked.labels[path]} for path in (r["path"] for r in ROWS)] == ROWS
    assert len(walked.scores) == len(ROWS)
    fetched = [row for row in ROWS if row["origin"].startswith("github:")]
    assert all(walked.scores[row["path"]] == row["origin"].encode() for row in fetched)
    assert sorted(site.targets) == sorted(repositories)


def test_a_walk_goes_on_after_a_refusal_and_past_what_has_moved_or_gone(site, crawl, repositories):
    _, (moved, origin), (_, lost_origin), *others = repositories[LIEDER].items()
    site.pages[LIEDER] = zip_of([("root/renamed/" + moved.rpartition("/")[2], origin), *others])
    site.pages[SMALLEST] = [Answer(status=403), Answer(status=404)]
    with pytest.raises(SourceError, match="goes on from here"):
        crawl("panorama")
    walked = crawl("panorama")
    assert len(site.targets) == len(repositories) + 1
    assert len(walked.scores) == len(ROWS) - 2
    assert origin.encode() in walked.scores.values()
    lost, gone = walked.failures.values()
    assert lost_origin in lost
    assert "scores missing from panorama: 1" in gone


def test_the_table_knows_each_composer_and_keeps_them_apart():
    names = {row["composer"] for row in ROWS} - {""}
    assert len({label_key("composer", name) for name in names}) == len(names)
    for name in names:
        inverted = ", ".join(reversed(name.rsplit(" ", 1)))
        found = resolve_labels({}, Header(composer=inverted), "a.krn").composer
        assert label_key("composer", found) == label_key("composer", name)
