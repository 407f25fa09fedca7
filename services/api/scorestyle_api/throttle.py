"""A limit on each client's requests."""

import math
import mmap
import time

_WINDOW_SECONDS = 60
_SLOTS = 2**16
#: The 64-bit numbers of a slot: a client's hash, the end of its window in ms, and its requests.
_CLIENT, _END, _REQUESTS = _FIELDS = range(3)


class Throttle:
    """Counts in memory that is shared with every process forked from this one.

    There is no lock, which a killed process could leave held. So two requests of the same
    microsecond may count as one, and two clients that hash to one slot restart each other's count.

    Examples
    --------
    >>> throttle = Throttle(2)
    >>> [throttle.seconds_to_wait("10.0.0.7") > 0 for _ in range(3)]
    [False, False, True]
    """

    def __init__(self, requests_per_minute: int) -> None:
        self._limit = requests_per_minute
        self._table = memoryview(mmap.mmap(-1, 8 * len(_FIELDS) * _SLOTS)).cast("q")

    def seconds_to_wait(self, client: str) -> int:
        """Count a request. Return 0 if it may go ahead."""
        key, now_ms = hash(client), int(1000 * time.monotonic())
        slot = self._table[len(_FIELDS) * (key % _SLOTS) :]
        if slot[_CLIENT] != key or slot[_END] <= now_ms:
            slot[_REQUESTS], slot[_END], slot[_CLIENT] = 0, now_ms + 1000 * _WINDOW_SECONDS, key
        slot[_REQUESTS] += 1
        return math.ceil((slot[_END] - now_ms) / 1000) if slot[_REQUESTS] > self._limit else 0
