"""One `live run`: check everything, then begin or resume the campaign."""

import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from kg_action.live.agent import Agent, find_agent
from kg_action.live.arms import Arm
from kg_action.live.campaign import BudgetSpent, Campaign
from kg_action.live.checkout import Checkout
from kg_action.live.inputs import Subject
from kg_action.live.planning import describe_remaining, plan_repository, require_same_experiment
from kg_action.live.records import CANARY, Plan
from kg_action.live.store import Store

Say = Callable[[str], None]


class Request(NamedTuple):
    subjects: list[Subject]
    store: Store
    arms: list[Arm]
    reps: int
    agent: str
    model: str | None
    timeout: float
    max_turns: int
    retries: int
    budget: float | None


def run_campaign(request: Request, environment: Mapping[str, str], *, progress: Say, warn: Say) -> None:
    agent = Agent(find_agent(request.agent, environment), environment, request.timeout, request.max_turns)
    with _prepared(request, warn) as (plan, checkouts), request.store.writing():
        campaign = Campaign(plan, request.store, agent, checkouts, budget=request.budget, progress=progress)
        try:
            campaign.run()
        except BudgetSpent:
            warn(f"the budget stopped the campaign at ${campaign.spent():,.2f}; raise --budget to resume it")


def preview_campaign(request: Request, *, warn: Say) -> str:
    """Starts no agent, and writes nothing into the campaign's folder."""
    with _prepared(request, warn) as (plan, _):
        return describe_remaining(plan, request.store.read_rows())


@contextmanager
def _prepared(request: Request, warn: Say) -> Iterator[tuple[Plan, dict[str, Checkout]]]:
    store = request.store
    begun = store.read_plan()
    if all(row.kind == CANARY for row in store.read_rows()):
        begun = None  # Nothing is measured yet, and curing a failed canary may well take other options.
    with tempfile.TemporaryDirectory(prefix="kg-action-live-", ignore_cleanup_errors=True) as scratch:
        checkouts = {}
        for number, subject in enumerate(request.subjects):
            # HEAD may have moved on since the campaign began. A suite's ref is meant not to.
            earlier = begun.repositories.get(subject.name) if begun and subject.ref is None else None
            folder = Path(scratch, str(number)).resolve()
            checkout = Checkout(subject, folder, commit=earlier.commit if earlier else None, results=store.folder)
            checkouts[subject.name] = checkout
            if checkout.has_uncommitted_changes:
                warn(f"{subject.name} has uncommitted Java changes, which the agent will not see")
        repositories = {name: plan_repository(checkout) for name, checkout in checkouts.items()}
        for name, repository in repositories.items():
            if found := list(repository.context_files):
                warn(f"context files already in {name}, which every arm gets: {len(found)}, such as {found[0]}")
        arms = [arm.name for arm in request.arms]
        plan = Plan(request.agent, request.model, arms, request.max_turns, request.reps, request.retries, repositories)
        if begun:
            require_same_experiment(begun=begun, given=plan)
            plan.repositories = begun.repositories  # They hold the indexing times.
        yield plan, checkouts
