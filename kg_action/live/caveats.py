"""Reasons to doubt a campaign's figures."""

import statistics
from collections.abc import Iterator

from kg_action.live.arms import ARMS
from kg_action.live.comparison import FEWEST_RUNS
from kg_action.live.records import QUESTION, Plan, Row
from kg_action.live.samples import Sample, matched

_PRICE_TOLERANCE = 2
_PLAUSIBLE_PRICES = (0.02, 100)  # US dollars for a million input tokens.


def find_caveats(plan: Plan, rows: list[Row], samples: list[Sample], planned: int) -> list[str]:
    return [*_about_coverage(plan, samples, planned), *_about_arms(plan, rows, samples), *_about_cost(rows)]


def _about_coverage(plan: Plan, samples: list[Sample], planned: int) -> Iterator[str]:
    if len(samples) < planned:
        yield f"The campaign is unfinished: {len(samples):,} of {planned:,} question runs were made."
    if plan.reps < FEWEST_RUNS:
        yield f"With fewer than {FEWEST_RUNS} repetitions, the ranges hide how much one question varies."
    if len(plan.arms) == 1:
        yield "Only one arm was run, so there is nothing to compare."
    if lacking := sorted({sample.task.arm for sample in samples if "content_tokens" not in sample.values}):
        yield f"Content tokens are unknown where no empty run succeeded: {', '.join(lacking)}."
    if context_files := sum(len(repository.context_files) for repository in plan.repositories.values()):
        yield f"Context files already present: {context_files}. Every arm had them, so the baseline is not a bare one."


def _about_arms(plan: Plan, rows: list[Row], samples: list[Sample]) -> Iterator[str]:
    rivals = matched(samples, plan.arms)
    scores = {sum(sample.correct for sample in own) for own in rivals.values()}
    if len(rivals) > 1 and len(scores) == 1 and all(rivals.values()):
        yield "All arms score the same: the questions may be too easy, too hard or too loosely graded to part them."
    if len({row.model for row in rows if row.model and row.kind == QUESTION}) > 1:
        yield "The agent reported more than one model, so the arms differ in more than their tools."
    for arm in plan.arms:
        own = [row for row in rows if row.arm == arm and row.kind == QUESTION]
        if ARMS[arm].graph_tools and own and not any(row.graph_calls for row in own):
            yield f"The {arm} arm never called a graph tool for a question."
        if strays := sum(not all(map(ARMS[arm].offers, row.tools)) for row in own):
            yield f"Runs of the {arm} arm that called a tool outside it: {strays}."


def _about_cost(rows: list[Row]) -> Iterator[str]:
    if unpriced := sum(row.cost_usd is None for row in rows):
        yield f"Runs that reported no cost: {unpriced}. Costs, and those runs' tokens, are lower bounds."
    priced = [(row.cost_usd, _input_equivalents(row)) for row in rows if row.cost_usd is not None]
    prices = [1e6 * cost / tokens for cost, tokens in priced if tokens]
    odd = sum(cost > 0 and not tokens for cost, tokens in priced)
    if prices:
        usual = statistics.median(prices)
        lowest = max(usual / _PRICE_TOLERANCE, _PLAUSIBLE_PRICES[0])
        highest = min(usual * _PRICE_TOLERANCE, _PLAUSIBLE_PRICES[1])
        odd += sum(not lowest <= price <= highest for price in prices)
    if odd:
        yield f"Cost does not reconcile with tokens in {odd:,} of {len(priced):,} runs; check their transcripts."


def _input_equivalents(row: Row) -> float:
    """Prices change, but their ratios hardly do, so one model's runs should all imply about one input price."""
    return row.input_tokens + 5 * row.output_tokens + 1.25 * row.cache_write_tokens + 0.1 * row.cache_read_tokens
