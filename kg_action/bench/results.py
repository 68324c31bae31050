"""What was measured for each question, and the figures that follow from it."""

import math
import statistics
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from kg_action.answers.text.pages import BYTES_PER_TOKEN
from kg_action.bench.questions import Question

CORRECT = "correct"
FAILED = "failed"  # A cited line does not hold what the answer says.
UNRESOLVABLE = "unresolvable"  # The symbol names no single member of this graph.


def tokens(size: int) -> int:
    return math.ceil(size / BYTES_PER_TOKEN)


class Saving(NamedTuple):
    """Tokens on each side of one comparison. A loss has a negative reduction, and a multiple under 1."""

    baseline: int
    graph: int

    @property
    def reduction(self) -> float | None:
        return 1 - self.graph / self.baseline if self.baseline else None

    @property
    def multiple(self) -> float | None:
        return self.baseline / self.graph if self.graph else None


def gated(baseline: int, graph: int, status: str) -> Saving:
    """An answer that is not correct saves nothing."""
    return Saving(baseline, graph if status == CORRECT else max(graph, baseline))


class Spread(NamedTuple):
    """The multiple of the sums, and how the questions' own multiples lie."""

    total: Saving
    median: float | None
    lowest: float | None
    highest: float | None
    median_saved: float  # Tokens for one question.

    def questions_to_repay(self, standing_tokens: int) -> int | None:
        return math.ceil(standing_tokens / self.median_saved) if self.median_saved > 0 else None


def spread(savings: Iterable[Saving]) -> Spread:
    savings = list(savings)
    multiples = [saving.multiple for saving in savings if saving.multiple is not None]
    return Spread(
        Saving(sum(saving.baseline for saving in savings), sum(saving.graph for saving in savings)),
        statistics.median(multiples) if multiples else None,
        min(multiples, default=None),
        max(multiples, default=None),
        statistics.median(saving.baseline - saving.graph for saving in savings) if savings else 0,
    )


class CallersRow(NamedTuple):
    """Who calls X."""

    question: Question
    status: str
    problem: str | None
    files_matched: int
    whole_file_tokens: int
    grep_line_tokens: int
    hits: dict[str, int]  # Grep's lines, by what each turned out to be.
    callers: int = 0
    direct_callers: int = 0
    pages: int = 0
    answer_bytes: int = 0
    answer_tokens: int = 0  # Every page that the server returns.
    unresolved_tokens: int = 0  # The charge for hits that the graph leaves to the reader.
    files_opened: int = 0  # The files that hold those hits.
    declarations: int = 0
    every_declaration_tokens: int = 0
    gist: int = 0  # This is a hash of the answer without its numbers, which change when lines only move.

    @property
    def graph_tokens(self) -> int:
        return self.answer_tokens + self.unresolved_tokens

    @property
    def vs_whole_files(self) -> Saving:
        return gated(self.whole_file_tokens, self.graph_tokens, self.status)

    @property
    def vs_grep_lines(self) -> Saving:
        return gated(self.grep_line_tokens, self.graph_tokens, self.status)


class DefinitionRow(NamedTuple):
    """Where is X defined."""

    question: Question
    status: str
    problem: str | None
    grep_line_tokens: int
    defining_file_tokens: int = 0
    answer_tokens: int = 0
    slice_tokens: int = 0

    @property
    def saving(self) -> Saving:
        baseline = self.grep_line_tokens + self.defining_file_tokens
        return gated(baseline, self.answer_tokens + self.slice_tokens, self.status)


class CallersTable(NamedTuple):
    rows: Sequence[CallersRow]

    @property
    def vs_whole_files(self) -> Spread:
        return spread(row.vs_whole_files for row in self.rows)

    @property
    def vs_grep_lines(self) -> Spread:
        return spread(row.vs_grep_lines for row in self.rows)

    def dominant(self, baseline: Callable[[CallersRow], int]) -> tuple[CallersRow, float] | None:
        """Return the question that is most of a baseline's sum, with its share. Of two, one always is."""
        largest = max(self.rows, key=baseline, default=None)
        share = baseline(largest) / (sum(map(baseline, self.rows)) or 1) if largest else 0
        return (largest, share) if largest and len(self.rows) > 2 and share > 0.5 else None

    @property
    def every_declaration_vs_whole_files(self) -> Saving:
        return spread(gated(row.whole_file_tokens, row.every_declaration_tokens, row.status) for row in self.rows).total

    @property
    def every_declaration_vs_grep_lines(self) -> Saving:
        return spread(gated(row.grep_line_tokens, row.every_declaration_tokens, row.status) for row in self.rows).total


class DefinitionsTable(NamedTuple):
    rows: Sequence[DefinitionRow]

    @property
    def saving(self) -> Spread:
        return spread(row.saving for row in self.rows)


class Results(NamedTuple):
    files: int
    selection: str  # "callers", "symbols" or "grep-cost".
    standing_tokens: int
    callers: CallersTable
    definitions: DefinitionsTable
    sample_callers: CallersTable
    sample_definitions: DefinitionsTable
