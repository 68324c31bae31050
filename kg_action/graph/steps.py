"""A path through the graph, as answers show it."""

from typing import NamedTuple

from kg_action.graph.model import EXTRACTED, Node


class Step(NamedTuple):
    """This is a declaration on a shortest path to one of the starting ones, which are at distance 0."""

    node: Node
    distance: int = 0
    toward: "Step | None" = None
    lines: tuple[int, ...] = ()  # It uses the next step on these lines.
    provenance: str = EXTRACTED  # This is the weakest on the path.
    convention: str = ""  # No call leads to the next step, but a framework does, by this convention.

    def steps(self) -> list["Step"]:
        """Return the steps from this one to the start."""
        steps = [self]
        while steps[-1].toward:
            steps.append(steps[-1].toward)
        return steps

    def path(self) -> list[Node]:
        return [step.node for step in self.steps()]
