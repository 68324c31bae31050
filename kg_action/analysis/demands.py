"""Say under which condition a member leads to the start of a walk, and by which trail for each way of meeting it."""

from collections.abc import Sequence
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from kg_action.analysis.paths.choices import ON_ITSELF, Question, Things
from kg_action.analysis.trails import Trail


class Approach(NamedTuple):
    """Some things came to a member by this step. The demand before it knows how each of them came that far."""

    things: Things
    step: Trail
    before: "Demand | None" = None


class Demand(NamedTuple):
    """A member leads to the start only if the answer to the question is one of these things."""

    question: Question
    things: Things
    dispatch: Trail | None = None  # This is the call at which they part.
    hops: int = 0
    # The firmest comes first. A thing's trail is made only when it is needed, since there may be hundreds of things.
    approaches: tuple[Approach, ...] = ()

    def is_met_by_any(self) -> bool:
        """Say whether it holds for a caller that brings no answer to the question."""
        return not self.dispatch or self.question.unanswered().takes(self.things)

    def trail_for(self, things: Things, otherwise: Trail) -> Trail:
        """Return the trail of one of these things."""
        for own, step, before in self.approaches:
            if not own.isdisjoint(things):
                return before.step_for(own & things, step) if before else step
        return otherwise

    def step_for(self, things: Things, step: Trail) -> Trail:
        """Make a step to a caller lead on by the trail of one of these things."""
        toward = step.toward and self.trail_for(things, step.toward)
        return (
            step
            if toward is step.toward or not toward
            else step._replace(toward=toward, doubt=max(step.doubt, toward.doubt))
        )

    def passed_on(self, question: Question, step: Trail) -> "Demand":
        """A call on `this` is no choice yet. That is made where the object is picked."""
        things = self.things if self.things <= question.things else self.things & question.things
        dispatch = self.dispatch or (None if question.positions == ON_ITSELF else step)
        return Demand(question, things, dispatch, self.hops + 1, (Approach(things, step, self),))


def joined(demands: Sequence[tuple[Demand, Trail]]) -> Demand:
    """Follow demands that put one question together. Each comes with the trail of its member."""
    first = demands[0][0]
    if len(demands) == 1:
        return first
    approaches = chain.from_iterable(each.approaches or [Approach(each.things, trail)] for each, trail in demands)
    things = first.things.union(*(each.things for each, _ in demands))
    return first._replace(things=things, approaches=tuple(sorted(approaches, key=attrgetter("step.doubt"))))
