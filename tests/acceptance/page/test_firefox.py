"""The main flows in a second browser."""

from tests.support.api import NEW_INVENTION
from tests.support.firefox import firefox


def test_the_main_flows_work_in_firefox(site, tmp_path):
    score = tmp_path / "fox.krn"
    score.write_bytes(NEW_INVENTION.replace(b"Invention 99", b"Foxtrot"))
    with firefox(tmp_path) as tab:
        tab.open(site)
        tab.choose_file("[type=file]", score)
        tab.find("h2", "Foxtrot")
        tab.click(".passages button")
        tab.find(".timeline .sheet img")

        tab.click("nav a", "Jobs")
        tab.choose_file("[name=file]", score)
        tab.click("button", "Start the job")
        tab.click("a", "Browse this corpus")
        tab.find("canvas[width]")
        tab.click("button", "Remove all 1")
        tab.click("dialog button", "Remove")
        tab.find("h2", "No score matches")

        tab.click("nav a", "Find")
        tab.type("[name=melody]", "C4 D4 E4 F4\n")
        tab.find(".evidence .sheet img")
        tab.click("nav a", "Models")
        tab.find(".badge", "in use")
        assert not tab.errors
