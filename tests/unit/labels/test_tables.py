import unicodedata

import pytest

from scorestyle.errors import LabelError
from scorestyle.labels.tables import read_label_table

CLEAN = 'path,composer\na/Compère.krn,Loyset Compère\nb.krn,"Bach, J. S."\n'
SEMICOLONS = "path;composer\na/Compère.krn;Loyset Compère\nb.krn;Bach, J. S.\n"


def rows(data):
    table = read_label_table(data.encode() if isinstance(data, str) else data, "labels.csv")
    return {path: row.labels for path, row in table.rows.items()}


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", ",,\n", " \n")),
        *(SEMICOLONS.replace(";", separator) for separator in ";\t|"),
        "sep=;\n" + SEMICOLONS,
        "My scores, 2024\n\n" + CLEAN + ",\n",
        CLEAN.replace("path,composer", " Path , COMPOSER"),
        CLEAN.replace("path,", "File,"),
        CLEAN.replace("a/", ".\\a\\"),
        CLEAN.replace("Loyset ", "Loyset\xa0"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN + CLEAN,
        CLEAN + "b.krn,\n",
    ],
)
def test_every_way_of_saving_gives_the_same_rows(data):
    assert rows(data) == {
        "a/Compère.krn": {"composer": "Loyset Compère"},
        "b.krn": {"composer": "Bach, J. S."},
    }


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Antonín Dvořák", "cp1250"),
        ("Władysław Żeleński", "cp1250"),
        ("Józef Elsner and Antonín Laube and Augusta Holmès", "cp1252"),
        ("Per Nørgård", "cp1252"),
        ("Чайковский", "cp1251"),
        ("Frédéric Chopin", "mac-roman"),
        ("Antonín Dvořák", "utf-16-le"),
    ],
)
def test_code_pages_are_told_apart(name, encoding):
    filler = "".join(f"{number}.krn,Haydn\n" for number in range(300))
    data = f"path,composer\n{filler}a.krn,{name}\n".encode(encoding)
    assert rows(data)["a.krn"] == {"composer": name}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "no column is called 'path'"),
        ("score,composer\na.krn,X\n", "no column is called 'path'"),
        ("path,Set,set\n", "two columns called 'set'"),
        ("path,composer\na.krn,Bach, J. S.\n", "line 2 has more cells"),
        ("path,composer\na.krn,X\n./a.krn,Y\n", "lines 2 and 3 disagree on the composer"),
        ('path,composer\na.krn,"X\nb.krn,Y\n', "line 2 has a stray or unclosed quote"),
        ("path,composer\n,X\n", "line 2 has labels but no path"),
        (CLEAN.encode() + b"c.krn,Faur\xe9\n", "line 4 has a stray byte"),
        (b"PK\x03\x04", "save the sheet as CSV"),
    ],
)
def test_an_unclear_table_is_refused_with_the_cause(data, cause):
    with pytest.raises(LabelError, match=f"labels.csv: .*{cause}"):
        rows(data)
