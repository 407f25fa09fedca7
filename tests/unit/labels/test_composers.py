import pytest

from scorestyle.labels import resolve_labels
from scorestyle.labels.composers import composers
from scorestyle.score.tables import Header

JS_BACH = "Johann Sebastian Bach"
SPELLINGS = {
    JS_BACH: [
        *("Bach, Johann Sebastian", "J.S. Bach", "J. S. BACH", "JS Bach", "Joh. Seb. Bach"),
        *("Bach (1685-1750)", "Bach, BWV 846", "Music by J.S.Bach", "Bach, J.S."),
    ],
    "Carl Philipp Emanuel Bach": ["C.P.E. Bach", "CPE Bach", "Karl Philipp Emmanuel Bach"],
    "Johann Christian Bach": ["J.C. Bach", "Bach, Johann Christian", "JC Bach"],
    "Johann Christoph Friedrich Bach": ["J.C.F. Bach"],
    "Frédéric Chopin": [
        *("Fr&eacute;d&eacute;ric Chopin (1810-1849)", "Chopin, arr. X", "F. Chopin Op. 9 No. 2"),
        *("Frederick Chopin", "Fryderyk Chopin", "Chopin (arr. Franz Liszt)", "Frederic Chopn"),
        *("Composed by Chopin Arranged by Liszt", "Chopin (1830-1832)", "Nocturne - Chopin"),
        *("Chopin / arr. X", "[Chopin]", "Chopin; Frederic", "Fre\u0301de\u0301ric Chopin"),
    ],
    "Johannes Ockeghem": ["Okeghem", "Ockeghem, Jean de", "Ockeghem (c.1410?-1497)"],
    "Josquin des Prez": ["Josquin", "Josquin Desprez", "des Prez, Josquin", "Josquin des Prés"],
    "Guillaume Du Fay": ["Dufay", "Du Fay, Guillaume", "Guillaume DuFay"],
    "Ludwig van Beethoven": ["L. v. Beethoven", "Beethoven, Ludwig van", "Bethoven", "Beethovn"],
    "Wolfgang Amadeus Mozart": ["Mozart", "W.A. Mozart K. 156", "Mozart, W. A."],
    "Leopold Mozart": ["L. Mozart"],
    "Joseph Haydn": ["Haydn", "F. J. Haydn", "J. Haydn", "Haydn, Franz Josef"],
    "Michael Haydn": ["M. Haydn", "J. M. Haydn"],
    "George Frideric Handel": ["G.F. Händel", "Georg Friedrich Haendel"],
    "Pyotr Ilyich Tchaikovsky": ["P. I. Tschaikowsky", "Peter Tchaikovski", "Чайковский"],
    "Sergei Rachmaninoff": ["Rachmaninov", "Sergej Rachmaninow"],
    "Robert Schumann": ["R. Schumann", "Robert Schuman"],
    "Clara Schumann": ["Clara Wieck", "Schumann, C."],
    "Fanny Hensel": ["Fanny Mendelssohn", "Fanny (Mendelssohn) Hensel"],
    "Felix Mendelssohn": ["Mendelssohn", "F. Mendelssohn", "Felix Mendelssohn Bartholdy"],
    "Johann Strauss II": ["Johann Strauss Jr.", "Strauss II, Johann", "Johann Strauß (Sohn)"],
    "Camille Saint-Saëns": ["Saint Saens", "C. Saint-Saëns"],
    "Arnold Schoenberg": ["Schönberg"],
    "Franz Schubert": ["Words by Goethe, Music by Schubert", "Schubert\nText: Wilhelm Müller"],
}


def labels_of(composer="", path="a.krn", given=None, **header):
    return resolve_labels(given or {}, Header(composer=composer, **header), path)


def test_the_table_spans_all_periods_with_possible_dates():
    births = {
        "Medieval": (800, 1380),
        "Renaissance": (1370, 1590),
        "Baroque": (1550, 1720),
        "Classical": (1700, 1795),
        "Romantic": (1775, 1890),
        "Modern": (1850, 1960),
    }
    assert len({composer.name for composer in composers()}) == len(composers()) >= 300
    assert {composer.period for composer in composers()} == {*births, ""}
    for composer in composers():
        earliest, latest = births.get(composer.period, (1500, 1920))
        assert earliest <= composer.born <= latest, composer.name
        assert composer.died is None or 20 <= composer.died - composer.born < 105, composer.name


def test_every_composer_is_found_under_their_own_name():
    assert [c.name for c in composers() if (labels_of(c.name).period or "") != c.period] == []
    assert [c.name for c in composers() if labels_of(c.name).composer != c.name] == []


@pytest.mark.parametrize(
    ("text", "name"), [(text, name) for name, texts in SPELLINGS.items() for text in texts]
)
def test_other_spellings(text, name):
    assert labels_of(text).composer == name


@pytest.mark.parametrize(
    ("names", "period"),
    [
        (["C. P. E. Bach", "Clementi", "Beethoven", "Weber"], "Classical"),
        (["Hummel"], "Romantic"),
        (["Debussy", "Satie", "Sibelius", "Scriabin", "Rachmaninoff"], "Modern"),
    ],
)
def test_borderline_periods(names, period):
    assert {labels_of(name).period for name in names} == {period}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        *((name, "ambiguous") for name in ("Bach", "J. Bach", "Schumann", "Scarlatti", "Field")),
        *((name, "ambiguous") for name in ("Johann Strauss", "J. Strauss", "Couperin")),
        *((name, "doubt") for name in ("Josquin?", "attr. Mozart", "Ciconia (opus dubium)")),
        *((name, "doubt") for name in ("Haydn or Mozart", "after Chopin", "Mozart (?)")),
        *((name, "several") for name in ("Bach/Gounod", "Scott Joplin and Scott Hayden")),
        *((name, "no composer") for name in ("Anonymous", "Trad.", "Traditional, arr. Brahms")),
        *((name, "neither") for name in ("", "Composer", "arr. Liszt", "Liszt (arr.)")),
    ],
)
def test_unlabelled_with_the_reason(text, reason):
    labels = labels_of(text)
    assert (labels.composer, labels.period) == (None, None)
    assert reason in labels.note


