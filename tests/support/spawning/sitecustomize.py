"""On ``PYTHONPATH``, makes Python spawn its children, as on macOS.

With ``WITHOUT_POSIX`` set, it also takes away what Windows lacks.
"""

import multiprocessing
import os
import signal
import sys

multiprocessing.set_start_method("spawn", force=True)

if os.environ.get("WITHOUT_POSIX"):
    # The standard library has code of its own for Windows, which cannot run here.
    import asyncio  # noqa: F401
    import multiprocessing.popen_spawn_posix
    import multiprocessing.resource_tracker
    import subprocess  # noqa: F401

    for module in ("fcntl", "pwd", "grp", "resource", "termios"):
        sys.modules[module] = None
    for name in ["fork", "forkpty", "register_at_fork", "setsid", "killpg", "sched_getaffinity"]:
        delattr(os, name)
    for name in [
        "HUP",
        "QUIT",
        "KILL",
        "USR1",
        "USR2",
        "ALRM",
        "CHLD",
        "PIPE",
        "WINCH",
        "TTIN",
        "TTOU",
    ]:
        delattr(signal, f"SIG{name}")
    del signal.alarm, signal.setitimer
