"""Invented contemporaries: one manner, in which each has melodic habits of their own."""

import random

from tests.support.corpus import write_folder

_NAMES = [*"CDEFGAB", *"cdefgab", *(2 * letter for letter in "cdefgab")]
_MOVES = (-4, -3, -2, -1, 0, 1, 2, 3, 4)


def school_piece(composer, seed, notes=240, header=""):
    """Return the bytes of a kern melody that depends only on the arguments."""
    habits, chance = random.Random(composer), random.Random(f"{composer} {seed}")
    moves = [habits.random() ** 2 for _ in _MOVES]
    values = [habits.random() for _ in range(3)]
    lines, degree = [*filter(None, [header]), "**kern", "*M4/4"], 10
    for at in range(notes):
        if at % 6 == 0:
            lines.append(f"={at // 6 + 1}")
        degree = (degree + chance.choices(_MOVES, moves)[0]) % len(_NAMES)
        lines.append(chance.choices(("2", "4", "8"), values)[0] + _NAMES[degree])
    return "\n".join([*lines, "*-", ""]).encode()


def write_school(folder, composers=("Alpha", "Beta", "Gamma", "Delta", "Epsilon"), works=8):
    """Write works of two movements, dated 1480 to 1515, with a ``labels.csv``."""
    files, rows = {}, ["path,composer,work,year"]
    for composer in composers:
        for seed in range(2 * works):
            path = f"{composer.lower()}/{seed}.krn"
            files[path] = school_piece(composer, seed)
            rows.append(f"{path},{composer},{composer}-{seed // 2},{1480 + seed // 2 * 5}")
    return write_folder(folder, {**files, "labels.csv": "\n".join(rows).encode()})
