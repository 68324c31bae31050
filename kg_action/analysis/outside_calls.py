"""Tell the library calls by which work leaves the application's own code: to a database, a broker or a server."""

import re
from functools import cache

from kg_action.frameworks.libraries import SPAWNING, Conduct, conduct_of
from kg_action.graph import ids
from kg_action.graph.references import UNKNOWN_CLASS

# Libraries name the classes that talk to other systems alike.
_CLIENT = re.compile(
    r"(?:Client|Template|Operations|Sender|Producer|Stub|Connection|Statement|SqlSession|CqlSession|Channel|Bridge"
    r"|Repository|EntityManager|JobLauncher|Scheduler|Authentication(?:Manager|Provider))(?:Impl)?\Z"
)
_WITHIN = ("TransactionTemplate", "TransactionOperations", "RetryTemplate", "UriTemplate")
_PREPARING = re.compile(r"<init>|(?:set|is|add|with|new)[A-Z].*|get(?!For|Object\Z)[A-Z].*|builder|close|toString")
_FILES = tuple(f"java.nio.file.Files#{name}" for name in ("write", "copy", "move", "delete", "newOutputStream"))


@cache
def is_outside_call(target: str) -> bool:
    """Judge a method of the JDK or a library."""
    cls = ids.type_name(ids.owner_of(target))
    if target.startswith(UNKNOWN_CLASS) or cls in _WITHIN or _PREPARING.fullmatch(ids.member_key(target)[:-3]):
        return False
    return bool(_CLIENT.search(cls)) or target.startswith((*_FILES, *SPAWNING)) or conduct_of(target) == Conduct.NETWORK
