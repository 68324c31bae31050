"""Spell a trail out as the members of a chain, each with the line on which it leads to the next."""

from typing import NamedTuple

from kg_action.analysis.trails import Step, Trail, trails_from
from kg_action.graph.model import Node


class Hop(NamedTuple):
    node: Node
    line: int  # The last of a chain has none.
    convention: str  # If this is set, a framework leads to the next, and no call.
    condition: str = ""


def hops_of(step: Step) -> list[Hop]:
    steps = (Step(step.view, each) for each in trails_from(step.trail))
    return [
        Hop(each.node, next(iter(each.first_line()), 0) if each.trail.toward else 0, each.trail.convention)
        for each in steps
    ]


def direct_user(trail: Trail) -> Trail:
    """Return the last step before the start. A start is its own."""
    return next((each for each in trails_from(trail) if each.toward and not each.toward.toward), trail)
