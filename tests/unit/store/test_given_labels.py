import pytest

from scorestyle.store.given_labels import GivenLabels

GIVERS = {"s": "source", "t": "table", "c": "command"}


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        ("s1=A s2=B", "B"),
        ("s2=B s1=A", "B"),
        ("s1=A s2=", None),
        ("s1=A t2=B s3=A", "B"),
        ("s1=A t2=B s3=", "B"),
        ("s1=A t2=B s3=C", "C"),
        ("t1=B s2=A s3=A", "B"),
        ("s2=A t1=B", "B"),
        ("t2=B t1=A", "B"),
        ("s1=A t2=", "A"),
        ("s1=A t2=B t3=", "A"),
        ("t1=A c2=B t3=A t4=", "B"),
        ("t1=A c2=B t3=C", "C"),
        ("s1=A c2=B t3=C s4=A", "C"),
        ("c2=B t1=C s1=D", "B"),
        ("s1=A c2= s3=A", ""),
        ("s1=A t1=B s2=C t2=B", "B"),
        ("s1=A t1=B s2=C s3=C t3=B", "B"),
    ],
)
def test_which_statement_prevails(statements, expected):
    """Each is its giver's initial, the time at which it was asked for, and its value."""
    given = GivenLabels()
    for giver, at, _, *value in statements.split():
        given.state({"name": "".join(value)}, by=GIVERS[giver], at=int(at))
    assert given.values.get("name") == expected


def test_a_scheduled_crawl_s_changed_cell_undoes_nothing():
    given = GivenLabels()
    given.state({"name": "A"}, by="source", at=1)
    given.state({"name": "B"}, by="command", at=2)
    given.state({"name": "C"}, by="source", at=3, may_undo=False)
    assert given.values == {"name": "B"}


def test_another_source_s_value_is_no_changed_cell():
    given = GivenLabels.from_json({"name": "A"}, {})  # as an upgrade leaves it
    given.state({"name": "B"}, by="command", at=1)
    for at, cell in enumerate((1, 2, 1), 2):
        given.state({"name": f"from {cell}"}, by="source", at=at, cell=cell)
    assert GivenLabels.from_json(given.values, given.to_json()).values == {"name": "B"}
    given.reset("name", at=9)
    assert given.values == {"name": "from 1"}
