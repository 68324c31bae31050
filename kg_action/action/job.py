"""The step from start to finish. Everything is written and posted before the exit code fails the job."""

import contextlib
import hashlib
import os
from collections.abc import MutableMapping
from pathlib import Path

from kg_action.action.analysis import Analysis, analyse
from kg_action.action.cache_folder import trusted_cache
from kg_action.action.event import Event, read_event, required_variable
from kg_action.action.inputs import Inputs, read_inputs
from kg_action.action.posting import post_comment, relay_artifact
from kg_action.action.rules_log import log_rules
from kg_action.action.runner import SUMMARY_LIMIT, Runner
from kg_action.action.verdict_log import log_broken, log_budget, log_verdict
from kg_action.action.workspace import Workspace
from kg_action.errors import BAD_INPUT, OK, STALE, UserError, as_user_error
from kg_action.extract.builder import Builder
from kg_action.files import write_atomically
from kg_action.gate.cautions import cautions
from kg_action.gate.store import plan_rewrite
from kg_action.report.model import NoBase, Outcome, Report, Status
from kg_action.report.stored import report_to_json
from kg_action.report.text.render import Renderer
from kg_action.snapshot.project import Project, find_project
from kg_action.wording import count

_UNREAD_NAMED = 5


def run_job(environ: MutableMapping[str, str], workers: int | None) -> int:
    workspace = Workspace(Path(required_variable(environ, "GITHUB_WORKSPACE")))
    runner = Runner(environ)
    try:
        event, inputs = read_event(environ), read_inputs(environ, workspace)
        environ.pop("INPUT_TOKEN", None)  # No child process needs it.
        renderer = Renderer(inputs.template, workspace.relative(inputs.template) if inputs.template else "")
        if inputs.artifact:
            relay_artifact(inputs.artifact, event, inputs, renderer, runner)
            return OK
        if event.name == "push" and event.get("deleted"):
            runner.log("The push deleted its branch or tag, so there is nothing to check.")
            return OK
        return _check(workspace, event, inputs, renderer, runner, workers)
    except Exception as error:
        if known := as_user_error(error):
            runner.annotate("error", known.message, known.hint)
        raise
    finally:
        workspace.hand_back()


def _check(
    workspace: Workspace, event: Event, inputs: Inputs, renderer: Renderer, runner: Runner, workers: int | None
) -> int:
    project = find_project(inputs.path)
    cache = trusted_cache(inputs.cache, project, workspace, runner)
    with contextlib.closing(Builder(cache, workers=workers)) as builder:
        report, head, page = analysis = analyse(project, event, inputs, builder)
        graph = project.root / head.graph_path
        if report.freshness.outcome is Outcome.UPDATED:
            rewrite = plan_rewrite(workspace.locate(str(graph), "the graph"), head.build)
            for path in rewrite.written:
                workspace.will_write(workspace.locate(str(path), "the graph"))
            rewrite.apply()
        breaks_rules = log_rules(report, runner, is_enforced=inputs.mode == "check")
        log_broken(report, runner)
        log_verdict(report, runner)
        breaks_budget = log_budget(report, runner, is_enforced=inputs.mode == "check")
        _warn(analysis, runner)

    summary = renderer.render(report, event.repository_url, SUMMARY_LIMIT)
    runner.add_summary(summary)
    paths = {"graph": graph} | _save_reports(report, summary, workspace, project, inputs.comment_key, runner)
    if inputs.map:
        workspace.will_write(inputs.map)
        write_atomically(inputs.map, page.encode())
    parts = workspace.relative(project.root / head.stored.folder) if head.stored.folder else ""
    places = {name: workspace.relative(path) for name, path in paths.items()} | {"graph-parts": parts}
    places["map"] = workspace.relative(inputs.map) if inputs.map else ""
    delivered = runner.set_outputs(_figures(report) | places)

    is_other_code = report.missing_base and report.missing_base.reason is NoBase.NOT_CHECKED_OUT
    if report.pull_request and not is_other_code:
        post_comment(report, report.pull_request, event, inputs, renderer, runner)
    if report.freshness.outcome is Outcome.FAIL and report.freshness.status is Status.SKEW:
        return BAD_INPUT
    if report.freshness.outcome is Outcome.FAIL or breaks_budget or breaks_rules:
        return STALE
    return OK if delivered else BAD_INPUT  # A later step would take a missing `fresh` for an answer.


def _save_reports(
    report: Report, markdown: str, workspace: Workspace, project: Project, key: str, runner: Runner
) -> dict[str, Path]:
    """The outputs that name the files, or none after a warning."""
    try:
        folder = _report_folder(workspace, project, key)
        workspace.will_write(folder)
        write_atomically(folder / "report.md", markdown.encode())
        write_atomically(folder / "report.json", report_to_json(report))
    except UserError as error:
        runner.annotate("warning", f"The report was not saved: {error.message}.", error.hint)
        return {}
    return {"report": folder / "report.md", "report-json": folder / "report.json"}


def _report_folder(workspace: Workspace, project: Project, key: str) -> Path:
    """In the git directory, no later `git add`, linter or licence check comes across the reports."""
    name = hashlib.sha256(key.encode(errors="replace")).hexdigest()[:12]
    if project.repository and project.repository.git_dir.is_relative_to(workspace.root):
        return project.repository.git_dir / "kg-action-reports" / name
    return workspace.locate(f".kg-action-reports/{name}", "the report folder")


def _figures(report: Report) -> dict[str, str]:
    figures = {"fresh": str(report.freshness.status is Status.FRESH).lower()}
    figures["violations"] = str(report.rules.certain if report.rules else 0) if not report.missing_base else ""
    budget = report.savings.budget
    figures["within-budget"] = "" if budget is None or budget.within is None else str(budget.within).lower()
    figures |= {"maven-tests": report.tests_to_run.maven, "gradle-tests": report.tests_to_run.gradle}
    if report.savings.aggregate:
        cost = report.savings.aggregate.head
        figures["graph-tokens"] = str(cost.graph_tokens)
        for name, saving in (("whole-file", cost.whole_files), ("grep-line", cost.grep_lines)):
            figures[f"{name}-tokens"] = str(saving.baseline_tokens)
            figures[f"{name}-multiple"] = "" if saving.multiple is None else f"{saving.multiple:.2f}"
    return figures


def _warn(analysis: Analysis, runner: Runner) -> None:
    report, head, _ = analysis
    if not report.coverage.java_files:
        runner.annotate("warning", f"no Java files in {report.project}", "check the input `path`")
    unread = [f"{head.snapshot.project.prefix}{path}: {problem.message}" for path, problem in head.build.unread.items()]
    if unread:
        runner.annotate("warning", f"The graph leaves out {count(len(unread), 'source')}.", *unread[:_UNREAD_NAMED])
    graph = head.snapshot.project.root / head.graph_path
    size = graph.lstat().st_size if os.path.lexists(graph) else 0
    if warnings := list(cautions(head.snapshot, report.freshness.graph, size)):
        runner.annotate("warning", *warnings)
