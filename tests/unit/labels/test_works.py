import pytest

from scorestyle.labels import resolve_labels
from scorestyle.score.tables import Header


def work(title="", work_title="", catalogue="", composer="Haydn"):
    return resolve_labels({}, Header(title, work_title, catalogue, composer), "a.krn").work


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (("Allegro", "", "Opus 1 No. 2"), ("Adagio", "", "Op. 1, No. 2")),
        (("Quartet Op.76/3, Mvmt. 1",), ("Quartet, Op. 76, No. 3: II. Adagio",)),
        (("Prelude", "WTC", "BWV 848a"), ("Fugue", "WTC", "BWV 848b")),
        (("", "", "K1 80"), ("", "", "KV 80")),
        (("", "", "Hob. XVI:12"), ("Sonata Hob.XVI/12",)),
        (("Kyrie", "Missa Pange lingua"), ("Gloria", "Missa Pange Lingua")),
        (("Symphony No. 5, Mvmt. 1",), ("Symphony No. 5 - 2nd movement",)),
    ],
)
def test_movements_share_their_work(first, second):
    assert work(*first) == work(*second) is not None


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (("Quartet No. 1", "", "Op. 18"), ("Quartet No. 2", "", "Op. 18")),
        (("", "Sonata in D major", "op.5"), ("", "Sonata in G major", "op.5")),
        (("", "", "K1 80"), ("", "", "K1 155")),
        (("", "", "Hob. XVI:12"), ("", "", "Hob. III:12")),
        (("", "", "Op. 1", "Haydn"), ("", "", "Op. 1", "Chopin")),
    ],
)
def test_other_works_stay_apart(first, second):
    assert len({work(*first), work(*second), None}) == 3


@pytest.mark.parametrize(
    "header",
    [("Minuet",), ("Allegro", "Sonata in C major"), ("", "Untitled score"), ("", "", "Op. 1", "")],
)
def test_a_generic_title_or_nobodys_opus_names_no_work(header):
    assert work(*header) is None


def test_a_given_work_stands():
    assert (
        resolve_labels({"work": "w"}, Header(composer="Haydn", catalogue="Op. 1"), "").work == "w"
    )
