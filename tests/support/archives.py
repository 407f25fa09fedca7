"""Tiny scores, archives of them, and what a walk found."""

import io
import tarfile
import warnings
import zipfile

from scorestyle.sources.found import Notice, ScoreFile, Skipped, Unreadable
from tests.support.corpus import write_folder


def kern(mark="a"):
    return f"!!!OTL: {mark}\n**kern\n4c\n*-\n".encode()


def _pairs(files):
    pairs = files.items() if isinstance(files, dict) else files
    return [(name, data.encode() if isinstance(data, str) else data) for name, data in pairs]


def zip_of(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(buffer, "w") as archive:
        for name, data in _pairs(files):
            archive.writestr(zipfile.ZipInfo(name), data, compression)
    return buffer.getvalue()


def tar_of(files, compression="gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, data in _pairs(files):
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def folder_of(folder, files):
    """Return the folder as a user would type it."""
    return str(write_folder(folder, dict(_pairs(files))))


def given(file):
    """The labels as the library ranks them."""
    stated = {name: value for name, value in file.user_labels.items() if value}
    return {**file.user_labels, **file.labels, **stated}


class Walked:
    """A finished walk, by kind of finding."""

    def __init__(self, found):
        found = list(found)
        self.scores = {f.path: f.data for f in found if isinstance(f, ScoreFile)}
        self.labels = {f.path: given(f) for f in found if isinstance(f, ScoreFile)}
        self.failures = {f.path: f.reason for f in found if isinstance(f, Unreadable)}
        self.notices = [f.message for f in found if isinstance(f, Notice)]
        self.skipped = {f.path: f.reason for f in found if isinstance(f, Skipped)}
        assert sum(map(len, (self.scores, self.failures, self.notices, self.skipped))) == len(found)
