"""The options by which ``train`` and ``evaluate`` are told what to learn."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from scorestyle.store.selection import Selection
from scorestyle_cli.options import (
    numeric_option,
    recipe_option,
    seed_option,
    selection_options,
    target_option,
)


def plan_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options of a plan to a command, which receives them as ``plan``."""

    @target_option
    @selection_options
    @recipe_option
    @click.option(
        "--family",
        multiple=True,
        metavar="NAME",
        help="Learn from this family of named features alone; repeatable, or `all`.",
    )
    @numeric_option
    @seed_option
    @wraps(command)
    def with_plan(
        target: str,
        selection: Selection,
        recipe: str,
        family: tuple[str, ...],
        numeric: bool | None,
        seed: int,
        **others: Any,
    ) -> None:
        from scorestyle.learning.recipes import parse_recipe
        from scorestyle.workflows.plans import Plan

        spec = parse_recipe(recipe, family).spec
        command(plan=Plan(target, selection, spec, numeric, seed), **others)

    return with_plan
