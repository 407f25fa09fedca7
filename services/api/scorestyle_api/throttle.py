"""A limit on each client's requests."""

import math
import secrets
import threading
import time
from multiprocessing.managers import BaseManager

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter


class Throttle:
    """Counts requests in this process's memory."""

    def __init__(self, requests_per_minute: int) -> None:
        self._rate = RateLimitItemPerMinute(requests_per_minute)
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    def seconds_to_wait(self, client: str) -> int:
        """Count a request. Return 0 if it may go ahead."""
        if self._limiter.hit(self._rate, client):
            return 0
        reset_time = self._limiter.get_window_stats(self._rate, client).reset_time
        return max(math.ceil(reset_time - time.time()), 1)


def shared_with_forks(throttle: Throttle) -> Throttle:
    """Return a proxy through which processes forked from this one all count in one place."""

    class Counting(BaseManager):
        pass

    Counting.register("throttle", lambda: throttle)
    key = secrets.token_bytes()
    server = Counting(("127.0.0.1", 0), key).get_server()
    threading.Thread(target=server.serve_forever, daemon=True).start()
    client = Counting(server.address, key)
    client.connect()
    return client.throttle()  # type: ignore[attr-defined]
