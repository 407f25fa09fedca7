import pytest

from scorestyle.labels import resolve_labels
from scorestyle.labels.dates import year_of
from scorestyle.labels.spellings import composer_sort_key, label_key, merge_spellings
from scorestyle.score.tables import Header


@pytest.mark.parametrize(
    ("year", "dates"),
    [
        (1787, ["1787", "1787/08/10/", "~1787///", "1787?", "c. 1787", "ca.1787", "1787.0"]),
        (
            1787,
            ["1787-08-10", "1787-08", "17870810", "10.08.1787", "10 August 1787", "K. 525, 1787"],
        ),
        (1787, ["1785///-1789///", "1785^1789", "1785–1789", "1785-89", "1787/88", "1787-8"]),
        (1801, ["1801-05", "1801/12/", "1799–1803"]),
        (1785, ["1780s", "1780er"]),
        (900, ["900", "c. 900"]),
        (None, ["", "unknown", "16th century", "1500s", "1500-1599", "Op. 12", "12345", "BWV 846"]),
    ],
)
def test_the_year_of_a_date(year, dates):
    assert {date: year_of(date) for date in dates} == dict.fromkeys(dates, year)


@pytest.mark.parametrize(
    ("given", "date", "text", "year"),
    [
        ({}, "1838///-1839///", "1838", 1838),
        ({"year": "c. 1840"}, "1838", "c. 1840", 1840),
        ({"year": "late"}, "1838", "late", None),
        ({}, "2015-03-01", None, None),
    ],
)
def test_the_year_label(given, date, text, year):
    labels = resolve_labels(given, Header(composer="Chopin", date=date), "a.krn")
    assert (labels.others.get("year"), labels.year) == (text, year)


def test_a_given_composer_and_period_take_the_tables_accents_and_case():
    labels = resolve_labels({"composer": "frederic Chopin", "period": "ROMANTIC"}, Header(), "a")
    assert (labels.composer, labels.period) == ("Frédéric Chopin", "Romantic")


def test_spellings_of_one_composer_are_one_class():
    values = ["Chopin", "Chopin", "CHOPIN, F.", "Frederic Chopin", "Haydn", "jane doe", "Jane Doe"]
    merged = merge_spellings("composer", values)
    assert set(merged.values()) == {"Frédéric Chopin", "Haydn", "Jane Doe"}


@pytest.mark.parametrize(
    ("name", "values"),
    [
        (
            "composer",
            ["Beethoven", "Beethoven (late)", "Beethoven early", "Beethoven?", "Beethoven 2"],
        ),
        ("composer", ["Bach", "J. S. Bach", "C. P. E. Bach"]),
        ("key", ["C", "c", "Eb", "eb", "C major", "c minor"]),
    ],
)
def test_what_the_user_tells_apart_stays_apart(name, values):
    assert len({label_key(name, value) for value in values}) == len(values)


def test_composers_sort_by_surname():
    names = ["Zoe Abel Jr.", "C. P. E. Bach", "J. S. Bach", "Antonín Dvořák", "Johann Strauss II"]
    assert sorted(set(names), key=composer_sort_key) == names
