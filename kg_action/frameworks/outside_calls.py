"""Tell the library calls by which work leaves the application's own code: to a database, a broker or a server."""

import re
from functools import cache

from kg_action.frameworks.libraries import SPAWNING, Conduct, conduct_of
from kg_action.frameworks.values.code import Code
from kg_action.graph import ids
from kg_action.graph.model import CALLS, METHOD, Node
from kg_action.graph.references import JDK, LIBRARY, UNKNOWN_CLASS, Binding

# Libraries name the classes that talk to other systems alike.
_CLIENT = re.compile(
    r"(?:Client|Template|Operations|Sender|Producer|Stub|Connection|Statement|SqlSession|CqlSession|Channel|Bridge"
    r"|Repository|EntityManager|JobLauncher|Scheduler|Authentication(?:Manager|Provider))(?:Impl)?\Z"
)
_WITHIN = ("TransactionTemplate", "TransactionOperations", "RetryTemplate", "UriTemplate")
_PREPARING = re.compile(r"<init>|(?:set|is|add|with|new)[A-Z].*|get(?!For|Object\Z)[A-Z].*|builder|close|toString")
_FILES = tuple(f"java.nio.file.Files#{name}" for name in ("write", "copy", "move", "delete", "newOutputStream"))


def is_outside_call(binding: Binding) -> bool:
    return binding.origin in (JDK, LIBRARY) and binding.use == CALLS and _leads_outside(binding.target)


@cache
def _leads_outside(target: str) -> bool:
    cls = ids.type_name(ids.owner_of(target))
    if target.startswith(UNKNOWN_CLASS) or cls in _WITHIN or _PREPARING.fullmatch(ids.member_key(target)[:-3]):
        return False
    return bool(_CLIENT.search(cls)) or target.startswith((*_FILES, *SPAWNING)) or conduct_of(target) == Conduct.NETWORK


def is_generated(code: Code, method: Node) -> bool:
    """A library implements the interface of a repository, a mapper or a client."""
    store = code.store
    if method.kind != METHOD or not (method.is_abstract or ids.is_library_member(method.id)):
        return False
    if not method.file or store.node(method.owner).kind != "interface":
        return False
    below = map(store.node, code.hierarchy.at_or_below(method.owner))
    is_implemented = any(each.kind != "interface" and not code.is_test(each.file) for each in below)
    return not is_implemented and not store.functions_implementing(method.owner)
