"""The shapes of answers. Where the core has a record, the answer has that record's fields."""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar
from urllib.parse import urlencode

from flask import request
from pydantic import BaseModel, ConfigDict

from scorestyle_api.inputs import Paging

Item = TypeVar("Item")


class Answer(BaseModel, frozen=True):
    model_config = ConfigDict(from_attributes=True, use_attribute_docstrings=True)


class Error(Answer, frozen=True):
    error: str
    """Names the cause."""


class Page(Answer, Generic[Item], frozen=True):
    items: list[Item]
    """Those on this page."""
    total: int
    """How many there are on all pages."""
    limit: int
    """The most that a page holds."""
    offset: int
    """How many come before this page."""
    next: str | None
    """The address of the next page; null on the last."""


def page_of(items: Sequence[object], total: int, paging: Paging) -> dict[str, Any]:
    """Return the fields of a :class:`Page` for the present request."""
    following = paging.offset + paging.limit
    query = urlencode({**request.args.to_dict(flat=False), "offset": following}, doseq=True)
    return {
        "items": items,
        "total": total,
        "limit": paging.limit,
        "offset": paging.offset,
        "next": f"{request.script_root}{request.path}?{query}" if following < total else None,
    }
