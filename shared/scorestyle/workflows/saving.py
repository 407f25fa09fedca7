"""Writing a file so that a failure leaves the earlier one whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from uuid import uuid4

from scorestyle.errors import ScorestyleError, UsageError


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[IO[bytes]]:
    """Give a stream whose bytes become the file only if the block succeeds.

    Only its owner may read a ``private`` file.
    """
    if not path.parent.is_dir():
        raise UsageError(f"{path}: there is no folder {path.parent}")
    if path.is_dir():
        raise UsageError(f"{path}: this is a folder; give the name of a file")
    partial = path.resolve().with_name(f".{uuid4().hex}.partial")
    try:
        partial.touch(0o600 if private else 0o666)
        with partial.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path.resolve())
    except OSError as error:
        raise ScorestyleError(f"{path}: {error.strerror or error}") from None
    finally:
        partial.unlink(missing_ok=True)
