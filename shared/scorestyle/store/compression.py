"""Zstandard, with a context kept for each thread: making one costs more than a small blob does."""

import threading

import zstandard


class _Contexts(threading.local):
    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(level=1)
        self.decompressor = zstandard.ZstdDecompressor()


_contexts = _Contexts()


def compress(data: bytes) -> bytes:
    """Return the bytes as they are stored."""
    return _contexts.compressor.compress(data)


def decompress(data: bytes) -> bytes:
    """Return the original of stored bytes.

    Examples
    --------
    >>> decompress(compress(b"**kern"))
    b'**kern'
    """
    return _contexts.decompressor.decompress(data)
