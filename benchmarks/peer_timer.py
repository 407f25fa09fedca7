"""Run in a peer's environment: ``peer_timer.py FOLDER PEER``, with ``peer_bench.py`` in the folder.

For each path on standard input it prints the peer's CPU seconds, or ``failed``.
"""

import contextlib
import gc
import importlib
import sys
import time
import warnings
from pathlib import Path


def main():
    sys.path.insert(0, sys.argv[1])
    answers = sys.stdout
    with contextlib.redirect_stdout(sys.stderr):  # some peers print
        run = importlib.import_module("peer_bench").PEERS[sys.argv[2]]()
        warnings.simplefilter("ignore")
        for line in sys.stdin:
            gc.collect()
            start = time.process_time()
            try:
                run(Path(line.rstrip("\n")))
            except Exception:
                print("failed", file=answers, flush=True)
            else:
                print(time.process_time() - start, file=answers, flush=True)


if __name__ == "__main__":
    main()
