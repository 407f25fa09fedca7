"""The program: its commands, and how errors become exit statuses."""

import gc
import io
import os
import sys
from importlib import import_module
from pkgutil import iter_modules

import click

from scorestyle.errors import ScorestyleError, UsageError
from scorestyle_cli import commands
from scorestyle_cli.output import say


@click.group(
    commands=[
        command
        for module in iter_modules(commands.__path__, f"{commands.__name__}.")
        for command in import_module(module.name).COMMANDS
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="scorestyle")
def scorestyle() -> None:
    """Style features of music scores in SQL, and a score's period and composer."""


def main() -> None:
    """Run the command. Status 1 means that something failed, and 2 wrong usage."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    # A short command would feel both: idle BLAS threads spinning, and collections during imports.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
    gc.set_threshold(200_000)
    try:
        scorestyle(prog_name="scorestyle")
    except ScorestyleError as error:
        say(f"error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        say(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
        sys.exit(1)
    finally:
        gc.freeze()  # spares the collection at exit
