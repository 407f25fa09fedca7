"""The report, from stored scores to the page in Chromium."""

import base64
import csv
import io
import shutil

import pytest
from lxml import etree, html
from playwright.sync_api import sync_playwright

from scorestyle.errors import LearningError, NotFoundError, ScoreError, UsageError
from scorestyle.extraction import FEATURE_NAMES
from scorestyle.extraction.registry import get_family
from scorestyle.report import evidence, figures
from scorestyle.report.subject import complete_choice, load_subject
from scorestyle.report.writing import write_report
from scorestyle.settings import Settings
from scorestyle.store.database import Database
from scorestyle.store.scores import DEMO_CORPUS
from scorestyle.store.selection import Selection
from scorestyle.workflows.plans import Plan
from scorestyle.workflows.train import train
from tests.support.corpus import corpus_files, kern_piece, write_folder
from tests.support.inline import ingest
from tests.support.processes import Deployment

MARKUP = "<img src=x onerror=alert(1)>"
#: Markup, TeX, a control character and a script that matplotlib's font lacks.
ODD_CLASS = "<b>$\\x$ &\a武満"
YEARS = {"chorale": 1550, "invention": 1720, "prelude": 1910}
MISLABELLED = {"chorale/002.krn": "Baroque", "invention/005.krn": ODD_CLASS}


def report(database, path, *, corpus=None, where=None, recipe="thesis", **options):
    write_report(database, path, selection=Selection.of(corpus, where), recipe=recipe, **options)
    return html.fromstring(path.read_text(encoding="utf-8"))


def text(element):
    return " ".join(element.text_content().split())


def section_ids(page):
    return page.xpath("//section/@id")


def subject_of(database, target=None, corpus=None):
    with database.read() as connection:
        plan = Plan(*complete_choice(connection, target, Selection.of(corpus)))
        return load_subject(connection, plan, is_numeric=False)


