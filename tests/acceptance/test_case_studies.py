"""The code of docs/case-studies.md, on an invented school in which "Josquin" is one member."""

import re
from pathlib import Path

import pytest

from scorestyle import Library
from scorestyle.extraction import registry
from tests.support.corpus import write_folder
from tests.support.invented_school import school_piece, write_school

PAGE = (Path(__file__).parents[2] / "docs" / "case-studies.md").read_text(encoding="utf-8")


@pytest.fixture
def school(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    early, late = ["Josquin", "Alpha", "Beta"], ["Gamma", "Delta", "Epsilon"]
    with Library() as library:
        library.ingest(write_school(tmp_path / "panorama", early + late, works=6))
        library.label(corpus="panorama", period="Late", year_basis="work", collection="invented")
        library.label(where={"composer": early}, period="Early")
    authors = {"his": "Josquin", "another": "Alpha"}
    files = {
        f"{work}{n}.krn": school_piece(authors[work], 50 + n) for work in authors for n in (1, 2)
    }
    rows = "".join(f"{path},{path[:-5]}\n" for path in files)
    write_folder(tmp_path / "doubtful", {**files, "labels.csv": f"path,work\n{rows}".encode()})
    write_folder(tmp_path, {"unknown.krn": school_piece("Gamma", 99)})
    yield
    registry.unregister("summit")


def test_the_three_studies_run_as_printed(school, tmp_path):
    found = {"__name__": "case_studies"}
    for block in re.findall(r"^```python\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL):
        exec(block, found)
    verdicts = found["verdicts"].set_index("work").verdict.to_dict()
    assert verdicts == {"another": "rejected", "his": "supported"}
    assert found["decades"].decade.tolist() == [1480, 1490, 1500]
    assert found["decades"].with_dynamics.sum() == 0
    assert set(found["model"].reads) >= {"pitch", "summit"}
    assert (tmp_path / "summit.scorestyle").exists()
