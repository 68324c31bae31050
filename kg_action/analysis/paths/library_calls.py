"""Say what a call into the JDK or a library does with the objects that it is given, as far as its name tells."""

import re

from kg_action.graph import ids
from kg_action.graph.description import DescribedCall
from kg_action.store.hierarchy import simple_name


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These methods of a container put their last argument into it.
ADDING = _names("add addAll addFirst addLast addIfAbsent offer push put putAll putIfAbsent set")
LOOKING_UP = _names("get getOrDefault getIfPresent select remove computeIfAbsent")
TAKING_OUT = _names("remove poll take pop pollFirst removeFirst getAndSet drainTo")
# These return what their receiver holds.
OF_RECEIVER = (
    LOOKING_UP
    | TAKING_OUT
    | _names(
        "stream parallelStream orderedStream values iterator next getValue getFirst getLast entrySet filter sorted peek"
        " distinct findFirst findAny orElse orElseThrow toList toArray collect getIfAvailable getObject"
        " reversed element"
    )
)
# These return what they are given, perhaps in a container.
OF_ARGUMENTS = _names(
    "of ofNullable asList copyOf singleton singletonList requireNonNull checkNotNull unmodifiableList unmodifiableSet"
    " unmodifiableMap unmodifiableCollection synchronizedList orElse getOrDefault fromIterable just newArrayList"
    " requireNonNullElse firstNonNull defaultIfNull"
)
# These return an object that runs the function later.
WRAPPING = _names("build memoize withInitial andThen compose negate reversed thenComparing comparing")
# These run a function at once, whatever their receiver is.
VISITING = _names("forEach forEachOrdered ifPresent ifPresentOrElse")
# These only compare or print an object.
LOOKING = _names(
    "remove contains containsValue indexOf equals hashCode toString getClass valueOf format isNull nonNull notNull"
    " trace debug info warn error"
)

_CONTAINER = re.compile(
    r"(List|Set|[mM]ap|Queue|Deque|Stack|Vector|Collection|Iterable|Iterator|Stream|Optional|Reference|Entry|Cache)$"
)
_REGISTERING = re.compile(r"(add|set|register)[A-Z].*|add|register")


def is_container(spelt: str) -> bool:
    return bool(_CONTAINER.search(simple_name(spelt)))


def is_queue(spelt: str) -> bool:
    return simple_name(spelt).endswith(("Queue", "Deque"))


def is_of_jdk(call: DescribedCall) -> bool:
    return all(target.startswith("java.") for target in call.targets)


def is_setting(call: DescribedCall) -> bool:
    return bool(re.match("(?:add|set)[A-Z]", call.name))


def registers(call: DescribedCall) -> bool:
    """Say whether the library keeps what it is given, for events of its own. A future is part of its caller's work."""
    if call.name == ids.CONSTRUCTOR_NAME:
        return not is_of_jdk(call) and simple_name(call.receiver).endswith(("Bean", "Registration", "Holder"))
    is_of_future = call.name == "addCallback" or any(part in call.receiver for part in ("Future", "Promise"))
    return bool(_REGISTERING.fullmatch(call.name)) and not is_of_future
