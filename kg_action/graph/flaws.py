"""The ways in which code can be broken. No record holds a flaw: they are sought only where a change may cause one."""

from enum import Enum
from typing import NamedTuple

UNCHECKED = ("java.lang.RuntimeException", "java.lang.Error")  # Nobody must handle what is below these.


class Cause(Enum):
    MISSING = "missing"
    ARGUMENTS = "arguments"
    ACCESS = "access"
    OUT_OF_SIGHT = "out-of-sight"
    NO_INSTANCE = "no-instance"
    WRONG_TYPE = "wrong-type"
    NO_RESULT = "no-result"
    NO_CASE = "no-case"
    UNHANDLED = "unhandled"
    ABSTRACT = "abstract"
    UNIMPLEMENTED = "unimplemented"
    OVERRIDES_NOTHING = "overrides-nothing"
    CLASH = "clash"
    # The compiler accepts these.
    NO_STATEMENT = "no-statement"
    NO_SENDER = "no-sender"
    NO_ROUTE = "no-route"


# Each stands between the name of what is broken and the flaw's subject.
PHRASES = {
    Cause.MISSING: "uses the missing",
    Cause.ARGUMENTS: "passes the wrong arguments to",
    Cause.ACCESS: "has no access to",
    Cause.OUT_OF_SIGHT: "is in a module that does not depend on that of",
    Cause.NO_INSTANCE: "has no instance for",
    Cause.WRONG_TYPE: "has the wrong type:",
    Cause.NO_RESULT: "does not return its",
    Cause.NO_CASE: "has no case for",
    Cause.UNHANDLED: "neither catches nor declares",
    Cause.ABSTRACT: "needs the code of the abstract",
    Cause.UNIMPLEMENTED: "does not implement",
    Cause.OVERRIDES_NOTHING: "overrides nothing, in spite of its",
    Cause.CLASH: "clashes with",
    Cause.NO_STATEMENT: "has no statement in",
    Cause.NO_SENDER: "has lost its last sender of",
    Cause.NO_ROUTE: "requests the removed route",
}


class Flaw(NamedTuple):
    source: str  # This is the id of the declaration in which it stands.
    line: int
    cause: Cause
    subject: str  # This is a name to show, such as `Cart#total(List)`.
    is_sure: bool = True  # Otherwise inference may have failed, or another release of Java may have the subject.
