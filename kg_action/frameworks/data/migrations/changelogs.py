"""Read a Liquibase changelog in any of its formats as the `changeSet` elements that it would have in XML."""

import re

from kg_action.project.xml_files import Element, MalformedXml, read_xml

_ROOT = "databaseChangeLog"
_XML_ROOT = re.compile(rf"<(?:\w+:)?{_ROOT}\b")
_YAML_ROOT = re.compile(rf"""^[ \t{{"']*{_ROOT}["']?[ \t]*:""", re.MULTILINE)
_SURROGATE = re.compile(r"\\u[dD](?=[89a-fA-F])")
_DEEPEST = 100

_FORMATTED = re.compile(r"\s*--\s*liquibase\s+formatted", re.IGNORECASE)
_CHANGE_SET = re.compile(r'^[ \t]*--[ \t]*changeset[ \t]+("[^"\n]*"|[^:\n]*):[ \t]*("[^"\n]*"|\S+)(.*)', re.I | re.M)
_ATTRIBUTE = re.compile(r"\b(runOnChange|runAlways|ignore):(\w+)", re.IGNORECASE)
_VALID_CHECKSUM = re.compile(r"^[ \t]*--[ \t]*validCheckSum", re.IGNORECASE | re.MULTILINE)
_NOT_SQL = re.compile(
    r"^[ \t]*(?:--[ \t]*ignoreLines:start.*?(?:ignoreLines:end|\Z)|/\*\s*liquibase\s+rollback.*?(?:\*/|\Z)"
    r"|--[ \t]*(?:rollback|comment:|precondition|validCheckSum|property )[^\n]*)",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)


class Unreadable(Exception):
    """The file looks like a changelog, but is malformed."""


def is_formatted_sql(text: str) -> bool:
    return bool(_FORMATTED.match(text))


def change_sets(path: str, text: str) -> list[Element]:
    """Any other file has none."""
    if path.lower().endswith(".sql"):
        return _formatted_sql(text)
    if path.lower().endswith(".xml"):
        try:
            root = read_xml(text, [_ROOT]) if _XML_ROOT.search(text) else None
        except MalformedXml as error:
            raise Unreadable from error
    else:
        root = _yaml_root(text) if _YAML_ROOT.search(text) else None
    return [each for each in root.children if each.name == "changeSet"] if root else []


def _formatted_sql(text: str) -> list[Element]:
    found, line = [], 1
    pieces = _CHANGE_SET.split(text)
    for before, author, identifier, rest, body in zip(*(pieces[start::4] for start in range(5)), strict=False):
        line += before.count("\n")
        sql = _NOT_SQL.sub(lambda skipped: "\n" * skipped[0].count("\n"), body)
        attributes = {"id": identifier.strip('"'), "author": author.strip('"')} | dict(_ATTRIBUTE.findall(rest))
        if _VALID_CHECKSUM.search(body):
            attributes["validCheckSum"] = ""
        found.append(Element("changeSet", attributes, line, [Element("sql", {}, line, [sql])]))
    return found


def _yaml_root(text: str) -> Element | None:
    """Work from events, since the library's composer recurses without a limit. Only aliases of scalars are followed."""
    import yaml

    document = Element("", {}, 0, [])
    around = [(document, False)]  # Each open collection has the element that it fills, and whether it is a mapping.
    anchors, key, key_line = dict[str | None, str](), "", 0
    try:
        # JSON writes some characters as two surrogates, which YAML refuses. Private characters stand in for them.
        for event in yaml.parse(_SURROGATE.sub(r"\\uE", text), yaml.CSafeLoader):
            element, is_mapping = around[-1]
            line = event.start_mark.line + 1 if event.start_mark else 0
            if isinstance(event, yaml.ScalarEvent | yaml.AliasEvent):
                value = event.value if isinstance(event, yaml.ScalarEvent) else anchors.get(event.anchor, "")
                anchors[event.anchor] = value
                if is_mapping and not key:
                    key, key_line = value, line
                    continue
                _set(element, key, value, line + (getattr(event, "style", "") in ("|", ">")))
            elif isinstance(event, yaml.CollectionStartEvent):
                if key not in ("", "changes", "columns"):  # XML has no element for these lists, nor for a list's item.
                    parent, element = element, Element(key, {}, key_line, [])
                    parent.content.append(element)
                around.append((element, isinstance(event, yaml.MappingStartEvent)))
            elif isinstance(event, yaml.CollectionEndEvent):
                around.pop()
            key = ""
            if len(around) > _DEEPEST:
                raise Unreadable
    except yaml.YAMLError:
        raise Unreadable from None
    return next((each for each in document.children if each.name == _ROOT), None)


def _set(element: Element, key: str, value: str, line: int) -> None:
    if key == "sql" and element.name != "sql":
        element.content.append(Element(key, {}, line, [value]))
    elif key in ("sql", "selectQuery", "procedureBody", "procedureText"):
        element.content.append(value)
        element.line = line if key == "sql" else element.line
    elif key != "comment":
        element.attributes[key] = value
