"""OpenScore's and DCML's repositories: one copy of each score, labelled from their tables."""

import csv
import io
import posixpath
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from scorestyle.errors import SourceError
from scorestyle.labels.attribution import read_credit
from scorestyle.reading.text import decode_text
from scorestyle.sources.found import Found
from scorestyle.sources.listings import ListingEntry
from scorestyle.sources.unpacking import unpack_labelled

Files = Mapping[str, ListingEntry]

#: In order of preference. The MusicXML is an export, and is not always of the same music.
_OPENSCORE_FORMATS = (".mscz", ".mscx", ".mxl")
#: Sets that lie in their editor's folder. Each song's own header names its composer.
_OPENSCORE_ANTHOLOGIES = ("Boulton,_Harold/12_New_Songs", "Parratt,_Walter/Choral_Songs")


def _openscore(files: Files, is_wanted: Callable[[str], bool]) -> Iterator[Found]:
    """Scores lie in ``scores/Last,_First/SET/...``; the tables lack the newest of them."""
    names = {row["id"]: row["name"] for row in _table(files, "data/composers.tsv")}
    set_composers = {row["id"]: row["composer_id"] for row in _table(files, "data/sets.tsv")}
    composer_of_folder = {
        _normal(row["path"]).partition("/")[0]: names.get(set_composers.get(row["set_id"], ""))
        for row in _table(files, "data/scores.tsv")
    }
    copies: dict[str, ListingEntry] = {}
    for suffix in _OPENSCORE_FORMATS:
        for path, entry in files.items():
            if path.startswith("scores/") and path.endswith(suffix) and is_wanted(path):
                copies.setdefault(path.removesuffix(suffix), entry)
    for stem, entry in sorted(copies.items()):
        if stem.removeprefix("scores/").startswith(_OPENSCORE_ANTHOLOGIES):
            yield from unpack_labelled(entry, {})
            continue
        _, folder, *rest = _normal(stem).split("/")
        surname, _, given_names = folder.replace("_", " ").partition(",")
        composer = read_credit(composer_of_folder.get(folder) or f"{given_names} {surname}").name
        # Songs that belong to no set lie in a folder called "_".
        work = next((part for part in rest[:-1] if part != "_"), "").replace("_", " ")
        labels = {"composer": composer, "work": work and f"{composer}: {work}"}
        yield from unpack_labelled(entry, labels)


def _dcml(files: Files, is_wanted: Callable[[str], bool]) -> Iterator[Found]:
    """Scores lie in ``MS3/``, and again with their reviewers' marks in ``reviewed/``."""
    composers = {
        _stem(row["rel_path"] or row["piece"]): row["composer"]
        for row in _table(files, "metadata.tsv")
    }
    paths = [path for path in files if path.startswith("MS3/")] or list(files)
    for path in sorted(filter(is_wanted, paths)):
        if not _stem(path).endswith("_reviewed"):
            composer = read_credit(composers.get(_stem(path), "")).name
            yield from unpack_labelled(files[path], {"composer": composer})


#: By the repository's owner, in lower case.
EDITIONS = {"openscore": _openscore, "dcmlab": _dcml}


def _table(files: Files, path: str) -> list[Mapping[str, str]]:
    """Return a table's rows, in which a missing column reads as ""."""
    if path not in files:
        return []
    text = io.StringIO(decode_text(files[path].read()))
    try:
        return [defaultdict(str, row) for row in csv.DictReader(text, delimiter="\t", restval="")]
    except csv.Error:
        raise SourceError(f"{path} cannot be read: it has an unclosed quote") from None


def _stem(path: str) -> str:
    return _normal(posixpath.basename(path)).removesuffix(".mscx")


def _normal(path: str) -> str:
    return unicodedata.normalize("NFC", path)