def table(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def with_labels(files, rows):
    sheet = io.StringIO()
    writer = csv.DictWriter(sheet, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return files | {"labels.csv": sheet.getvalue().encode()}


@pytest.fixture(autouse=True)
def few_plots(monkeypatch):
    """Plots take most of the time; the command's report, in its own process, draws all."""
    monkeypatch.setattr(figures, "MAX_PLOTS", 8)


@pytest.fixture
def database(home_settings):
    return Database(home_settings)


@pytest.fixture(scope="module")
def full_report(tmp_path_factory):
    """The command's report, with its defaults, on a corpus with two wrong labels."""
    folder = tmp_path_factory.mktemp("report")
    files = corpus_files(per_style=12)
    rows = list(csv.DictReader(io.StringIO(files["labels.csv"].decode())))
    for row in rows:
        row["period"] = MISLABELLED.get(row["path"], row["period"].replace("Modern", ODD_CLASS))
        row |= {"title": MARKUP, "composer": row["composer"] + MARKUP}
        year = YEARS[row["style"]] + int(row["path"][-7:-4])
        row["year"] = 1910 if row["path"] == "chorale/002.krn" else year
    database = Database(Settings(home=folder / "home"))
    ingest(database, write_folder(folder / "scores", with_labels(files, rows)), corpus="a & b")
    train(database, Plan("period", recipe="thesis"))
    saving = ["--figures", folder / "paper", "--tables", folder / "paper"]
    Deployment(folder).run("report", folder / "report.html", "--seed", 7, *saving)
    return folder / "report.html"


@pytest.fixture
def library(full_report):
    return Database(Settings(home=full_report.with_name("home")))


@pytest.fixture(scope="module")
def page(full_report):
    return html.fromstring(full_report.read_text(encoding="utf-8"))


def test_it_has_every_section_and_feature(page):
    assert len(section_ids(page)) == 11 and not page.find_class("missing")
    assert page.xpath("//section[@id='features']//figure/@id") == list(FEATURE_NAMES)
    assert {link[1:] for link in page.xpath("//a/@href")} <= set(page.xpath("//@id"))
    accuracy = page.get_element_by_id("accuracy")
    assert "Harmony alone" in text(accuracy) and f"Gamma{MARKUP}" in text(accuracy)
    matrices = accuracy.find_class("matrix")
    assert [sum(map(int, matrix.xpath(".//td/text()"))) for matrix in matrices] == [36] * 6
    assert "learned 36 with their present label" in text(page.get_element_by_id("model"))


def test_wrong_labels_head_the_doubts(page):
    doubts = [text(item) for item in page.xpath("//section[@id='doubts']/ol/li")[:2]]
    chorale, invention = sorted(doubts, key=lambda doubt: "invention/005.krn" in doubt)
    assert "chorale/002.krn labelledBaroque" in chorale and "taken forRenaissance" in chorale
    assert "invention/005.krn" in invention and "taken forBaroque" in invention


def test_a_doubt_argues_against_its_label_and_shows_the_notes(page):
    [doubt] = page.xpath("//section[@id='doubts']/ol/li[contains(., 'chorale/002.krn')]")
    reasons = list(map(text, doubt.xpath("ul/li")))
    assert reasons and all("for Baroque" in reason for reason in reasons)
    assert b"highlighted" in base64.b64decode(doubt.find(".//img").get("src").partition(",")[2])


def test_a_score_that_cannot_be_drawn_costs_only_its_own_excerpt(monkeypatch):
    def engrave(cutouts, width):
        if "faulty" in cutouts:
            raise ScoreError("these bars cannot be engraved")
        return [cutout.upper() for cutout in cutouts]

    monkeypatch.setattr(evidence, "engrave", engrave)
    assert evidence._engraved(["a", "faulty", "b"]) == ["A", None, "B"]


def test_figures_and_tables_are_saved_with_what_they_rest_on(full_report, page):
    paper = full_report.with_name("paper")
    for name in ("ranking", "confusion", "map", "correlations", "doubt-01", "feature-p_mean"):
        assert etree.parse(paper / f"report-{name}.svg").getroot().tag.endswith("}svg")
    assert b"<image" not in (paper / "report-map.svg").read_bytes()
    predictions = table(paper / "report-predictions.csv")
    right = sum(row["label"] == row["predicted"] for row in predictions)
    assert float(table(paper / "report-measures.csv")[0]["accuracy"]) == pytest.approx(right / 36)
    ranked = {row["name"] for row in table(paper / "report-ranking.csv")}
    assert "rhythms" in ranked and not ranked & set(FEATURE_NAMES)
    record = {row["name"]: row["value"] for row in table(paper / "report-provenance.csv")}
    assert record["seed"] == "7" and "scikit-learn 1." in record["program versions"]
    provenance = text(page.get_element_by_id("provenance"))
    assert "--target period --seed 7" in provenance and record["data fingerprint"] in provenance
    scores = table(paper / "report-scores.csv")
    assert len(scores) == 36 and all(row["sha256"][:16] in provenance for row in scores)


def test_a_number_gets_errors_a_plot_and_its_largest_misses(library, tmp_path):
    page = report(library, tmp_path / "r.html", target="year", recipe="default", tables=tmp_path)
    [measures] = table(tmp_path / "r-measures.csv")
    assert float(measures["mean_error"]) < float(measures["baseline_error"]) / 2
    errors = page.get_element_by_id("accuracy")
    assert "Coverage" in text(errors) and "1550–1599" in text(errors)
    assert errors.find_class("estimates") and not page.find_class("missing")
    miss = text(page.xpath("//section[@id='doubts']/ol/li")[0])
    assert "chorale/002.krn labelled1910 estimate15" in miss


def test_chosen_families_and_scores_are_all_that_it_describes_and_ranks(library, tmp_path):
    options = {"recipe": "default", "families": ["register"], "tables": tmp_path}
    page = report(library, tmp_path / "r.html", where={"year": "1500..1800"}, **options)
    names = list(get_family("register").names)
    assert set() < set(page.xpath("//section[@id='features']//figure/@id")) <= set(names)
    assert [row["feature"] for row in table(tmp_path / "r-features.csv")] == names
    assert sorted(row["name"] for row in table(tmp_path / "r-ranking.csv")) == sorted(names)
    assert len(table(tmp_path / "r-scores.csv")) == 23
    assert "--where year=1500..1800" in text(page.get_element_by_id("provenance"))


def test_the_thesis_keeps_its_forest_and_argues_against_labels_too(library, tmp_path):
    page = report(library, tmp_path / "r.html", where={"style": ["chorale", "invention"]})
    assert "Gini importance" in text(page.get_element_by_id("ranking"))
    reasons = page.xpath("//section[@id='doubts']/ol/li[contains(., 'chorale/002.krn')]/ul/li")
    assert reasons and all("for Baroque" in text(reason) for reason in reasons)


def test_users_text_stays_text_in_the_page_and_in_plots(page):
    assert not page.xpath("//script | //*[@onerror]")
    assert text(page.find(".//h1")) == "The scores of a & b, by period"
    address = page.xpath("//figure[@id='p_mean']/img/@src")[0]
    plot = etree.fromstring(base64.b64decode(address.partition(",")[2]))
    assert ODD_CLASS.replace("\a", " ") in plot.itertext()


def test_it_loads_nothing_and_fits_a_phone(full_report):
    assert full_report.stat().st_size < 3_000_000
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 360, "height": 740})
        requests, messages = [], []
        tab.on("request", lambda request: requests.append(request.url))
        tab.on("console", lambda message: messages.append(message.text))
        tab.goto(full_report.as_uri())
        assert (requests, messages) == ([full_report.as_uri()], [])
        assert tab.evaluate("[...document.images].filter(image => image.naturalWidth).length") == (
            tab.locator("img").count()
        )
        folded = tab.locator("table.statistics").first
        assert not folded.is_visible()
        tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert folded.is_visible()
        assert tab.evaluate("document.documentElement.scrollWidth") == 360
        assert tab.locator(".frame img").bounding_box()["width"] > 320


