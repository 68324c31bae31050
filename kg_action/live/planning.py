"""Make a campaign's plan, hold a resumed one to it, and foresee its cost."""

from collections.abc import Iterable

from kg_action.errors import UserError
from kg_action.live.arms import ARMS, INIT
from kg_action.live.checkout import Checkout
from kg_action.live.records import CANARY, QUESTION, SETUP, SUCCESS, Plan, RepositoryPlan, Row, Task, attempts_by_task

ASSUMED_RUN_COST = (0.02, 0.50)  # US dollars; an assumption, used only until the campaign has figures of its own.


def plan_repository(checkout: Checkout) -> RepositoryPlan:
    questions = [question.as_json() for question in checkout.subject.questions]
    return RepositoryPlan(checkout.commit, checkout.tree, questions, checkout.modules(), checkout.context_files())


def require_same_experiment(*, begun: Plan, given: Plan) -> None:
    """Limits may change, and repetitions grow. Anything else would mix two experiments in one report."""

    def conditions(plan: Plan) -> dict[str, object]:
        return {
            "--agent": plan.agent,
            "--model": plan.model,
            "--arms": plan.arms,
            "--max-turns": plan.max_turns,
            "sources": {name: repository.tree for name, repository in plan.repositories.items()},
            "questions": {name: repository.questions for name, repository in plan.repositories.items()},
        }

    hint = "repeat the first command to resume it, or give a new --out"
    for (label, before), now in zip(conditions(begun).items(), conditions(given).values(), strict=True):
        if before != now:
            raise UserError(f"the campaign in this folder was begun with different {label}", hint)
    if given.reps < begun.reps:
        raise UserError(f"the campaign in this folder has {begun.reps} repetitions, which can only be raised", hint)


def pending_tasks(plan: Plan, rows: Iterable[Row]) -> list[Task]:
    """In the order of running. The canary is repeated on resuming, since the machine may have changed."""
    attempts = attempts_by_task(rows)
    measured = [task for task in plan.measured_tasks() if not plan.is_settled(attempts[task])]
    unfinished = [name for name in plan.repositories if any(task.repository == name for task in measured)]
    canaries = [Task(CANARY, name, arm) for name in unfinished for arm in plan.arms if ARMS[arm].graph_tools]
    setups = [Task(SETUP, name, INIT.name, module) for name in unfinished for module in plan.repositories[name].modules]
    unwritten = [task for task in setups if not any(map(has_written_context, attempts[task]))]
    return [*canaries, *(unwritten if INIT.name in plan.arms else ()), *measured]


def has_written_context(row: Row) -> bool:
    return row.kind == SETUP and row.exit_reason == SUCCESS and bool(row.answer and row.answer.strip())


def describe_remaining(plan: Plan, rows: list[Row]) -> str:
    tasks = pending_tasks(plan, rows)
    kinds = [task.kind for task in tasks]
    breakdown = ", ".join(f"{kinds.count(kind):,} {kind}" for kind in dict.fromkeys(kinds))
    costs = [row.cost_usd for row in rows if row.kind == QUESTION and row.exit_reason == SUCCESS and row.cost_usd]
    low, high = (min(costs), max(costs)) if costs else ASSUMED_RUN_COST
    basis = "the range of this campaign's questions so far" if costs else "an assumption, not a measurement"
    return (
        f"{len(tasks):,} runs to make{f' ({breakdown})' if tasks else ''}\n"
        f"cost before retries: ${low * len(tasks):,.2f} to ${high * len(tasks):,.2f},"
        f" at ${low:.3f} to ${high:.3f} a run ({basis})"
    )
