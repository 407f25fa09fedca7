import json
import lzma
from pathlib import Path

import httpx
import pytest

from scorestyle import read
from scorestyle.extraction.motifs import parse_motif
from scorestyle.store.selection import Selection
from scorestyle.workflows.find import find_motif
from tests.support.api import client_for, form
from tests.support.corpus import write_folder
from tests.support.inline import ingest
from tests.support.invented_kern import kern_text
from tests.support.processes import wait_until

FILES = {
    "a.krn": kern_text("=7|=7, .|8qa, 2C|2e, =8|=8, 8G|2e, 8A|., 8B|., 8c|.").encode(),
    "b.krn": kern_text("=1, 8d-, 8e-, 8f, 4g-, 8r, =2, 4c, 4d, 4e, 4f").encode(),
    "c.krn": kern_text("4c, 4d, 4e-, 4f").encode(),
    "labels.csv": b"path,genre\na.krn,duet\nb.krn,solo\nc.krn,solo\n",
}


@pytest.fixture
def folder(tmp_path):
    return write_folder(tmp_path / "tunes", FILES)


def test_matches_name_their_bar_staff_and_notes_on_either_database(either, folder):
    ingest(either.database, folder)

    def places(*typed, where=None, offset=0):
        motif, selection = parse_motif(*typed), Selection.of(where=where)
        matches = list(find_motif(either.database, motif, selection, offset=offset))
        for match in matches:
            midi = read(folder / match.path).notes["midi"][match.notes]
            assert (midi - midi[0]).tolist() == [0, 2, 4, 5]
        return [(match.path, match.bar, match.staff) for match in matches]

    everywhere = [("a.krn", 8, 2), ("b.krn", 1, 1), ("b.krn", 2, 1)]
    assert places("G4 A4 B4 C5") == everywhere
    assert places("G4 A4 B4 C5", offset=2) == everywhere[2:]
    assert places("G4 A4 B4 C5", where="genre=solo") == everywhere[1:]
    assert places("G4 A4 B4 C5", "8 8 8 4") == [("b.krn", 1, 1)]
    assert places("G4 A4 B4 C6") == []


def test_a_search_may_be_left_before_its_end(either, tmp_path):
    tunes = {f"{n}.krn": kern_text(f"4c, 4d, {n + 1}e").encode() for n in range(60)}
    ingest(either.database, write_folder(tmp_path / "many", tunes))
    printed = either.run("find", "C D E", "--limit", "2")
    assert (len(printed.stdout.splitlines()), printed.stderr) == (2, "")


def test_the_command_prints_a_line_of_json_for_each_match(embedded, folder):
    embedded.run("ingest", folder)
    printed = embedded.run("find", "G4 A4 B4 C5", "--rhythm", "4 4 4 4", "--scaled").stdout
    matches = [json.loads(line) for line in printed.splitlines()]
    assert [(m["path"], m["bar"], m["staff"]) for m in matches] == [
        ("a.krn", 8, 2),
        ("b.krn", 2, 1),
    ]
    assert "is not a pitch" in embedded.run("find", "do re mi", status=2).stderr


def test_a_match_leads_to_its_excerpt_over_http(home_settings, folder):
    client = client_for(home_settings)
    ingest(client.application.extensions["scorestyle"].database, folder)
    first = client.get("/api/v1/find?melody=C+D+E+F&limit=2").json
    (last,) = (rest := client.get(first["next"]).json)["items"]
    assert (len(first["items"]), rest["next"], rest["unsearched"]) == (2, None, 0)

    notes = ",".join(map(str, last["notes"]))
    stored = client.get(f"/api/v1/scores/{last['score_id']}/excerpt?notes={notes}").json
    assert (stored["first_bar"], stored["svg"].count("note highlighted")) == (2, 4)
    uploaded = client.post("/api/v1/excerpt", data=form(("b.krn", FILES["b.krn"]), notes=notes))
    assert uploaded.json == stored
    assert client.get("/api/v1/scores/1/excerpt?bar=99").status_code == 422
    assert client.get("/api/v1/find?melody=C").status_code == 422


def test_a_server_alone_makes_an_upgraded_library_searchable(embedded, home_settings):
    stored = Path(__file__).parents[1] / "stored" / "0.1.0.db.xz"
    write_folder(home_settings.home, {"scorestyle.db": lzma.decompress(stored.read_bytes())})
    route = "/api/v1/find?melody=C+D"
    assert client_for(home_settings).get(route).json["unsearched"] == 12
    address = embedded.serve()
    wait_until(lambda: not httpx.get(address + route, trust_env=False).json()["unsearched"])
    assert httpx.get(address + route, trust_env=False).json()["items"]
