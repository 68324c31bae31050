"""Build the head and its base, judge the graph, and compose the report."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from kg_action.action.baseline import choose_baseline
from kg_action.action.event import Event
from kg_action.action.history import FetchFailure, History, borrowed_history
from kg_action.action.inputs import Inputs
from kg_action.errors import UserError
from kg_action.extract.builder import Builder
from kg_action.report.compose import compose_report
from kg_action.report.judged_snapshot import JudgedSnapshot
from kg_action.report.model import MissingBase, NoBase, Outcome, Report, Status
from kg_action.report.staleness import diagnose, outcome_on_pull_request
from kg_action.report.tokens.savings import QuestionChoice
from kg_action.snapshot.project import Project
from kg_action.snapshot.stored import Commit
from kg_action.snapshot.worktree import WorkTree

_Fetched = tuple[Commit | MissingBase, Commit | None]  # The base, and the branch that was merged into it.


class Analysis(NamedTuple):
    report: Report
    head: JudgedSnapshot
    map_page: str  # This is empty unless the input `map` asks for it.


def analyse(project: Project, event: Event, inputs: Inputs, builder: Builder) -> Analysis:
    """The commit is judged, not the work tree, so what earlier steps generated plays no part."""
    if project.repository is None:
        head = JudgedSnapshot(WorkTree(project), builder, inputs.graph)
        return _conclude(head, MissingBase(NoBase.NO_HISTORY), None, event, inputs)
    with borrowed_history(project, event, inputs.token) as history:
        checked_out = history.snapshot(history.head, inputs.graph)
        with ThreadPoolExecutor(1) as network:
            fetched = network.submit(_fetch_baseline, history, event, inputs.graph)
            head = JudgedSnapshot(checked_out, builder, inputs.graph)
            _ = head.verdict  # Someone else's file is refused before the long work.
            if event.is_pull_request and inputs.cache:
                _ = head.view.wiring.digests_by_file  # Linking starts with these, and the base is not here yet.
        analysis = _conclude(head, *_build_baseline(head, fetched), event, inputs)
        if inputs.cache and not event.is_pull_request:
            _ = head.view.graph, head.view.wiring.tables  # A pull request starts from what this run saves.
        return analysis


def _fetch_baseline(history: History, event: Event, graph: str | None) -> _Fetched:
    baseline = choose_baseline(event, history)
    if isinstance(baseline.base, MissingBase):
        return baseline.base, None
    base = history.snapshot(baseline.base, graph)
    try:
        return base, history.snapshot(baseline.branch, graph) if baseline.branch else None
    except UserError:
        return base, None  # Links then go to the merge commit, and new staleness counts as the author's.


def _build_baseline(
    head: JudgedSnapshot, fetched: Future[_Fetched]
) -> tuple[JudgedSnapshot | MissingBase, Commit | None]:
    try:
        base, branch = fetched.result()
        return head.at(base) if isinstance(base, Commit) else base, branch
    except FetchFailure as failure:
        return MissingBase(NoBase.UNREACHABLE, failure.message), None
    except UserError as error:  # Such as broken settings, which this very change may be repairing.
        return MissingBase(NoBase.UNREADABLE, error.message), None


def _conclude(
    head: JudgedSnapshot, base: JudgedSnapshot | MissingBase, branch: Commit | None, event: Event, inputs: Inputs
) -> Analysis:
    diagnosis = diagnose(head, base, branch)
    report = compose_report(
        head,
        base,
        diagnosis=diagnosis,
        outcome=_decide(diagnosis.status, event, inputs.mode, can_rewrite=not head.verdict.newer),
        selection=QuestionChoice(inputs.questions, inputs.symbols, inputs.budget),
        link_to=[branch] if branch and event.is_pull_request else [],
        merged=branch,
        pull_request=event.pull_request_number,
    )
    return Analysis(report, head, _map_page(head, base) if inputs.map else "")


def _map_page(head: JudgedSnapshot, base: JudgedSnapshot | MissingBase) -> str:
    from kg_action.map_page.page import map_page

    paths = [path for path in head.build.versions if not head.view.is_test(path)]
    return map_page(head.version, base.version if isinstance(base, JudgedSnapshot) else None, paths)


def _decide(status: Status, event: Event, mode: str, *, can_rewrite: bool) -> Outcome:
    if status is Status.FRESH:
        return Outcome.PASS
    if mode == "update":
        return Outcome.UPDATED if can_rewrite else Outcome.FAIL
    if mode == "warn":
        return Outcome.WARN
    if event.is_pull_request:
        return outcome_on_pull_request(status)
    if event.name == "merge_group":
        # The queue keeps a stale merge off the branch, but a fault that is already there must not stop every entry.
        return Outcome.WARN if status in (Status.INHERITED, Status.FIRST_RUN) else Outcome.FAIL
    return Outcome.FAIL
