"""Find the table or the configuration key that a symbol names, or those with similar names."""

import difflib
import re

from kg_action.analysis.view import View
from kg_action.answers.lookup.scopes import files_meant
from kg_action.frameworks.data_nodes import DATA_KINDS, PROPERTY, TABLE, data_node, is_data
from kg_action.graph.model import Node

# Most misses are meant as Java, and must not pay for finding tables and keys. So a bare name must look like one.
_BARE = {
    TABLE: re.compile(r"(?:[a-z]\w*\.)?[a-z][a-z0-9_]*|[A-Z][A-Z0-9_]+"),
    PROPERTY: re.compile(r"[a-z][a-z0-9_-]*(?:\.[a-z0-9][\w\[\]-]*)*(?:\.\*)?|[A-Z][A-Z0-9_]+"),
}
_NEAR_NAMES = 8


def look_up_data(view: View, symbol: str) -> list[Node]:
    """Without its prefix, a name that a package or a folder has too means that."""
    readings = _readings(view, symbol)
    if any(is_bare for *_, is_bare in readings) and files_meant(view, symbol)[1]:
        return []
    found = []
    for kind, name, is_bare in readings:
        if kind == TABLE:
            # With a dot, a bare name is more likely a key or a member than a table in its schema.
            known = None if is_bare and "." in name and "_" not in name else view.wiring.tables.named(name)
        else:
            known = view.wiring.keys.named(name, in_any_file=not is_bare)
        found += [data_node(kind, known)] if known else []
    return found


def near_data(view: View, symbol: str) -> list[Node]:
    """A name that holds the asked one is near too, and so is the table of an entity of that name."""
    found = []
    for kind, name, is_bare in _readings(view, symbol):
        known = view.wiring.tables.names if kind == TABLE else set(view.wiring.keys.configuring.values())
        plain = {_plain(each): each for each in sorted(known)}
        holding = [] if is_bare or not _plain(name) else sorted((e for e in plain if _plain(name) in e), key=len)
        close = difflib.get_close_matches(_plain(name), plain, _NEAR_NAMES, 0.85 if is_bare else 0.7)
        entities = [node for node in view.store.named(name) if node.is_type] if kind == TABLE else []
        names = [table for node in entities for table in view.wiring.tables_of(node)]
        names += [plain[each] for each in (*close[:3], *holding, *close)]
        found += [data_node(kind, each) for each in list(dict.fromkeys(names))[:_NEAR_NAMES]]
    return found


def data_name_in(symbol: str) -> str:
    """Take a key out of a placeholder or a line of a file, and leave its value behind."""
    name = symbol.partition(":")[2] if is_data(symbol) else symbol
    return re.split(r"[:=}]", name.strip().removeprefix("${"))[0].strip()


def _readings(view: View, symbol: str) -> list[tuple[str, str, bool]]:
    """Give each kind that the symbol may be of its name, and whether the prefix was left out."""
    if view.sources is None:
        return []
    if (kind := PROPERTY if symbol.startswith("${") else symbol.partition(":")[0]) in DATA_KINDS and kind != symbol:
        return [(kind, data_name_in(symbol), False)]
    return [(kind, symbol, True) for kind in DATA_KINDS if _BARE[kind].fullmatch(symbol)]


def _plain(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "")
