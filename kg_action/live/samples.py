"""Rows as samples: one for each question, arm and repetition, charged for all its attempts."""

import statistics
from typing import NamedTuple

from kg_action.live.records import EMPTY, QUESTION, SUCCESS, Plan, Row, Task, attempts_by_task

_SUMMED = (
    *("total_tokens", "input_tokens", "output_tokens", "cache_write_tokens", "cache_read_tokens"),
    *("cost_usd", "seconds", "turns", "tool_calls", "graph_calls", "file_reads"),
)
MEASURES = ("content_tokens", *_SUMMED)


class Sample(NamedTuple):
    task: Task
    category: str
    correct: bool
    retried: bool
    failed: bool  # No attempt gave an answer.
    values: dict[str, float]  # Lacks content tokens where the arm has no empty run to subtract.

    @property
    def block(self) -> tuple[str, str, int]:
        """What its rivals in the other arms have in common with it."""
        return self.task.repository, self.task.id, self.task.rep


def standing_tokens(rows: list[Row]) -> dict[tuple[str, str], float]:
    """By repository and arm, the median of the empty runs: what the arm costs before any question is asked."""
    totals: dict[tuple[str, str], list[int]] = {}
    for row in rows:
        if row.kind == EMPTY and row.exit_reason == SUCCESS:
            totals.setdefault((row.repository, row.arm), []).append(row.total_tokens)
    return {key: statistics.median(values) for key, values in totals.items()}


def collect_samples(plan: Plan, rows: list[Row]) -> list[Sample]:
    standing = standing_tokens(rows)
    categories = {
        (name, question["id"]): question["class"]
        for name, repository in plan.repositories.items()
        for question in repository.questions
    }
    samples = []
    for task, attempts in attempts_by_task(row for row in rows if row.kind == QUESTION).items():
        values: dict[str, float] = {name: sum(getattr(row, name) or 0 for row in attempts) for name in _SUMMED}
        if (empty := standing.get((task.repository, task.arm))) is not None:
            values["content_tokens"] = sum(max(0, row.total_tokens - empty) for row in attempts)
        last = attempts[-1]
        category = categories[task.repository, task.id]
        samples.append(
            Sample(task, category, bool(last.correct), len(attempts) > 1, last.exit_reason != SUCCESS, values)
        )
    return samples


def matched(samples: list[Sample], arms: list[str]) -> dict[str, list[Sample]]:
    """Each arm's samples of the blocks that all have run, so that a stopped campaign compares like with like."""
    by_arm = {arm: [sample for sample in samples if sample.task.arm == arm] for arm in arms}
    shared = set.intersection(*({sample.block for sample in own} for own in by_arm.values()))
    return {arm: [sample for sample in own if sample.block in shared] for arm, own in by_arm.items()}
