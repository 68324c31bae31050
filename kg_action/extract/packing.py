"""Turn the parts of a record into bytes and back. Unlike with pickle, loading them never runs code."""

import marshal
import threading
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import accumulate, chain, count
from typing import TYPE_CHECKING, Any, TypeVar

from kg_action.graph import ids
from kg_action.graph.model import CALLS, Edge, Function, Node
from kg_action.graph.record import Outline
from kg_action.graph.references import Binding, Places, References

if TYPE_CHECKING:
    from kg_action.graph.description import PlainDescription

_Row = TypeVar("_Row", Node, Edge, Function)
_BINDING_WIDTH = len(Binding._fields)
_NAME, _TARGET = map(Binding._fields.index, ("name", "target"))
_new_binding = partial(tuple.__new__, Binding)  # This spares a call in Python for each of a million.


def pack(data: Any) -> bytes:
    """Give equal data equal bytes. Those of marshal's later versions depend on which objects happen to be shared."""
    return marshal.dumps(data, 2)


def unpack(packed: bytes | memoryview) -> Any:
    return marshal.loads(packed)


class _Codecs(threading.local):
    """Making a codec takes longer than using it on a small value, and no two threads may share one."""

    def __init__(self) -> None:
        import zstandard  # A check that finds nothing changed unpacks nothing.

        # Level 1 gives values that are an eighth smaller, and takes over a third longer to pack and unpack them.
        self.compressor = zstandard.ZstdCompressor(level=-1)
        self.decompressor = zstandard.ZstdDecompressor()


_codecs = cache(_Codecs)


def compressed(content: bytes) -> bytes:
    return _codecs().compressor.compress(content)


def decompressed(content: bytes) -> bytes:
    return _codecs().decompressor.decompress(content)


def unpack_compressed(packed: bytes) -> Any:
    return marshal.loads(decompressed(packed))


class _Cells:
    """Number the distinct values in a file's rows, so that each is stored and loaded once."""

    def __init__(self) -> None:
        self._numbers: defaultdict[object, int] = defaultdict(count().__next__)

    def numbered(self, rows: Iterable[Iterable[object]]) -> bytes:
        return array("I", map(self._numbers.__getitem__, chain.from_iterable(rows))).tobytes()

    def values(self) -> list[object]:
        return list(self._numbers)


def _rows(kind: type[_Row], values: Sequence[Any], numbered: bytes) -> list[_Row]:
    cells = map(values.__getitem__, array("I", numbered))
    return list(map(partial(tuple.__new__, kind), zip(*[cells] * len(kind._fields), strict=True))) if numbered else []


def pack_outline(outline: Outline) -> bytes:
    cells = _Cells()
    parts = (outline.nodes, outline.other_nodes, outline.inheritance, outline.outside, outline.functions)
    numbered = list(map(cells.numbered, parts))
    return compressed(pack((outline.package, outline.views, cells.values(), *numbered)))


def unpack_outline(packed: bytes) -> Outline:
    package, views, values, nodes, other_nodes, inheritance, outside, functions = unpack_compressed(packed)
    return Outline(
        package,
        _rows(Node, values, nodes),
        _rows(Node, values, other_nodes),
        _rows(Edge, values, inheritance),
        _rows(Edge, values, outside),
        _rows(Function, values, functions),
        views,
    )


def pack_description(description: "PlainDescription") -> bytes:
    cells, bodies = _Cells(), description.load_bodies()
    calls = cells.numbered(bodies.calls)
    return pack((compressed(pack(description[:-1])), compressed(pack((cells.values(), calls, *bodies[1:])))))


def unpack_description(packed: bytes) -> "PlainDescription":
    from kg_action.graph.description import CALL_WIDTH, PlainBodies, PlainDescription  # The gate reads none.

    heads, bodies = unpack(packed)

    def load_bodies() -> PlainBodies:
        values, calls, *rest = unpack_compressed(bodies)
        cells = map(values.__getitem__, array("I", calls))
        return PlainBodies(list(zip(*[cells] * CALL_WIDTH, strict=True)), *rest)

    return PlainDescription(*unpack_compressed(heads))._replace(load_bodies=load_bodies)


def pack_references(references: References) -> bytes:
    cells = _Cells()
    places = list(chain.from_iterable(chain.from_iterable(references.values())))
    bindings, sources = cells.numbered(references), cells.numbered([places[::2]])
    starts = array("I", accumulate(map(len, references.values()), initial=0))
    lines: list[Any] = places[1::2]
    return compressed(pack((cells.values(), bindings, starts.tobytes(), sources, array("I", lines).tobytes())))


class ReferenceTable:
    """Hold one file's references. They stay numbers until they are asked for."""

    def __init__(self, packed: bytes) -> None:
        values, *columns = unpack_compressed(packed)
        self._value = values.__getitem__
        self._bindings, self._starts, self._sources, self._lines = (array("I", column) for column in columns)

    @cached_property
    def targets(self) -> dict[str, list[int]]:
        return self._grouped(_TARGET)

    def to(self, target: str) -> list[tuple[Binding, Places]]:
        return [(self._binding(number), self._places(number)) for number in self.targets.get(target, ())]

    def bindings_to(self, target: str) -> list[Binding]:
        return list(map(self._binding, self.targets.get(target, ())))

    def calls_named(self, name: str) -> Iterator[tuple[Binding, Places]]:
        """Yield the written calls of that name. A constructor goes by its class's name, and also by `<init>`."""
        numbers = self.names.get(name, [])
        if name == ids.CONSTRUCTOR_NAME:
            constructors = (each for each in self.targets if ids.member_key(each).startswith(name))
            numbers = [number for target in constructors for number in self.targets[target]]
        for number in numbers:
            if (binding := self._binding(number)).use == CALLS and not binding.is_implicit:
                yield binding, self._places(number)

    def references(self) -> References:
        cells = map(self._value, self._bindings)
        bindings = map(_new_binding, zip(*[cells] * _BINDING_WIDTH, strict=True))
        places, starts = list(zip(map(self._value, self._sources), self._lines, strict=True)), self._starts
        return dict(zip(bindings, map(places.__getitem__, map(slice, starts, starts[1:])), strict=True))

    @cached_property
    def names(self) -> dict[str, list[int]]:
        return self._grouped(_NAME)

    def _grouped(self, column: int) -> dict[str, list[int]]:
        groups: dict[str, list[int]] = {}
        for number, value in enumerate(map(self._value, self._bindings[column::_BINDING_WIDTH])):
            groups.setdefault(value, []).append(number)
        return groups

    def _binding(self, number: int) -> Binding:
        start = number * _BINDING_WIDTH
        return _new_binding(map(self._value, self._bindings[start : start + _BINDING_WIDTH]))

    def _places(self, number: int) -> Places:
        start, end = self._starts[number], self._starts[number + 1]
        return list(zip(map(self._value, self._sources[start:end]), self._lines[start:end], strict=True))
