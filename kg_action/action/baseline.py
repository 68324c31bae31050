"""Which commits a run compares the checked-out one with."""

from typing import NamedTuple

from kg_action.action.event import Event
from kg_action.action.history import History
from kg_action.report.model import MissingBase, NoBase


class Baseline(NamedTuple):
    base: str | MissingBase
    branch: str | None = None  # What was merged into the base to make the checked-out commit.


def choose_baseline(event: Event, history: History) -> Baseline:
    """Raises FetchFailure."""
    if event.is_pull_request:
        return _of_pull_request(event, history)
    if event.name == "push":
        return _of_push(event, history)
    if event.name == "merge_group" and (base := event.commit("merge_group.base_sha")):
        return _with_branch(base, history)
    return Baseline(MissingBase(NoBase.NOT_A_CHANGE))


def _of_pull_request(event: Event, history: History) -> Baseline:
    authors_commit = event.commit("pull_request.head.sha")
    parents = history.parents(history.head)
    is_events_commit = history.head == event.sha != authors_commit
    # The payload's `base.sha` can lag behind the commit that GitHub really merged into.
    if len(parents) == 2 and (parents[1] == authors_commit or (is_events_commit and event.name == "pull_request")):
        return Baseline(parents[0], parents[1])
    base = event.commit("pull_request.base.sha")
    if is_events_commit or base is None:
        return Baseline(MissingBase(NoBase.NOT_CHECKED_OUT))
    # The workflow checked the branch itself out. The base's later commits are not this pull request's doing.
    return _from_fork_point(base, history)


def _of_push(event: Event, history: History) -> Baseline:
    ref = str(event.get("ref"))
    if ref.startswith("refs/tags/"):
        return Baseline(MissingBase(NoBase.TAG))
    before = event.commit("before")
    default = event.get("repository.default_branch")
    is_topic_branch = bool(default) and ref != f"refs/heads/{default}"
    # After a rebase, the old tip differs by all that the default branch gained meanwhile.
    if is_topic_branch and (before is None or event.get("forced")):
        return _from_fork_point(f"refs/heads/{default}", history)
    return _with_branch(before, history) if before else Baseline(MissingBase(NoBase.FIRST_PUSH))


def _with_branch(base: str, history: History) -> Baseline:
    parents = history.parents(history.head)
    return Baseline(base, parents[1] if len(parents) == 2 and parents[0] == base else None)


def _from_fork_point(other: str, history: History) -> Baseline:
    return Baseline(history.fork_point(other) or MissingBase(NoBase.UNRELATED))
