"""Samples of every collection of ``panorama``, and what they cost the peers."""

import csv
import io
import random
import subprocess
import sys
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from benchmarks.common import REFERENCE, corpus_zip
from benchmarks.peers import peer_python
from scorestyle.errors import ScoreError
from scorestyle.reading import read_score
from scorestyle.sources.local import music21_corpus

KINDS = {".krn": "kern", ".mxl": "MusicXML", ".xml": "MusicXML", ".mscx": "MuseScore"}
#: Files of each collection that are unpacked.
POOL = 40
#: Notes that each peer is timed on, in a small collection and in one of 500 scores or more.
PEER_NOTES = {"music21-thesis": (3_000, 8_000), "musif": (300, 1_000)}
_LARGE_COLLECTION = 500


class Peer:
    """A process that times a peer on one file after another."""

    def __init__(self, name: str, first: Path) -> None:
        python = peer_python("musif") if name == "musif" else sys.executable
        command = [python, "-P", Path(__file__).with_name("peer_timer.py"), REFERENCE, name]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True
        )
        self.cpu_s(first)  # so that no timing holds its late imports

    def cpu_s(self, path: Path) -> float | None:
        """Return the CPU seconds for a file; None if the peer cannot read it."""
        print(path, file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline().strip()
        if not answer:
            raise SystemExit(f"the peer stopped at {path}")
        return None if answer == "failed" else float(answer)

    def close(self) -> None:
        self._process.communicate()


@dataclass
class Collection:
    """The scores of one encoding project in one kind of format."""

    name: str
    kind: str
    size: int  # scores in the whole corpus
    folder: Path
    paths: list[Path]  # in random order
    #: By peer, the CPU seconds for each file of its sample.
    peer_s: dict[str, dict[Path, float]] = field(default_factory=dict)

    @cached_property
    def notes(self) -> dict[Path, int]:
        return {path: len(read_score(path.read_bytes(), path.name).notes) for path in self.paths}


class Samples:
    """The inputs of one run, unpacked into a folder."""

    def __init__(self, folder: Path, seed: int) -> None:
        self.folder, self._random = folder, random.Random(seed)
        self._peers: dict[str, Peer] = {}
        self._archive = zipfile.ZipFile(corpus_zip("panorama"))
        self._members: dict[tuple[str, str], list[str]] = defaultdict(list)
        for row in csv.DictReader(io.StringIO(self._archive.read("labels.csv").decode())):
            self._members[row["collection"], KINDS[Path(row["path"]).suffix]].append(row["path"])
        self.collections = []
        for (name, kind), members in sorted(self._members.items()):
            self._random.shuffle(members)
            # The files of symphonies and whole quartets are tens of times the others' size.
            count = POOL // 5 if name in ("orchestra", "quartets") else POOL
            own = folder / f"{name}-{kind}"
            self.collections.append(
                Collection(name, kind, len(members), own, self._unpack(members[:count], own))
            )
        bach = self._random.sample(sorted((music21_corpus() / "bach").glob("bwv*.mxl")), POOL)
        self.chorales = Collection("Bach chorales", "MusicXML", POOL, bach[0].parent, bach)

    def of_kind(self, kind: str) -> list[Collection]:
        return [collection for collection in self.collections if collection.kind == kind]

    def share(self, fraction: float) -> Path:
        """Return a folder with this fraction of the scores of every collection."""
        for members in self._members.values():
            self._unpack(members[: round(fraction * len(members))], self.folder / "share")
        return self.folder / "share"

    def timed(self, collection: Collection, peer: str = "music21-thesis") -> dict[Path, float]:
        """Return a sample of the collection that the peer reads, with its CPU seconds."""
        if peer not in collection.peer_s:
            if peer not in self._peers:
                self._peers[peer] = Peer(peer, self.chorales.paths[-1])
            wanted = PEER_NOTES[peer][collection.size >= _LARGE_COLLECTION]
            sample = collection.peer_s[peer] = {}
            for path in _candidates(collection, 2 * wanted):
                if cpu_s := self._peers[peer].cpu_s(path):
                    sample[path] = cpu_s
                if sum(map(collection.notes.get, sample)) >= wanted:
                    break
        return collection.peer_s[peer]

    def close(self) -> None:
        self._archive.close()
        for peer in self._peers.values():
            peer.close()

    def _unpack(self, members: Sequence[str], folder: Path) -> list[Path]:
        """Leave out the corpus's two malformed files, at which a timed command would fail."""
        readable = (member for member in members if _is_readable(self._archive, member))
        return [Path(self._archive.extract(member, folder)) for member in readable]


def _is_readable(archive: zipfile.ZipFile, member: str) -> bool:
    try:
        read_score(archive.read(member), member)
    except ScoreError:
        return False
    return True


def _candidates(collection: Collection, most_notes: int) -> Iterator[Path]:
    """Yield the files that a peer can do in the time, or failing those the shortest one."""
    notes = collection.notes
    paths = collection.paths[:-1]  # the last is for warming up
    fitting = [path for path in paths if 0 < notes[path] <= most_notes]
    shortest = min(paths, key=notes.get)
    yield from fitting or [shortest][: notes[shortest] <= 5 * most_notes]
