"""Other tools, in environments of their own: each needs its own pandas or music21.

Each is made on first use, in the project's ``.peers_cache`` or the folder ``SCORESTYLE_PEERS``.
"""

import json
import os
import subprocess
import tempfile
import venv
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(os.environ.get("SCORESTYLE_PEERS", Path(__file__).parents[1] / ".peers_cache"))
ENVIRONMENTS = {
    "readers": ("partitura==1.9.0", "lytk==0.6.4", "ms3==2.7.0"),
    "converter21": ("converter21==4.0.1", "music21==9.9.2"),
    "musif": ("musif==1.3.0",),
}


class PeerResult(NamedTuple):
    """What a peer made of one file."""

    cpu_s: float
    notes: list[list[float]]  # onset and duration in quarters, and MIDI pitch


def peer_python(environment: str) -> Path:
    """Return the interpreter of one of the environments."""
    folder = FOLDER / environment
    python, done = folder / "bin" / "python", folder / "installed"
    if not done.exists():
        venv.create(folder, with_pip=True)
        subprocess.run(
            [python, "-m", "pip", "install", "-q", *ENVIRONMENTS[environment]], check=True
        )
        done.touch()
    return python


def run_peer(
    peer: str, files: Sequence[tuple[str, bytes]], *, repeats: int = 1
) -> list[PeerResult | None]:
    """Read named files with partitura, lytk, ms3 or converter21; None marks a failure."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{i}{Path(name).suffix}") for i, (name, _) in enumerate(files)]
        for path, (_, data) in zip(paths, files, strict=True):
            path.write_bytes(data)
        script = Path(__file__).with_name("peer_readers.py")
        # The first file goes twice, so that no timing holds the peer's late imports.
        python = peer_python(peer if peer in ENVIRONMENTS else "readers")
        command = [python, "-P", script, peer, str(repeats), paths[0], *paths]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    lines = [line for line in output.splitlines() if line.startswith("result ")]
    results = [json.loads(line.removeprefix("result ")) for line in lines[1:]]
    return [result and PeerResult(**result) for result in results]
