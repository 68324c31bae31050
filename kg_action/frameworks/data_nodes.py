"""Make nodes for database tables and configuration keys. No file declares one, and no row of the graph holds one."""

from kg_action.graph.model import Node

TABLE = "table"
PROPERTY = "property"
DATA_KINDS = (TABLE, PROPERTY)
_PREFIXES = (f"{TABLE}:", f"{PROPERTY}:")


def data_node(kind: str, name: str, file: str = "", line: int = 0) -> Node:
    """A key has a place only as a row of an answer or as a change."""
    return Node(f"{kind}:{name}", kind, name, file, line)


def is_data(node_id: str) -> bool:
    return node_id.startswith(_PREFIXES)


def node_for(data_id: str) -> Node:
    kind, _, name = data_id.partition(":")
    return data_node(kind, name)
