"""Name classes as the tables of conventions do."""

from kg_action.graph.model import Node


def in_package(package: str, *names: str) -> tuple[str, ...]:
    return tuple(f"{package}.{name}" for name in names)


def in_jakarta(*names: str) -> tuple[str, ...]:
    return tuple(f"{root}.{name}" for name in names for root in ("jakarta", "javax"))


def class_around(node: Node) -> str:
    """Return the class of a member. A type is its own."""
    return node.id if node.is_type else node.owner
