"""A label, or the year, of many stored scores at once."""

from collections import Counter

from sqlalchemy import Connection, select

from scorestyle.store.conditions import label_column, selection_conditions
from scorestyle.store.database import as_dict
from scorestyle.store.schema.scores import entries
from scorestyle.store.selection import Selection


def score_groups(connection: Connection, selection: Selection, by: str) -> dict[int, str | None]:
    """Return one label of the selected scores by id, with its spellings merged."""
    from scorestyle.labels.spellings import merge_spellings

    query = select(entries.c.id, label_column(by))
    labels = as_dict(connection, query.where(*selection_conditions(connection, selection)))
    shown = merge_spellings(by, Counter(filter(None, labels.values()))) if by != "corpus" else {}
    return {score_id: shown.get(value, value) for score_id, value in labels.items()}


def score_years(connection: Connection, selection: Selection) -> dict[int, int]:
    """Return the year of each selected score that has one, by id."""
    query = select(*entries.c["id", "year"]).where(entries.c.year.is_not(None))
    return as_dict(connection, query.where(*selection_conditions(connection, selection)))
