"""Find the parts that a schema of Avro, Protocol Buffers or OpenAPI gained or lost. Others are only named."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from kg_action.analysis.review.model import Area, Aspect, Contract, Detail, Shape, Verb, changed, differences, file_node
from kg_action.analysis.review.open_api import Part, in_open_api, is_open_api
from kg_action.analysis.view import View
from kg_action.java.syntax.decoding import decode_source

SCHEMAS = (".proto", ".avsc", ".avdl", ".graphql", ".graphqls", ".thrift", ".wsdl", ".xsd")
_NO_DEFAULT = ", with no default"
_MAY_BE_OPEN_API = re.compile(r"(?i:api|swagger).*\.json\Z")  # Other JSON, such as the graph, may be large.
_DEEPEST = 100
_PROTO_NOISE = re.compile(r""""(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)""")
_PROTO_OPTIONS = re.compile(r"\[[^\[\]]*\]")
_PROTO_FIELD = re.compile(r"(?!option )(?P<type>[^=]*?) ?\b(?P<name>\w+) ?= ?(?P<number>-?\w+)")


def changed_schemas(files: Mapping[str, Verb], *, base: View, head: View) -> Iterator[Contract]:
    for path, verb in ((path, verb) for path, verb in files.items() if path.endswith(SCHEMAS)):
        details = _details(path, base, head) if verb is Verb.CHANGED else []
        yield changed(Area.MESSAGE, path.rpartition("/")[2], file_node(path), details, verb)


def changed_open_api(files: Mapping[str, Verb], *, base: View, head: View) -> Iterator[Contract]:
    """A project may hold one document for all its routes, and one for each group. Each change is said once."""
    paths = [path for path, verb in files.items() if _MAY_BE_OPEN_API.search(path) and verb is Verb.CHANGED]
    said = set[Detail]()
    for path, content in zip(paths, head.require_sources().snapshot.read_others(paths), strict=True):
        if isinstance(content, bytes) and is_open_api(content):
            details = [each for each in _details(path, base, head) if each not in said]
            said.update(each for each in details if each.aspect is not Aspect.UNREAD)
            yield from [changed(Area.ROUTE, path.rpartition("/")[2], file_node(path), details)] * bool(details)


def _details(path: str, base: View, head: View) -> list[Detail]:
    """Where a schema cannot be read, its own compiler says what is wrong with it."""
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return list(differences(_shape(base, path), _shape(head, path), _breaks))
    return [Detail(Aspect.UNREAD)]


def _breaks(detail: Detail) -> bool:
    """Whether a new type still reads old data depends on rules that are not modelled, so that gets no mark."""
    is_gone = not detail.after and detail.aspect not in (Aspect.PARAMETER, Aspect.BODY, Aspect.RESPONSE, Aspect.SCHEMA)
    return is_gone or (not detail.before and detail.after.endswith(_NO_DEFAULT))


def _shape(view: View, path: str) -> Shape:
    [content] = view.require_sources().snapshot.read_others([path])
    if not isinstance(content, bytes):
        raise LookupError(path)
    if path.endswith((".avsc", ".json")):
        return dict((_in_avro if path.endswith(".avsc") else in_open_api)(json.loads(content)))
    return dict(_in_proto(decode_source(content, None).text)) if path.endswith(".proto") else {}


def _in_avro(schema: Any) -> Iterator[Part]:
    if isinstance(schema, list):
        yield from (part for each in schema for part in _in_avro(each))
    elif isinstance(schema, dict):
        for field in schema.get("fields", ()):
            name = f"{schema['name']}.{field['name']}"
            yield (Aspect.FIELD, name), f"{name}: {_avro_type(field['type'])}{_NO_DEFAULT * ('default' not in field)}"
            yield from _in_avro(field["type"])
        yield from (
            ((Aspect.VALUE, name), name) for name in (f"{schema['name']}.{each}" for each in schema.get("symbols", ()))
        )
        yield from _in_avro(schema.get("items") or schema.get("values"))


def _avro_type(schema: Any) -> str:
    if isinstance(schema, list):
        return " or ".join(map(_avro_type, schema))
    if not isinstance(schema, dict):
        return str(schema).rpartition(".")[2]
    inner = schema.get("items") or schema.get("values")
    own = _avro_type(schema.get("logicalType") or schema.get("name") or schema["type"])
    return f"{own} of {_avro_type(inner)}" if inner else own


def _in_proto(text: str) -> Iterator[Part]:
    """A field is known by its number, as on the wire."""
    around: list[list[str]] = []
    pieces = re.split(r"([;{}])", _PROTO_OPTIONS.sub(" ", _PROTO_NOISE.sub(" ", text)))
    for piece, end in zip(pieces[::2], pieces[1::2], strict=False):
        words = piece.split()
        if end == "{":
            around.append(words)
            if len(around) > _DEEPEST:
                break
        elif end == "}":
            around.pop()
        elif around and around[-1][:1] != ["option"] and (field := _PROTO_FIELD.fullmatch(" ".join(words)[:1000])):
            owner = ".".join(each[1] for each in around if each[0] != "oneof")
            aspect, kind = (Aspect.FIELD, f": {field['type']}") if field["type"] else (Aspect.VALUE, "")
            yield (aspect, f"{owner} {field['number']}"), f"{owner}.{field['name']}{kind} = {field['number']}"
    if around:
        raise ValueError("a block does not end")
