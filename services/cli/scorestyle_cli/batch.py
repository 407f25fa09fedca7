"""How a command on many files tells of those that gave no result."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from scorestyle_cli.output import say, show_json

if TYPE_CHECKING:
    from scorestyle.sources.found import Skipped, Unreadable
    from scorestyle.workflows.files import Result

T = TypeVar("T")


def say_skipped(file: "Skipped") -> None:
    """Name a file that is no score."""
    say(f"skipped: {file.path}: {file.reason}")


class Failures:
    """Names each file that fails, and with ``as_json`` gives it a line of the output too."""

    def __init__(self, *, as_json: bool = False) -> None:
        self._as_json = as_json
        self._any = False

    def without(self, outcomes: "Iterable[Result[T] | Unreadable]") -> "Iterator[Result[T]]":
        """Yield the results, and name the failures as they come."""
        from scorestyle.workflows.files import Result

        for outcome in outcomes:
            if isinstance(outcome, Result):
                yield outcome
                continue
            self._any = True
            say(f"error: {outcome.path}: {outcome.reason}")
            if self._as_json:
                show_json({"file": outcome.path, "error": outcome.reason})

    def exit_if_any(self) -> None:
        """End with status 1 if a file has failed."""
        if self._any:
            raise SystemExit(1)
