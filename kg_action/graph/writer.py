"""Write `graph.json`: structure only, one fact a line, so that git's ordinary merge combines two branches."""

from collections.abc import Iterable
from json.encoder import encode_basestring as quoted

from kg_action.graph import ids
from kg_action.graph.model import EXTRACTED, TYPE_KINDS, FileGraph

FORMAT = 1
SPLIT_FORMAT = 2
GENERATOR = "kg-action"
SUPERTYPES_KEY = "supertypes"
INHERITED_KEY = "inherited"
FOOTER = b"\n }\n}\n"
SECTION_SEPARATOR = b",\n"


def header(extractor: int) -> bytes:
    return (
        f'{{\n "generator": "{GENERATOR}",\n "format": {FORMAT},\n "extractor": {extractor},\n "files": {{\n'.encode()
    )


def file_pieces(sections: Iterable[bytes], extractor: int) -> list[bytes]:
    """The whole file once joined, from each source file's section in path order."""
    separated = [piece for section in sections for piece in (SECTION_SEPARATOR, section)]
    return [header(extractor), *separated[1:], FOOTER]


def file_section(file: FileGraph) -> bytes:
    facts: dict[str, list[str]] = {node.id: [] for node in file.nodes}
    inherited = []
    for source, relation, target, provenance, _ in file.edges:
        owner, mark, key = target.rpartition("#")
        if mark and owner == source.rpartition("#")[0] and "/" not in key:
            target = mark + key
        fact = f"{relation} {target}" if provenance == EXTRACTED else f"{relation} {target} {provenance}"
        if source in facts:
            facts[source].append(fact)
        else:
            inherited.append(f"{source} {fact}")

    types: list[tuple[str, list[str]]] = []
    for node in file.nodes:
        if node.kind in TYPE_KINDS:
            supertypes = [_list(SUPERTYPES_KEY, facts[node.id], "    ")] if facts[node.id] else []
            types.append((f"{node.kind} {node.id}", supertypes))
        else:
            types[-1][1].append(_list(ids.member_key(node.id), facts[node.id], "    "))
    entries = [_block(key, members, "   ", "{}") for key, members in types]
    if inherited:
        entries.append(_list(INHERITED_KEY, inherited, "   "))
    # A path that is not UTF-8 holds lone surrogates, which this turns into JSON escapes.
    return _block(file.path, entries, "  ", "{}").encode("utf-8", "backslashreplace")


def _list(key: str, facts: list[str], indent: str) -> str:
    entries = [f"{indent} " + f",\n{indent} ".join(map(quoted, sorted(facts)))] if facts else []
    return _block(key, entries, indent, "[]")


def _block(key: str, entries: list[str], indent: str, brackets: str) -> str:
    # An empty block takes two lines too: edits to neighbouring members then never touch adjacent lines.
    body = ",\n".join(entries) + "\n" if entries else ""
    return f"{indent}{quoted(key)}: {brackets[0]}\n{body}{indent}{brackets[1]}"
