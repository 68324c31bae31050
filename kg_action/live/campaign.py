"""Make a plan's runs, one fresh process at a time, until they are done or the budget is."""

from collections.abc import Callable, Mapping

from kg_action.errors import UserError
from kg_action.live import records
from kg_action.live.agent import Agent, Ending
from kg_action.live.arms import ARMS, BASELINE, GRAPH_TOOL_PREFIX
from kg_action.live.checkout import Checkout
from kg_action.live.inputs import Question
from kg_action.live.planning import ASSUMED_RUN_COST, has_written_context, pending_tasks
from kg_action.live.records import Plan, Row, Task, attempts_by_task
from kg_action.live.store import Store

_EMPTY_PROMPT = "Reply with the single word OK. Use no tools."
_CANARY_PROMPT = "Call the graph_hierarchy tool once with the symbol `{symbol}`, then reply with the single word OK."
_SETUP_PROMPT = (
    "Study the module in the folder `{module}` of this repository, and write a CLAUDE.md for it, for an agent that will"
    " answer questions about the code: its purpose, layout, main types and how they call one another, and conventions."
    " Keep it under 150 lines. Reply with the content of the file and nothing else."
)


class BudgetSpent(Exception):
    pass


class Campaign:
    def __init__(
        self,
        plan: Plan,
        store: Store,
        agent: Agent,
        checkouts: Mapping[str, Checkout],
        *,
        budget: float | None,
        progress: Callable[[str], None],
    ) -> None:
        self._plan = plan
        self._store = store
        self._agent = agent
        self._checkouts = checkouts
        self._budget = budget
        self._progress = progress
        self._rows = store.read_rows()
        self._canary_symbols: dict[str, str] = {}

    def run(self) -> None:
        tasks = pending_tasks(self._plan, self._rows)
        self._index(tasks)
        self._store.write_plan(self._plan)
        for number, task in enumerate(tasks, 1):
            position = f"[{number}/{len(tasks)}]"
            if task.kind in (records.CANARY, records.SETUP):
                self._prepare(task, position)
                continue
            while not self._plan.is_settled(attempts_by_task(self._rows)[task]):
                self._attempt(task, position)

    def spent(self) -> float:
        """A run that reported no cost, as after a time-out, is charged like the dearest that did."""
        known = [row.cost_usd for row in self._rows if row.cost_usd is not None]
        return sum(known) + (len(self._rows) - len(known)) * (max(known, default=0) or ASSUMED_RUN_COST[1])

    def _index(self, tasks: list[Task]) -> None:
        for name in dict.fromkeys(task.repository for task in tasks if task.kind == records.CANARY):
            seconds, self._canary_symbols[name] = self._checkouts[name].index()
            self._plan.repositories[name].index_seconds = round(seconds, 3)
            self._progress(f"indexed {name} in {seconds:.1f} s")

    def _prepare(self, task: Task, position: str) -> None:
        """An arm whose canary or context file fails would be measured broken, so the campaign stops."""
        for _ in range(self._plan.retries + 1):
            row, ending = self._attempt(task, position)
            fault = _canary_fault(row, ending) if task.kind == records.CANARY else _setup_fault(row)
            if fault is None:
                return
        raise UserError(
            f"stopped before measuring the {task.arm} arm on {task.repository}: {fault}",
            f"read {self._store.folder / row.transcript}, check the agent and `kg-action serve --selftest`, and resume",
        )

    def _attempt(self, task: Task, position: str) -> tuple[Row, Ending]:
        allowance = None if self._budget is None else round(self._budget - self.spent(), 6)
        if allowance is not None and allowance <= 0:
            raise BudgetSpent
        # Notes are written with file tools alone, and without sight of the other modules' notes.
        arm = BASELINE if task.kind == records.SETUP else ARMS[task.arm]
        checkout = self._checkouts[task.repository]
        checkout.reset(self._generated_context(task.repository) if arm.generated_context else {})
        log = self._store.new_transcript()
        ending = self._agent.ask(self._prompt(task), arm, checkout, model=self._model(), allowance=allowance, log=log)
        row = self._row(task, ending, log.relative_to(self._store.folder).as_posix())
        self._store.append(row)
        self._rows.append(row)
        self._progress(f"{position} {_summary(row)}")
        if row.exit_reason == records.INTERRUPTED:
            raise KeyboardInterrupt
        if row.exit_reason == records.BUDGET:
            raise BudgetSpent
        return row, ending

    def _model(self) -> str | None:
        """Without --model, the agent's default is pinned as soon as a run has worked with it."""
        # A canary may be left from a false start with other options.
        worked = (row for row in self._rows if row.exit_reason == records.SUCCESS and row.kind != records.CANARY)
        return self._plan.model or next((row.model for row in worked if row.model), None)

    def _generated_context(self, repository: str) -> dict[str, str]:
        return {
            row.id: row.answer or "" for row in self._rows if row.repository == repository and has_written_context(row)
        }

    def _question(self, task: Task) -> Question:
        questions = self._checkouts[task.repository].subject.questions
        return next(question for question in questions if question.id == task.id)

    def _prompt(self, task: Task) -> str:
        if task.kind == records.CANARY:
            return _CANARY_PROMPT.format(symbol=self._canary_symbols[task.repository])
        if task.kind == records.SETUP:
            return _SETUP_PROMPT.format(module=task.id)
        return _EMPTY_PROMPT if task.kind == records.EMPTY else self._question(task).prompt

    def _row(self, task: Task, ending: Ending, log: str) -> Row:
        transcript, tools = ending.transcript, ending.transcript.tools
        correct = None
        if task.kind == records.QUESTION:
            succeeded = ending.exit_reason == records.SUCCESS
            correct = succeeded and self._question(task).is_answered_by(transcript.answer or "")
        input_tokens, output_tokens, cache_write_tokens, cache_read_tokens = transcript.tokens
        return Row(
            **task._asdict(),
            attempt=len(attempts_by_task(self._rows)[task]) + 1,
            exit_reason=ending.exit_reason,
            correct=correct,
            input_tokens=input_tokens,
            output_tokens=output_tokens,
            cache_write_tokens=cache_write_tokens,
            cache_read_tokens=cache_read_tokens,
            turns=transcript.turns,
            tool_calls=tools.total(),
            graph_calls=sum(calls for name, calls in tools.items() if name.startswith(GRAPH_TOOL_PREFIX)),
            file_reads=tools["Read"],
            seconds=round(ending.seconds, 3),
            cost_usd=transcript.cost,
            model=transcript.model,
            tools=dict(tools),
            malformed_lines=transcript.malformed_lines,
            answer=transcript.answer,
            detail=ending.detail,
            transcript=log,
        )


def _canary_fault(row: Row, ending: Ending) -> str | None:
    if row.exit_reason == records.NO_SERVER:
        return f"the canary found the graph server not connected ({ending.transcript.server_status})"
    if row.exit_reason != records.SUCCESS:
        return f"the canary ended with {_failure(row)}"
    if not row.graph_calls:
        return "the canary called no graph tool"
    return None if ending.transcript.graph_answered else "the canary's graph tool gave no answer"


def _setup_fault(row: Row) -> str | None:
    if has_written_context(row):
        return None
    cause = "an empty reply" if row.exit_reason == records.SUCCESS else _failure(row)
    return f"writing the CLAUDE.md of `{row.id}` ended with {cause}"


def _failure(row: Row) -> str:
    return f"{row.exit_reason} ({row.detail})" if row.detail else row.exit_reason


def _summary(row: Row) -> str:
    grade = {True: "right", False: "wrong", None: "done"}[row.correct]
    outcome = grade if row.exit_reason == records.SUCCESS else _failure(row)
    subject = " ".join(filter(None, (row.repository, row.arm, row.kind, row.id)))
    return f"{subject}: {outcome}, {row.total_tokens:,} tokens, {row.seconds:.1f} s"
