"""Read an OpenAPI document in JSON as its operations and the fields of its schemas."""

import re
from collections.abc import Iterator
from typing import Any

from kg_action.analysis.review.model import Aspect

_START = re.compile(rb'"(?:openapi|swagger)"\s*:\s*"\d')
_VERBS = ("get", "put", "post", "delete", "patch", "head", "options")

Part = tuple[tuple[Aspect, str], str]


def is_open_api(content: bytes) -> bool:
    return bool(_START.search(content.replace(b"\0", b"")))


def in_open_api(document: Any) -> Iterator[Part]:
    for path, item in document.get("paths", {}).items():
        for verb, operation in ((verb, item[verb]) for verb in _VERBS if verb in item):
            route = f"{verb.upper()} {path}"
            yield (Aspect.OPERATION, route), f"{route} {operation.get('operationId', '')}".rstrip()
            for parameter in operation.get("parameters", ()):
                name = f"{parameter.get('name') or _type(parameter)} of {route}"
                yield (Aspect.PARAMETER, name), name
            if body := operation.get("requestBody"):
                yield (Aspect.BODY, route), f"{_content(body)} of {route}"
            for status, response in operation.get("responses", {}).items():
                if response.get("content"):
                    yield (Aspect.RESPONSE, f"{route} {status}"), f"{_content(response)} of {route}"
    for owner, schema in (document.get("components", {}).get("schemas") or document.get("definitions", {})).items():
        yield (Aspect.SCHEMA, owner), owner
        for name, field in schema.get("properties", {}).items():
            yield (Aspect.FIELD, f"{owner}.{name}"), f"{owner}.{name}: {_type(field)}"


def _content(body: Any) -> str:
    return next((_type(each.get("schema", {})) for each in body.get("content", {}).values()), _type(body))


def _type(schema: Any) -> str:
    own = schema.get("$ref", "").rpartition("/")[2] or str(schema.get("type", "object"))
    own += f" ({schema['format']})" if "format" in schema else ""
    return f"{own} of {_type(schema['items'])}" if "items" in schema else own