def test_unlabelled_scores_get_what_needs_no_labels(database, tmp_path):
    files = {f"{seed}.krn": kern_piece("invention", seed) for seed in range(6)}
    files["silence.krn"] = b"**kern\n*M4/4\n1r\n*-\n"
    ingest(database, write_folder(tmp_path / "scores", files))
    progress = []
    page = report(database, tmp_path / "r.html", on_progress=lambda *step: progress.append(step))
    assert (
        " ".join(section_ids(page)) == "scores map model outliers correlations features provenance"
    )
    [note] = map(text, page.find_class("missing"))
    assert "Labels worth a second look" in note and "ingest --labels" in note
    assert "6 scores" in text(page.find_class("brief")[0])
    assert "Undefined in every score" in text(page.get_element_by_id("h_major_triad"))
    assert progress[-1] == (100, 100)


def test_one_score_gets_its_values_and_both_reasons(database, tmp_path):
    files = with_labels({"a.krn": kern_piece("chorale", 0)}, [{"path": "a.krn", "composer": "Z"}])
    ingest(database, write_folder(tmp_path / "scores", files))
    page = report(database, tmp_path / "r.html")
    notes = " ".join(map(text, page.find_class("missing")))
    assert "one class, Z" in notes and "at least 5 scores" in notes
    assert "Always 4." in text(page.get_element_by_id("r_bar_length"))


@pytest.mark.parametrize("on_postgres", [False, True])
def test_copies_of_a_piece_with_different_labels_are_listed(request, tmp_path, on_postgres):
    url = request.getfixturevalue("postgres").new_database() if on_postgres else None
    database = Database(Settings(home=tmp_path / "home", database_url=url))
    first, second, third = (kern_piece("chorale", seed) for seed in range(3))
    corpora = {
        "old": {"a.krn": (first, "X"), "b.krn": (second, "X"), "c.krn": (third, "X")},
        "new": {
            "same.krn": (first, "Y"),
            "edition.krn": (b"!!!ENC: another\n" + second, "Y"),
            "agreed.krn": (b"!!!ENC: another\n" + third, "X"),
        },
    }
    for name, scores in corpora.items():
        rows = [{"path": path, "composer": label} for path, (_, label) in scores.items()]
        files = with_labels({path: data for path, (data, _) in scores.items()}, rows)
        ingest(database, write_folder(tmp_path / name, files))
    subject = subject_of(database)
    assert len(subject.scores) == 5
    assert [[(s.path, label) for s, label in copies] for copies in subject.conflicts] == [
        [("a.krn", "X"), ("same.krn", "Y")],
        [("b.krn", "X"), ("edition.krn", "Y")],
    ]
    assert subject_of(database, corpus="new").conflicts == []
    if not on_postgres:
        listed = report(database, tmp_path / "r.html").get_element_by_id("duplicates")
        assert "new: edition.krn" in text(listed) and "agreed.krn" not in text(listed)


def test_the_default_target_and_corpus(database, tmp_path, corpus_folder):
    ingest(database, corpus_folder, corpus=DEMO_CORPUS)
    demo = subject_of(database)
    assert (demo.plan.corpus, demo.plan.target, len(demo.scores)) == (DEMO_CORPUS, "period", 24)
    assert subject_of(database, "style").class_sizes["prelude"] == 8

    files = {f"{name}.krn": kern_piece("chorale", 50 + seed) for seed, name in enumerate("XY")}
    rows = [{"path": f"{name}.krn", "composer": name, "period": "Baroque"} for name in "XY"]
    ingest(database, write_folder(tmp_path / "mine", with_labels(files, rows)))
    mine = subject_of(database)
    assert (mine.corpora, mine.plan.target, mine.labels) == (["mine"], "composer", ["X", "Y"])


@pytest.mark.parametrize("name", ["absent/report.html", "folder.html", "sonata.krn"])
def test_a_bad_path_fails_before_any_work(stocked_settings, tmp_path, name):
    (tmp_path / "folder.html").mkdir()
    (tmp_path / "sonata.krn").write_text("notes")
    progress = []
    with pytest.raises(UsageError, match=name):
        report(Database(stocked_settings), tmp_path / name, on_progress=progress.append)
    assert not progress and (tmp_path / "sonata.krn").read_text() == "notes"


def test_a_folder_that_cannot_be_made_fails_before_any_work(stocked_settings, tmp_path):
    (tmp_path / "file").write_text("")
    with pytest.raises(UsageError, match=r"cannot write .*paper"):
        report(Database(stocked_settings), tmp_path / "r.html", tables=tmp_path / "file/paper")
    assert not (tmp_path / "r.html").exists()


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"target": "perod"}, LearningError),
        ({"corpus": "absent"}, NotFoundError),
        ({"recipe": "absent"}, UsageError),
    ],
)
def test_a_refusal_leaves_the_files_as_they_were(stocked_settings, tmp_path, options, error):
    (tmp_path / "old.html").write_text("earlier")
    for name in ("old.html", "new.html"):
        with pytest.raises(error, match=next(iter(options.values()))):
            report(Database(stocked_settings), tmp_path / name, **options)
    assert (tmp_path / "old.html").read_text() == "earlier"
    assert not (tmp_path / "new.html").exists()


def test_an_empty_store_says_what_to_do(database, tmp_path):
    with pytest.raises(NotFoundError, match="scorestyle ingest"):
        report(database, tmp_path / "r.html")
