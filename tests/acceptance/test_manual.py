"""The manual's examples run, and it names all that the product has."""

import os
import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest
from sqlalchemy import inspect

from scorestyle.settings import Settings
from scorestyle.store.analyst import VIEWS
from scorestyle.store.query import run_query
from scorestyle_cli.main import scorestyle
from tests.support.corpus import corpus_files, kern_piece, write_folder
from tests.support.inline import ingest
from tests.support.processes import COMMAND

ROOT = Path(__file__).parents[2]


def page(name):
    return (ROOT / "docs" / name).read_text()


def examples(name, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", page(name), re.MULTILINE | re.DOTALL)
    assert found
    return found


@pytest.fixture
def run_in_user_s_folder(embedded, tmp_path):
    write_folder(tmp_path / "quartets", corpus_files())
    write_folder(tmp_path, {"unknown.krn": kern_piece("invention", 99)})
    env = embedded.env | {"PATH": f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}"}

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_the_tutorial_leads_to_an_attribution(run_in_user_s_folder, tmp_path):
    printed = run_in_user_s_folder("bash", "-ec", "\n".join(examples("tutorial.md", "sh")))
    assert re.search("composer: (Gamma|Delta)", printed)
    assert "Gamma" in (tmp_path / "report.html").read_text()


def test_the_python_examples_run(run_in_user_s_folder):
    printed = run_in_user_s_folder(sys.executable, "-c", "\n".join(examples("python.md", "python")))
    assert printed.startswith("Invention 99 120")
    assert float(printed.splitlines()[-1]) > 1 / 6


def test_the_sql_recipes_run_and_the_views_are_as_documented(either, corpus_folder):
    ingest(either.database, corpus_folder)
    sizes = []
    for query in examples("sql.md", "sql"):
        with run_query(either.database, query) as (_, rows):
            sizes.append(len(list(rows)))
    assert sizes[:2] == [3, 3]
    for view in set(VIEWS) - {"features"}:
        columns = [column["name"] for column in inspect(either.database.engine).get_columns(view)]
        assert "| " + ", ".join(f"`{name}`" for name in columns) + " |" in page("sql.md")


def test_every_command_and_setting_is_documented():
    names = [f"SCORESTYLE_{field.name.upper()}" for field in fields(Settings)]
    for name, command in scorestyle.commands.items():
        names += [name, *(f"{name} {inner}" for inner in getattr(command, "commands", ()))]
    assert [name for name in names if f"`{name}" not in page("commands.md")] == []


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    pages = sorted((ROOT / "docs").glob("*.md"))
    measurements = sorted((ROOT / "docs" / "measurements").glob("*.md"))
    broken = []
    for source in [ROOT / "README.md", *pages, *measurements]:
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", source.read_text()):
            target = source.parent / (name or source.name)
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{source.name}: {name}#{anchor}")
    assert broken == []
    readme = (ROOT / "README.md").read_text()
    assert [path.name for path in pages if f"(docs/{path.name})" not in readme] == []
    listed = page("measurements/README.md") + "(README.md)"
    assert [path.name for path in measurements if f"({path.name})" not in listed] == []
