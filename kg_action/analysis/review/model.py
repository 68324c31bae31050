"""What a review finds, as data. The comment and `impact --base` each put it into words."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum
from typing import NamedTuple

from kg_action.graph.flaws import Cause
from kg_action.graph.model import FILE, Node


class Broken(NamedTuple):
    node: Node
    line: int
    cause: Cause
    subject: str


class Area(Enum):
    """These are in the order in which they are shown."""

    ROUTE = "route"
    TABLE = "table"
    MESSAGE = "message"
    KEY = "key"
    JOB = "job"
    API = "api"
    BUILD = "build"


class Verb(Enum):
    REMOVED = "removed"
    RENAMED = "renamed"
    MOVED = "moved"
    CHANGED = "changed"
    ADDED = "added"


class Aspect(Enum):
    """Each value is the word that is shown."""

    PARAMETER = "parameter"
    PARAMETER_NAME = "parameter name"
    HEADER = "header"
    COOKIE = "cookie"
    BODY = "body"
    BODY_FIELD = "body field"
    RESPONSE = "response"
    RESPONSE_FIELD = "response field"
    AUTHORIZATION = "authorization"
    NAME = "name"
    OWNER = "owner"
    PACKAGE = "package"
    MODULE = "module"
    TYPE = "type"
    RESULT = "result"
    VISIBILITY = "visibility"
    MODIFIER = "modifier"
    EXCEPTION = "exception"
    SUPERTYPES = "supertypes"
    ANNOTATION = "annotation"
    MEMBER = "member"
    OPERATION = "operation"
    SCHEMA = "schema"
    SCENARIO = "scenario"
    TEXT = "text"
    FIELD = "field"
    VALUE = "value"
    SENDER = "sender"
    TRIGGER = "trigger"
    READER = "reader"
    TABLE = "table"
    COLUMN = "column"
    MAPPED_COLUMN = "mapped column"
    INDEX = "index"
    CONSTRAINT = "constraint"
    DEPENDENCY = "dependency"
    MANAGED = "managed version"
    PARENT = "parent"
    LIBRARY = "catalog's library"
    PLUGIN = "plugin"
    # These say all by themselves, and the text that follows one is in `after`.
    NEW_VALUE = "is set differently"
    NEW_ARGUMENTS = "has other arguments in"
    REORDERS = "has its parameters in another order"
    DESCRIBED_AS = "described as"
    CALLS = "calls"
    DECLARED_AS = "declared as"
    NOW_CALLS = "now calls"
    NO_LONGER_CALLS = "no longer calls"
    STUBS = "stubs or verifies"
    NOW_STUBS = "now stubs or verifies"
    NO_LONGER_STUBS = "no longer stubs or verifies"
    MOCKS = "has fields that mock"
    OVERLOAD_STAYS = "another overload remains"
    INHERITED = "is now inherited"
    STILL_READ = "is still read by"
    NO_LONGER_SENT = "is no longer sent by"
    MUST_IMPLEMENT = "must be implemented"
    ALTERS_COLUMN = "alters column"
    DEFINES = "defines"
    DROPS = "drops"
    INSERTS = "inserts rows into"
    UPDATES = "updates rows of"
    DELETES = "deletes rows of"
    REWRITES_HISTORY = "changes the checksum of an existing migration"
    UNREAD = "could not be read"


REQUIRED = ", required"  # This ends the text of what a request must hold.
SENTENCES = frozenset(list(Aspect)[list(Aspect).index(Aspect.NEW_VALUE) :])


class Detail(NamedTuple):
    """With no `before` the thing was added, and with no `after` it was dropped."""

    aspect: Aspect
    before: str = ""
    after: str = ""
    breaks: bool = False


class Contract(NamedTuple):
    area: Area
    verb: Verb
    name: str
    place: Node  # This is the base's if the contract was removed.
    details: Sequence[Detail] = ()
    breaks: bool = False  # A client that relied on the base may now fail.


def changed(area: Area, name: str, place: Node, details: Sequence[Detail], verb: Verb = Verb.CHANGED) -> Contract:
    ordered = sorted(details, key=lambda each: not each.breaks)
    return Contract(area, verb, name, place, ordered, any(each.breaks for each in details))


def file_node(path: str, line: int = 0) -> Node:
    return Node(f"file:{path}", FILE, path.rpartition("/")[2], path, line)


Shape = Mapping[tuple[Aspect, str], str]  # Each part, by its aspect and a key, has the text that describes it.


def differences(old: Shape, new: Shape, breaks: Callable[[Detail], bool]) -> Iterator[Detail]:
    for key in {**new, **old}:
        if old.get(key) != new.get(key):
            detail = Detail(key[0], old.get(key, ""), new.get(key, ""))
            yield detail._replace(breaks=breaks(detail))


def in_words(aspect: Aspect, before: str, after: str) -> str:
    """The texts come ready to print, since the comment quotes them and an answer does not."""
    if aspect in SENTENCES:
        return f"{aspect.value} {after}".rstrip()
    if aspect in (Aspect.NAME, Aspect.OWNER):
        return f"was {'in ' * (aspect is Aspect.OWNER)}{before}"
    if before and after:
        return f"{aspect.value} {before} → {after}"
    return f"{'adds' if after else 'drops'} {aspect.value} {after or before}"
