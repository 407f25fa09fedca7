"""Declaring routes: what they answer, and how they refuse."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

import flask
from pydantic import BaseModel
from pydantic_core import to_json

View = Callable[..., Any]


class HTTPError(Exception):
    """A refusal. Its answer is ``{"error": message}`` with the fields of ``extra_data``."""

    def __init__(
        self,
        status: int,
        message: str,
        *,
        headers: Mapping[str, str] | None = None,
        extra_data: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(message)
        self.status, self.headers, self.extra_data = status, headers or {}, extra_data or {}


class Blueprint(flask.Blueprint):
    """Routes that the OpenAPI document lists under ``tag``."""

    def __init__(self, name: str, import_name: str, *, tag: str) -> None:
        super().__init__(name, import_name)
        self.tag = tag

    def output(
        self, model: type[BaseModel], status_code: int = 200, *, as_is: bool = False
    ) -> Callable[[View], View]:
        """Send a view's result as JSON of this shape. Headers may follow the result in a pair.

        ``as_is`` spares a large result the conversion: it must have just the model's fields.
        """

        def decorate(view: View) -> View:
            @wraps(view)
            def answering(**arguments: Any) -> flask.Response:
                result = view(**arguments)
                value, headers = result if isinstance(result, tuple) else (result, None)
                shaped = value if as_is else model.model_validate(value)
                body = to_json(shaped, by_alias=True, inf_nan_mode="null") + b"\n"
                return flask.Response(body, status_code, headers, mimetype="application/json")

            return self.doc(answer=(status_code, model))(answering)

        return decorate

    def doc(self, **facts: Any) -> Callable[[View], View]:
        """Note facts for :mod:`scorestyle_api.openapi`, such as ``responses`` that are not JSON."""

        def decorate(view: View) -> View:
            view.__dict__["openapi"] = {**getattr(view, "openapi", {}), **facts}
            return view

        return decorate
