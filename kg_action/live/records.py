"""What a campaign stores: its plan, and one row for each time the agent was started."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

# What a run was for.
CANARY = "canary"
SETUP = "setup"  # Writing one module's CLAUDE.md.
EMPTY = "empty"
QUESTION = "question"

# How it ended.
SUCCESS = "success"
TIMEOUT = "timeout"
CRASH = "crash"
MALFORMED = "malformed_output"
AGENT_ERROR = "agent_error"
NO_SERVER = "server_not_connected"
MAX_TURNS = "max_turns"
BUDGET = "budget"
INTERRUPTED = "interrupted"
STOPPED_BY_USER = (BUDGET, INTERRUPTED)  # These say nothing about the arm, and the run is made again on resuming.


class Task(NamedTuple):
    kind: str
    repository: str
    arm: str
    id: str = ""  # A question's, or the module of a setup run.
    rep: int = 1


@dataclass(frozen=True)
class Row:
    kind: str
    repository: str
    arm: str
    id: str
    rep: int
    attempt: int
    exit_reason: str
    correct: bool | None = None  # None where there is nothing to grade.
    input_tokens: int = 0
    output_tokens: int = 0
    cache_write_tokens: int = 0
    cache_read_tokens: int = 0
    turns: int = 0
    tool_calls: int = 0
    graph_calls: int = 0
    file_reads: int = 0
    seconds: float = 0
    cost_usd: float | None = None  # None where the agent reported none.
    model: str | None = None
    tools: dict[str, int] = field(default_factory=dict)
    malformed_lines: int = 0
    answer: str | None = None
    detail: str = ""
    transcript: str = ""

    @property
    def task(self) -> Task:
        return Task(self.kind, self.repository, self.arm, self.id, self.rep)

    @property
    def total_tokens(self) -> int:
        return self.input_tokens + self.output_tokens + self.cache_write_tokens + self.cache_read_tokens


@dataclass
class RepositoryPlan:
    commit: str | None
    tree: str
    questions: list[dict[str, Any]]
    modules: list[str]
    context_files: dict[str, int]
    index_seconds: float | None = None


@dataclass
class Plan:
    agent: str
    model: str | None  # As the user gave it.
    arms: list[str]
    max_turns: int
    reps: int
    retries: int
    repositories: dict[str, RepositoryPlan]

    def measured_tasks(self) -> list[Task]:
        """Arms take turns going first, so that none always finds the provider's cache warm or cold."""
        tasks = []
        for rep in range(1, self.reps + 1):
            for name, repository in self.repositories.items():
                prompts = [(EMPTY, ""), *((QUESTION, question["id"]) for question in repository.questions)]
                for position, (kind, question_id) in enumerate(prompts):
                    turn = (position + rep - 1) % len(self.arms)
                    arms = self.arms[turn:] + self.arms[:turn]
                    tasks += [Task(kind, name, arm, question_id, rep) for arm in arms]
        return tasks

    def is_settled(self, attempts: list[Row]) -> bool:
        """Running out of turns is the arm's own result, so it earns no second try."""
        return len(attempts) > self.retries or any(row.exit_reason in (SUCCESS, MAX_TURNS) for row in attempts)


def attempts_by_task(rows: Iterable[Row]) -> dict[Task, list[Row]]:
    attempts = defaultdict(list)
    for row in rows:
        if row.exit_reason not in STOPPED_BY_USER:
            attempts[row.task].append(row)
    return attempts
