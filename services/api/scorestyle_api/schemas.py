"""JSON schemas in which each field has its description, also those from the core's dataclasses."""

import ast
import inspect
import textwrap
from itertools import pairwise
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue


class DescribedSchemas(GenerateJsonSchema):
    """Pydantic reads the docstrings under a model's own fields; this reads the others too."""

    def model_schema(self, schema: Any) -> JsonSchemaValue:
        return _described(super().model_schema(schema), schema["cls"])

    def dataclass_schema(self, schema: Any) -> JsonSchemaValue:
        return _described(super().dataclass_schema(schema), schema["cls"])


def _described(schema: JsonSchemaValue, kind: type) -> JsonSchemaValue:
    for base in kind.__mro__:
        if "__dataclass_fields__" in vars(base):
            for name, text in _field_docstrings(base).items():
                schema.get("properties", {}).get(name, {}).setdefault("description", text)
    return schema


def _field_docstrings(kind: type) -> dict[str, str]:
    (definition,) = ast.parse(textwrap.dedent(inspect.getsource(kind))).body
    docstrings = {}
    for pair in pairwise(ast.iter_child_nodes(definition)):
        match pair:
            case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                docstrings[name] = inspect.cleandoc(text)
    return docstrings
