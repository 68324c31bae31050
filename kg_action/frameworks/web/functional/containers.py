"""Act out the methods of collections, maps, streams and optionals, in which code gathers its routers."""

from kg_action.frameworks.values.texts import UNKNOWN
from kg_action.frameworks.web.functional.things import MOST_ITEMS, Bag, Call, Runner, Table, Thing, distinct
from kg_action.graph import ids

_BAG_CLASSES = ("List", "Set", "Stream", "Arrays", "Optional", "Flux", "Mono", "Collections", "Deque", "Lists", "Sets")
_OF_ARGUMENTS = (
    *("of", "ofNullable", "asList", "just", "singleton", "singletonList", "empty", "emptyList", "stream", "concat"),
    *("copyOf", "fromIterable", "fromArray", "fromStream", "unmodifiableList", "newArrayList", ids.CONSTRUCTOR_NAME),
)
# A filter is not worked out, so these keep every item.
_KEEPING = (
    *("stream", "orderedStream", "parallelStream", "sorted", "distinct", "filter", "peek", "reversed"),
    *("toList", "toArray", "collect", "collectList", "findFirst", "findAny", "next", "iterator"),
)
_TAKING = ("get", "getFirst", "getLast", "getObject", "getIfAvailable", "orElseThrow", "block")
_ADDING = ("add", "addFirst", "addLast", "push", "offer")
_VISITING = ("forEach", "forEachOrdered", "ifPresent", "ifAvailable")
_FLATTENING = ("flatMap", "concatMap")
# These change a container, so they are run even if nothing needs their result.
CHANGING = frozenset((*_ADDING, *_VISITING, "addAll", "put", "putAll", "putIfAbsent", "computeIfAbsent", "merge"))


def new_container(cls: str, call: Call) -> list[Thing] | None:
    """Take a constructor or a static method of the class with this simple name."""
    name = call.written.name
    if cls.endswith("Map") and name in ("of", ids.CONSTRUCTOR_NAME):
        places = range(0, len(call.arguments) - 1, 2) if name == "of" else ()
        table = Table({key: call.argument(place + 1) for place in places for key in call.argument(place)})
        table.values |= {
            key: each for other in call.spread() if type(other) is Table for key, each in other.values.items()
        }
        return [table]
    if cls.endswith(_BAG_CLASSES) and name in _OF_ARGUMENTS:
        return [Bag([] if call.written.types == ["int"] and name == ids.CONSTRUCTOR_NAME else call.spread())]
    return None


def items_of(things: list[Thing]) -> list[Thing]:
    return [item for thing in things for item in (thing.items if type(thing) is Bag else [UNKNOWN])][:MOST_ITEMS]


def on_unknown(runner: Runner, call: Call) -> list[Thing]:
    """What is done for each item of a collection is done for an unknown one."""
    if call.written.name in (*_VISITING, *_FLATTENING, "map"):
        return on_bag(runner, Bag([]), call)
    return [UNKNOWN]


def on_bag(runner: Runner, bag: Bag, call: Call) -> list[Thing]:
    name, items = call.written.name, list(bag.items) if call.written.name not in _ADDING else []
    if name in _ADDING:
        bag.items += call.argument(-1)
    elif name == "addAll":
        bag.items = (items + items_of(call.argument(-1)))[:MOST_ITEMS]
    elif name in _KEEPING:
        return [bag]
    elif name in _TAKING:
        return [UNKNOWN] if bag.is_split else distinct(items)
    elif name in ("orElse", "orElseGet"):
        return distinct(items) or (call.argument(0) if name == "orElse" else runner.apply(call.argument(0)))
    elif name in (*_VISITING, *_FLATTENING, "map"):
        # One that seems empty may be filled by code that was not run.
        results = [each for item in items or [UNKNOWN] for each in runner.apply(call.argument(0), [item])]
        return [Bag(items_of(results) if name in _FLATTENING else results)]
    elif name == "reduce":
        has_identity = len(call.arguments) > 1
        result = call.argument(0) if has_identity else items[:1]
        for item in items[not has_identity :]:
            result = runner.apply(call.argument(int(has_identity)), result, [item])
        return result if has_identity else [Bag(result)]
    return [UNKNOWN]


def on_table(runner: Runner, table: Table, call: Call) -> list[Thing]:
    name, values = call.written.name, table.values
    if name in ("put", "putIfAbsent", "merge"):
        for key in call.argument(0):
            values[key] = [*values.get(key, ()), *call.argument(1)]
    elif name == "putAll":
        values |= {
            key: each for other in call.argument(0) if type(other) is Table for key, each in other.values.items()
        }
    elif name == "computeIfAbsent":
        for key in call.argument(0):
            values[key] = values.get(key) or runner.apply(call.argument(1), [key])
        return [each for key in call.argument(0) for each in values[key]]
    elif name == "get":
        return [each for key in call.argument(0) for each in values.get(key, [UNKNOWN])]
    elif name == "forEach":
        for key, held in list(values.items()):
            runner.apply(call.argument(0), [key], held)
    elif name == "entrySet":
        return [Bag([Table({key: held}) for key, held in values.items()])]  # An entry is a map with one key.
    elif name in ("keySet", "getKey"):
        return [Bag(list(values))] if name == "keySet" else list(values)
    elif name in ("values", "getValue"):
        held = [each for found in values.values() for each in found]
        return [Bag(held)] if name == "values" else held
    return [UNKNOWN]
