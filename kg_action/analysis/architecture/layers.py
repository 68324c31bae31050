"""Put the parts of a weighted graph into layers, and find the lightest dependencies whose removal ends its cycles."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

Pair = tuple[str, str]
Weights = Mapping[Pair, int]

_MOST_EXACT = 12  # The search for the best order of n parts takes n * 2**n steps.
_MOST_ROUNDS = 10


class Tangle(NamedTuple):
    """Each of these parts leads to every other."""

    parts: list[str]
    breaks: list[Pair]  # Without these there is no cycle among them. The lightest is first.
    is_least: bool  # No lighter set would do. In a large tangle one may.


class Layering(NamedTuple):
    layers: list[list[str]]  # The top one is first. Apart from the breaks, a part uses only those below it.
    tangles: list[Tangle]


def layered(parts: Iterable[str], weights: Weights) -> Layering:
    used: dict[str, list[str]] = {part: [] for part in sorted(parts)}
    for source, target in sorted(weights):
        used[source].append(target)
    tangles, heights = [], dict[str, int]()
    for component in components(used):
        order = _best_order(component, used, weights) if len(component) > 1 else component
        breaks = []
        for part in reversed(order):
            breaks += [(part, target) for target in used[part] if target not in heights]
            heights[part] = max((heights[target] + 1 for target in used[part] if target in heights), default=0)
        if breaks:
            lightest_first = sorted(breaks, key=lambda pair: (weights[pair], pair))
            tangles.append(Tangle(order, lightest_first, len(order) <= _MOST_EXACT))
    layers: list[list[str]] = [[] for _ in range(max(heights.values(), default=-1) + 1)]
    for part in used:
        layers[-1 - heights[part]].append(part)
    return Layering(layers, sorted(tangles, key=lambda each: (-len(each.parts), each.parts)))


def components(used: Mapping[str, Sequence[str]]) -> Iterator[list[str]]:
    """Yield the sets of parts that all lead to each other, each after those that it uses. This is Tarjan's search."""
    numbers: dict[str, int] = {}
    lowest: dict[str, int] = {}  # Only the parts that are still on the stack are in this.
    stack: list[str] = []
    for start in (part for part in used if part not in numbers):
        trail = [(start, iter(used[start]))]
        while trail:
            part, targets = trail[-1]
            if part not in numbers:
                numbers[part] = lowest[part] = len(numbers)
                stack.append(part)
            if (target := next(targets, None)) is None:
                trail.pop()
                if lowest[part] < numbers[part]:
                    lowest[trail[-1][0]] = min(lowest[trail[-1][0]], lowest[part])
                    continue
                component = [stack.pop()]
                while component[-1] != part:
                    component.append(stack.pop())
                for each in component:
                    del lowest[each]
                yield sorted(component)
            elif target not in numbers:
                trail.append((target, iter(used.get(target, ()))))
            elif target in lowest:
                lowest[part] = min(lowest[part], numbers[target])


def cycle_through(pair: Pair, used_by: Callable[[str], Iterable[str]]) -> list[str]:
    """Return a shortest cycle that starts with a dependency and ends where it began, or none."""
    source, target = pair
    before, queue = {target: source}, [target]
    for part in queue:
        fresh = [each for each in used_by(part) if each not in before]
        before.update(dict.fromkeys(fresh, part))
        if source in before:
            cycle = [source]
            while cycle[-1] != target:
                cycle.append(before[cycle[-1]])
            return [source, *reversed(cycle)]
        queue += fresh
    return []


def _best_order(parts: list[str], used: Mapping[str, Sequence[str]], weights: Weights) -> list[str]:
    """Order the parts of a tangle so that the dependencies which point backwards weigh least."""
    if len(parts) <= _MOST_EXACT:
        return _exact_order(parts, weights)
    # This is how much more each part uses each neighbour than it is used by it.
    surplus: dict[str, dict[str, int]] = {part: {} for part in parts}
    for source, target in ((part, each) for part in parts for each in used[part] if each in surplus):
        surplus[source][target] = weights[source, target] - weights.get((target, source), 0)
        surplus[target][source] = -surplus[source][target]
    order = sorted(parts, key=lambda part: -sum(surplus[part].values()))
    for _ in range(_MOST_ROUNDS):
        if not _sift(order, surplus):
            break
    # Moving one part at a time leaves dependencies pointing back that the other breaks have made harmless.
    places = {part: place for place, part in enumerate(order)}
    kept = {part: [each for each in used[part] if places.get(each, -1) > places[part]] for part in order}
    back = [(part, each) for part in order for each in used[part] if places.get(each, len(order)) < places[part]]
    for source, target in sorted(back, key=lambda pair: -weights[pair]):
        kept[source] += [target] * (not cycle_through((source, target), kept.__getitem__))
    return [part for (part,) in components(kept)][::-1]


def _sift(order: list[str], surplus: Mapping[str, Mapping[str, int]]) -> bool:
    """Move each part to its best place among its neighbours, and say whether any moved."""
    has_moved = False
    places = {part: place for place, part in enumerate(order)}
    for part in list(order):
        costs, own = [(0, -1)], places[part]  # Each is the cost of standing just after a place.
        for place, weight in sorted((places[other], weight) for other, weight in surplus[part].items()):
            costs.append((costs[-1][0] + weight, place))
        present = next(cost for cost, place in reversed(costs) if place < own)
        least, after = min(costs)
        if least < present:
            new = after + (after < own)
            order.insert(new, order.pop(own))
            places.update((order[place], place) for place in range(min(own, new), max(own, new) + 1))
            has_moved = True
    return has_moved


def _exact_order(parts: list[str], weights: Weights) -> list[str]:
    """For each set of parts, keep the best way to put just those first."""
    uses = [
        [(1 << n, weights[part, other]) for n, other in enumerate(parts) if (part, other) in weights] for part in parts
    ]
    best: list[tuple[int, tuple[int, ...]]] = [(0, ())]
    for chosen in range(1, 2 ** len(parts)):
        ends = ((last, best[chosen ^ 1 << last]) for last in range(len(parts)) if chosen >> last & 1)
        best.append(
            min(
                (cost + sum(weight for bit, weight in uses[last] if chosen & bit), (*order, last))
                for last, (cost, order) in ends
            )
        )
    return [parts[number] for number in best[-1][1]]
