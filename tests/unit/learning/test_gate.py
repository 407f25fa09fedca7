import numpy as np
import pytest

from scorestyle.learning.evaluation import gate
from scorestyle.learning.evaluation.holdout import Trial


def trial(marks, *, movements=1):
    """A mark per work: ``.`` right, ``x`` wrong, ``s`` right but learned from."""
    marks = np.array([*marks]).repeat(movements)
    rows = np.arange(len(marks))
    labels = np.array([*"ab"])[rows // movements % 2]
    errors, nowhere = (marks == "x").astype(float), np.zeros(len(rows), bool)
    return Trial(rows, labels, rows // movements, errors, nowhere, marks == "s")


@pytest.mark.parametrize(
    ("candidate", "starter", "objection"),
    [
        ("..........", "xxxxx.....", None),
        ("..........", "xx........", "not clearly better"),
        ("..........", "..........", "not clearly better"),
        # Works that the starter learned from are set aside, if enough others remain.
        ("........xxxxxx", "xxxxx...ssssss", None),
        ("......xxxxxx", "xxxxx.ssssss", "most of which the starter learned from"),
        ("............", "xxxxx.ssssss", None),
    ],
)
def test_only_a_clear_lead_displaces_the_starter(candidate, starter, objection):
    nameable = np.ones(len(starter), bool)
    found = gate.object_for_starter(trial(candidate), trial(starter), nameable)
    assert found is None if objection is None else objection in found


def test_the_movements_of_a_work_count_once():
    ours, theirs = trial("..........", movements=4), trial("xx........", movements=4)
    assert gate.object_for_starter(ours, theirs, np.ones(40, bool))
    assert gate.object_to_evidence(trial("....", movements=4))


def test_new_classes_do_not_make_up_for_losses_on_the_starters_own():
    ours, theirs = trial("x" * 6 + "." * 30), trial("." * 6 + "x" * 30)
    assert "on the classes of both" in gate.object_for_starter(ours, theirs, np.arange(36) < 6)


def test_a_successor_may_tie_but_not_lose_or_guess():
    assert gate.object_for_predecessor(trial("x......."), trial(".x......")) is None
    assert "75.0% against 87.5%" in gate.object_for_predecessor(
        trial("xx......"), trial(".x......")
    )
    assert gate.object_to_guessing(trial("xxxx......"))
    assert gate.object_to_guessing(trial("x.........")) is None
