"""Layers and the dependencies that break cycles, against trying every order."""

import random
from itertools import permutations

import pytest

from kg_action.analysis.architecture.layers import cycle_through, layered


def graph(seed, size):
    chance = random.Random(seed)
    parts = [f"p{number}" for number in range(size)]
    return parts, {pair: chance.randint(1, 9) for pair in permutations(parts, 2) if chance.random() < 2.2 / size}


@pytest.mark.parametrize("size", [1, 5, 12, 40, 300])
def test_only_the_breaks_point_up_and_each_is_on_a_cycle(size):
    for seed in range(10):
        parts, weights = graph(seed, size)
        layers, tangles = layered(parts, weights)
        depth = {part: number for number, layer in enumerate(layers) for part in layer}
        breaks = {pair for each in tangles for pair in each.breaks}
        used = {part: [b for a, b in weights if a == part] for part in parts}
        assert depth.keys() == set(parts)
        assert all(depth[a] < depth[b] for a, b in weights.keys() - breaks)
        assert all(cycle_through(pair, used.get) for pair in breaks)
        assert {part for each in tangles for part in each.parts} == {
            a for a, b in weights if cycle_through((a, b), used.get)
        }


@pytest.mark.parametrize("seed", range(25))
def test_no_order_of_a_small_graph_breaks_less(seed):
    parts, weights = graph(seed, 6)
    least = min(
        sum(weight for (a, b), weight in weights.items() if order.index(a) > order.index(b))
        for order in permutations(parts)
    )
    assert sum(weights[pair] for each in layered(parts, weights).tangles for pair in each.breaks) == least


def test_a_long_ring_is_broken_at_its_weakest_link():
    parts = [f"p{number:04}" for number in range(1500)]
    weights = dict.fromkeys(zip(parts, parts[1:] + parts[:1], strict=True), 5) | {(parts[700], parts[701]): 1}
    [tangle] = layered(parts, weights).tangles
    assert (tangle.breaks, tangle.is_least) == ([(parts[700], parts[701])], False)
