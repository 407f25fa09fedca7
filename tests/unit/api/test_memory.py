import gzip
import io

import pytest
from filelock import FileLock

from scorestyle_api import memory
from tests.support.api import NEW_INVENTION, client_for, form
from tests.support.archives import zip_of

HUGE_KERN = b"**kern\n" + b"4c\n" * 200_000
ORDINARY_XML = b"<?xml version='1.0'?>" + b" " * 2_000_000


@pytest.mark.parametrize(
    ("data", "large"),
    [
        (NEW_INVENTION, False),
        (zip_of({f"{n}.mxl": zip_of({"a.xml": ORDINARY_XML}) for n in range(5)}), False),
        (HUGE_KERN, True),
        (zip_of({"a.krn": NEW_INVENTION, "b.krn": HUGE_KERN}), True),
        (zip_of({"a.mxl": zip_of({"a.xml": ORDINARY_XML * 5})}), True),
        (gzip.compress(HUGE_KERN), True),
    ],
    ids=["kern", "many-mxl", "huge-kern", "zip", "mxl-in-zip", "gzip"],
)
def test_a_score_is_large_by_what_it_unpacks_to(data, large):
    assert memory.is_large("upload", io.BytesIO(data), len(data)) == large


@pytest.mark.parametrize(("copies", "large"), [(1, False), (5, True)])
def test_a_container_is_large_by_its_members(copies, large):
    data = zip_of({"a.xml": ORDINARY_XML * copies})
    assert memory.is_large("a.mxl", io.BytesIO(data), len(data)) == large


def test_while_another_process_has_a_large_score_only_ordinary_ones_pass(
    home_settings, monkeypatch
):
    monkeypatch.setattr(memory, "_WAIT_SECONDS", 0)
    client = client_for(home_settings)
    large = ("large.zip", zip_of({"a.krn": NEW_INVENTION + b"!! remark\n" * 60_000}))

    def status(file):
        return client.post("/api/v1/classify", data=form(file)).status_code

    with FileLock(home_settings.home / "large-request.lock"):
        assert (status(large), status(("a.krn", NEW_INVENTION))) == (503, 200)
    assert status(large) == 200