@pytest.mark.parametrize(
    "name",
    [
        *("Anna Magdalena Bach", "P.D.Q. Bach", "Siegfried Wagner", "Andrew Lloyd Webber"),
        *("Schubart", "Clement", "Scott Hayden", "Janis Joplin", "John Williams", "J. Hand"),
        *("Georg Schumann", "Arnold Mendelssohn", "Francesco Scarlatti", "Gabriel Prokofiev"),
        *("Bertini", "Hayden", "Webber", "Doe, Jane", "Johann Ludwig Bach", "Maroon 5"),
        "Robert Frank",
    ],
)
def test_a_stranger_keeps_their_name_and_gets_no_period(name):
    labels = labels_of(name)
    assert (labels.composer, labels.period, labels.note) == (name, None, None)


def test_other_dates_show_a_namesake():
    labels = labels_of("Mozart (1719-1787)")
    assert labels.composer is None
    assert "namesake" in labels.note


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("chopin/op28-1.krn", "Frédéric Chopin"),
        ("scores/Schumann,_Clara/Op.13/lc1.mxl", "Clara Schumann"),
        ("mozart-piano-sonatas/kern/1.krn", "Wolfgang Amadeus Mozart"),
        ("leopold_mozart/minuet.krn", "Leopold Mozart"),
        ("Nocturne - Chopin.mid", "Frédéric Chopin"),
        ("brahms/haydn-variations.mid", "Johannes Brahms"),
        ("haydn-mozart/mozart/k80.krn", "Wolfgang Amadeus Mozart"),
        ("bach/bwv66.6.mxl", JS_BACH),
        ("bach/cpebach/h186.mxl", "Carl Philipp Emanuel Bach"),
        ("bach/minuet.mxl", None),
        ("bach/vivaldi-concerto.mxl", None),
        ("field-songs/1.abc", None),
        ("variations-on-a-theme-by-haydn.mid", None),
        ("josquin/doubtful/mass.krn", None),
        ("Wagner, Siegfried/overture.mxl", None),
    ],
)
def test_composer_from_the_path(path, name):
    assert labels_of(path=path).composer == name


@pytest.mark.parametrize(
    ("source_name", "path", "name"),
    [
        ("chopin", "1.mid", "Frédéric Chopin"),
        ("chopin", "liszt/1.mid", "Franz Liszt"),
        ("chopin", "disputed/1.mid", None),
        ("chopin-and-others", "1.mid", None),
    ],
)
def test_the_sources_own_name_comes_last(source_name, path, name):
    assert resolve_labels({}, Header(), path, source_name).composer == name


def test_given_then_header_then_path():
    assert labels_of("Liszt", "chopin/a.krn").composer == "Franz Liszt"
    assert labels_of("Liszt", given={"composer": ""}).composer == "Franz Liszt"
    given = labels_of("Liszt", given={"composer": "J.S. Bach", "set": "x", "empty": ""})
    assert (given.composer, given.period, given.others) == ("J.S. Bach", "Baroque", {"set": "x"})
    assert labels_of("Liszt", given={"period": "late"}).period == "late"
    assert labels_of("Liszt", given={"composer": "Jane Doe"}).period is None


def test_the_path_narrows_an_ambiguous_name_but_never_lifts_a_doubt():
    assert labels_of("Schumann", "schumann_clara/a.xml").composer == "Clara Schumann"
    assert labels_of("Schumann", "brahms/a.xml").composer is None
    assert labels_of("Josquin?", "josquin/a.krn").composer is None
    assert "attributed" in labels_of("Josquin", "josquin/a.krn", fields={"COA": "Josquin"}).note


@pytest.mark.parametrize(
    "text",
    [
        "Torquato Tasso",
        "Goethe, J. W.",
        "3. AL CHIARO RIO",
        "A.B. xruarm",
        "LrVlO Rossi",
        "V.\\..I!l",
    ],
)
def test_poets_headings_and_garbled_text_name_no_composer(text):
    assert labels_of(text).composer is None
    assert labels_of(text, "monteverdi/a.mxl").composer == "Claudio Monteverdi"


@pytest.mark.parametrize(
    "name",
    [
        "Mary McLean",
        'Tom "Red" Doe',
        "Seán Ó Riada",
        "jane doe",
        "JANE DOE",
        "Al O'Neil jr",
        "滝廉太郎",
    ],
)
def test_unusual_names_are_still_names(name):
    assert labels_of(name).composer == name


def test_a_stranger_in_a_known_composers_folder_is_in_doubt():
    assert "but the path Claudio Monteverdi" in labels_of("A. Gatti", "monteverdi/a.mxl").note
    assert labels_of("Ivo Doe", "josquin/a.krn", fields={"COM": "Ivo Doe"}).composer == "Ivo Doe"
    assert labels_of("Siegfried Wagner", "wagner/a.mxl").composer == "Siegfried Wagner"
