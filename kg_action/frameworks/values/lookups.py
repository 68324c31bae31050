"""Make the tables in which a family looks things up, so that it need not search a list for each of them."""

from collections.abc import Callable
from functools import cache

from kg_action.frameworks.values.code import Code
from kg_action.graph.model import Node
from kg_action.store.files import grouped


def methods_by_name(code: Code) -> Callable[[str, str], list[Node]]:
    """Return a function from a class and a name to the methods of that name, which reads each class once."""
    tables = cache(lambda cls: grouped((each.name, each) for each in code.hierarchy.methods(cls)))
    return lambda cls, name: tables(cls).get(name, [])
