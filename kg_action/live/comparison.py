"""The statistics: spreads, who wins, and what routing would cost."""

import statistics
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kg_action.live.samples import Sample

TIE = "tie"
WINNING_GAP = 1.25
FEWEST_RUNS = 3  # Fewer have no range to speak of.


class Spread(NamedTuple):
    q1: float
    median: float
    q3: float


class Route(NamedTuple):
    arm: str
    cost_usd: float  # Of asking each question once.
    right: float  # How many of those answers would be right.


def spread_of(values: Sequence[float]) -> Spread:
    """Quartiles by linear interpolation, as a spreadsheet's QUARTILE.INC."""
    if len(values) == 1:
        return Spread(values[0], values[0], values[0])
    return Spread(*statistics.quantiles(values, n=4, method="inclusive"))


def winner(arms: Mapping[str, list[Sample]], measure: str) -> str:
    """The arm that beats every other on the same questions, or a tie."""
    measured = all(measure in sample.values for samples in arms.values() for sample in samples)
    if measured and len(arms) > 1 and min(map(len, arms.values())) >= FEWEST_RUNS:
        for arm, samples in arms.items():
            if all(_beats(samples, others, measure) for rival, others in arms.items() if rival != arm):
                return arm
    return TIE


def one_pass(arm: str, samples: list[Sample]) -> Route:
    """Means, not medians: a bill adds up the dear runs too."""
    by_question: dict[tuple[str, str], list[Sample]] = {}
    for sample in samples:
        by_question.setdefault((sample.task.repository, sample.task.id), []).append(sample)
    return Route(
        arm,
        cost_usd=sum(statistics.mean(run.values["cost_usd"] for run in runs) for runs in by_question.values()),
        right=sum(statistics.mean(run.correct for run in runs) for runs in by_question.values()),
    )


def best_routes(arms: Mapping[str, list[Sample]]) -> dict[str, Route]:
    """For each class, the cheapest of the arms that are most often right."""
    routes = {}
    for category in dict.fromkeys(sample.category for samples in arms.values() for sample in samples):
        options = [one_pass(arm, [run for run in runs if run.category == category]) for arm, runs in arms.items()]
        routes[category] = min(options, key=lambda route: (-round(route.right, 9), route.cost_usd))
    return routes


def _beats(ours: list[Sample], theirs: list[Sample], measure: str) -> bool:
    low, high = (spread_of([sample.values[measure] for sample in samples]) for samples in (ours, theirs))
    cheaper = high.median >= WINNING_GAP * low.median and low.q3 < high.q1
    as_right = sum(sample.correct for sample in ours) >= max(1, sum(sample.correct for sample in theirs))
    # A crash spends little, and must not pass for thrift.
    as_reliable = sum(sample.failed for sample in ours) <= sum(sample.failed for sample in theirs)
    return cheaper and as_right and as_reliable
