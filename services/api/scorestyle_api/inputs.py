"""Reading and checking what a request brings."""

import io
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import wraps
from typing import Annotated, Any, TypeVar

from flask import Flask, request
from pydantic import BaseModel, ConfigDict, Field, InstanceOf, ValidationError, WithJsonSchema
from werkzeug.datastructures import FileStorage

from scorestyle.errors import UsageError
from scorestyle.score.limits import MIB
from scorestyle.store.columns import MAX_ID
from scorestyle_api.memory import is_large
from scorestyle_api.resources import resources
from scorestyle_api.routing import Blueprint, HTTPError, View

MAX_FILES = 5000
MAX_PAGE_SIZE = 1000
_MAX_JSON_BYTES = 64 * 1024
_MULTIPART = "multipart/form-data"

Parsed = TypeVar("Parsed", bound="Input")
Upload = Annotated[InstanceOf[FileStorage], WithJsonSchema({"type": "string", "format": "binary"})]


class Input(BaseModel):
    """A misspelt name is refused, since ignoring it would answer another question."""

    model_config = ConfigDict(
        extra="forbid", str_strip_whitespace=True, use_attribute_docstrings=True
    )


class Paging(Input):
    limit: int = Field(50, ge=1, le=MAX_PAGE_SIZE)
    """How many items to return."""
    offset: int = Field(0, ge=0, le=MAX_ID)
    """How many to pass over."""


def install(app: Flask) -> None:
    """Limit the size of requests."""
    app.config["MAX_FORM_PARTS"] = MAX_FILES + 10  # and the fields beside them

    @app.before_request
    def limit_body() -> None:
        upload_bytes = resources.settings.max_upload_mb * MIB
        is_upload = request.mimetype == _MULTIPART
        request.max_content_length = upload_bytes if is_upload else _MAX_JSON_BYTES


def body_limits() -> str:
    """Say what a request may hold."""
    if request.mimetype != _MULTIPART:
        return f"the limit is {_MAX_JSON_BYTES // 1024} KiB; files travel as {_MULTIPART}"
    return (
        f"an upload may have {resources.settings.max_upload_mb} MiB "
        f"(SCORESTYLE_MAX_UPLOAD_MB) in at most {MAX_FILES:,} files"
    )


def takes_query(blueprint: Blueprint, model: type[Input]) -> Callable[[View], View]:
    """Document a view's query string, and hand it over checked as ``query``."""

    def read() -> Input:
        return _checked(model, _fields(model, request.args))

    return _taking(blueprint, "query", read, model)


def takes_body(
    blueprint: Blueprint, *, form: type[Input] | None = None, json: type[Input] | None = None
) -> Callable[[View], View]:
    """Document a view's multipart or JSON body, and hand it over checked as ``body``.

    A form's text fields may also come in the query string.
    """
    models = {kind: m for kind, m in {_MULTIPART: form, "application/json": json}.items() if m}

    def read() -> Input:
        if json and request.is_json:
            return _checked(json, request.get_data())
        if form and request.mimetype == _MULTIPART:
            return _checked(form, _fields(form, request.args, request.form, request.files))
        ways = [f"{_MULTIPART} with the field `file`"] * bool(form)
        ways += ["application/json"] * bool(json)
        raise HTTPError(
            415 if request.mimetype else 400, f"send the body as {' or as '.join(ways)}"
        )

    return _taking(blueprint, "body", read, models)


def _taking(
    blueprint: Blueprint, keyword: str, read: Callable[[], Input], models: object
) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def checked_view(**arguments: Any) -> Any:
            arguments[keyword] = read()
            with _turn_for_uploads():
                return view(**arguments)

        return blueprint.doc(**{keyword: models})(checked_view)

    return decorate


def _turn_for_uploads() -> AbstractContextManager[None]:
    uploads = [file for _, file in request.files.items(multi=True)]
    return resources.memory.turn(large=any(map(_is_large, uploads))) if uploads else nullcontext()


def _is_large(upload: FileStorage) -> bool:
    stream = upload.stream
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    large = is_large(upload.filename or "", stream, size)
    stream.seek(0)
    return large


def _fields(model: type[Input], *parts: Any) -> dict[str, Any]:
    given: dict[str, list[Any]] = {}
    for part in parts:
        for name, value in part.items(multi=True):
            # A browser sends a file field that was left blank as a file without a name.
            if not isinstance(value, FileStorage) or value.filename:
                given.setdefault(name, []).append(value)
    fields = {}
    for name, values in given.items():
        field = model.model_fields.get(name)
        takes_many = field is None or getattr(field.annotation, "__origin__", None) is list
        if len(values) > 1 and not takes_many:
            batch = "; several files go to /api/v1/classify/batch" * (name == "file")
            raise UsageError(f"`{name}` is given {len(values)} times, but only one is taken{batch}")
        fields[name] = values if takes_many else values[0]
    return fields


def _checked(model: type[Parsed], given: Mapping[str, Any] | bytes) -> Parsed:
    try:
        if isinstance(given, bytes):
            return model.model_validate_json(given, strict=True)
        return model.model_validate(given)
    except ValidationError as error:
        problems = error.errors()
        status = 400 if problems[0]["type"] == "json_invalid" else 422
        raise HTTPError(status, "; ".join(_worded(model, p) for p in problems[:5])) from None


def _worded(model: type[Input], problem: Mapping[str, Any]) -> str:
    name = f"`{problem['loc'][0]}`" if problem["loc"] else "the body"
    match problem["type"]:
        case "missing":
            return f"{name} is missing"
        case "extra_forbidden":
            return f"{name} is not known here, only {', '.join(model.model_fields)}"
        case "is_instance_of":
            return f"{name} must be a file with a name, as in curl -F file=@sonata.mxl"
        case _:
            return f"{name}: {problem['msg']}"
