"""Put a map into words: its layers, the weight of each dependency, and what would break its cycles."""

from collections.abc import Collection
from itertools import islice

from kg_action.analysis.architecture.codebase import Codebase
from kg_action.analysis.architecture.layers import Pair, Tangle
from kg_action.analysis.architecture.maps import Map, uses_behind
from kg_action.answers.answer import FLAT, Row, Section
from kg_action.graph.model import Node
from kg_action.store.files import grouped
from kg_action.wording import count, listed

_PLACES_SHOWN = 3
# A brief map has no more of each than this.
_MOST_PARTS, _MOST_USED, _MOST_TANGLES, _MOST_BREAKS = 40, 4, 3, 3


def map_headline(found: Map) -> str:
    division, (layers, tangles) = found.division, found.layering
    parts = count(len(found.sizes), division.kind) + f" of {division.root}" * bool(division.root)
    dependencies = f"{len(found.weights):,} {'dependency' if len(found.weights) == 1 else 'dependencies'}"
    cycles = f"{sum(len(each.parts) for each in tangles):,} are on cycles" if tangles else "no cycle"
    return f"{parts} in {count(len(layers), 'layer')}, with {dependencies}; {cycles}."


def map_sections(code: Codebase, found: Map, added: Collection[Pair] = (), *, is_brief: bool = False) -> list[Section]:
    words = _Words(code, found, is_brief)
    tangles = found.layering.tangles
    shown = tangles[:_MOST_TANGLES] if is_brief else tangles
    news = Section("added", "New since the base", list(map(words.dependency, sorted(added))), FLAT)
    return [words.layers(), *map(words.tangle, shown), news]


class _Words:
    def __init__(self, code: Codebase, found: Map, is_brief: bool) -> None:
        self._code = code
        self._map = found
        self._is_brief = is_brief
        self._breaks = {pair for each in found.layering.tangles for pair in each.breaks}
        self._used = grouped(pair for pair, _ in sorted(found.weights.items(), key=lambda each: (-each[1], each[0])))

    def layers(self) -> Section:
        sizes = self._map.sizes
        kept = {part for part, _ in sizes.most_common(_MOST_PARTS)} if self._is_brief else sizes.keys()
        layers = enumerate(self._map.layering.layers, 1)
        rows = [self._part(part, number) for number, layer in layers for part in layer if part in kept]
        title = "Layer, name (files) > what it uses, and on how many lines" + "; ^ points back up" * bool(self._breaks)
        return Section("layers", title, rows, FLAT, omitted=len(sizes) - len(rows), rest="`kg-action map` has all")

    def tangle(self, tangle: Tangle) -> Section:
        names = listed(list(map(self._name, tangle.parts)), most=_MOST_USED if self._is_brief else len(tangle.parts))
        lines = count(sum(self._map.weights[pair] for pair in tangle.breaks), "line")
        least = "the fewest that would do" if tangle.is_least else "the fewest that were found"
        shown = tangle.breaks[:_MOST_BREAKS] if self._is_brief else tangle.breaks
        title = f"Cycles join {names}. Removing the uses on {lines} breaks them" + f", {least}" * (not self._is_brief)
        rows = list(map(self.dependency, shown))
        return Section("cycle", title, rows, FLAT, omitted=len(tangle.breaks) - len(rows), rest="see `kg-action map`")

    def _part(self, part: str, layer: int) -> Row:
        used = [
            f"{'^' * ((part, each) in self._breaks)}{self._name(each)} {self._map.weights[part, each]}"
            for each in self._used.get(part, ())
        ]
        uses = listed(used, most=_MOST_USED if self._is_brief else len(used))
        return self._row(part, f"{layer} {self._name(part)} ({self._map.sizes[part]})" + f" > {uses}" * bool(uses))

    def dependency(self, pair: Pair) -> Row:
        weight, uses = self._map.weights[pair], uses_behind(self._code, self._map.division.part_of, pair)
        shown = list(islice(uses, 1 if self._is_brief else _PLACES_SHOWN))
        places = ", ".join(dict.fromkeys(f"{use.path.rpartition('/')[2]}:{use.line}" for use in shown))
        more = ", ..." * (weight > len(shown))
        return self._row(pair[0], f"{self._name(pair[0])} > {self._name(pair[1])} {weight}: {places}{more}")

    def _row(self, part: str, text: str) -> Row:
        return Row(Node(part, self._map.division.kind, part, ""), (), None, text)

    def _name(self, part: str) -> str:
        root = self._map.division.root
        return "(top)" if part == root else part.removeprefix(f"{root}." * bool(root))
