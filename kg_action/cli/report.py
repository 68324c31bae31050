"""`kg-action report`: the pull request comment for the work tree, on stdout."""

import argparse
import re
from pathlib import Path

from kg_action.bench.questions import DEFAULT_QUESTIONS, split_symbols
from kg_action.cli.common import add_repo_argument, make_builder, warn
from kg_action.errors import OK, UserError
from kg_action.files import write_atomically
from kg_action.report.compose import compose_report
from kg_action.report.judged_snapshot import JudgedSnapshot
from kg_action.report.model import LONGEST_LIST
from kg_action.report.staleness import diagnose, outcome_on_pull_request
from kg_action.report.stored import report_to_json
from kg_action.report.text.render import Renderer
from kg_action.report.tokens.deltas import read_budget
from kg_action.report.tokens.savings import QuestionChoice
from kg_action.snapshot.fork_point import find_fork_point
from kg_action.snapshot.git import GitError
from kg_action.snapshot.project import Repository, find_project
from kg_action.snapshot.stored import Commit
from kg_action.snapshot.worktree import WorkTree

# Neither form lets the user name or password of a clone URL into a link.
_WEB_REMOTE = re.compile(r"(https?)://(?:[^/]*@)?([\w.:-]+)/([\w./-]+?)(?:\.git)?/?")
_SSH_REMOTE = re.compile(r"(?:ssh://)?[\w.-]+@([\w.-]+)(?::\d+/|[:/])([\w./-]+?)(?:\.git)?/?")


def configure(parser: argparse.ArgumentParser) -> None:
    add_repo_argument(parser)
    parser.add_argument("--base", metavar="REV", required=True, help="compare with the commit where HEAD left REV")
    parser.add_argument("--questions", type=int, default=DEFAULT_QUESTIONS, metavar="N", help="how many to ask")
    parser.add_argument("--symbols", default="", metavar="A,B", help="ask about these methods instead")
    parser.add_argument("--budget", default="", metavar="PERCENT", help="how much more the graph's answers may cost")
    parser.add_argument("--template", type=Path, metavar="FILE", help="a Jinja template to use")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the report as JSON")


def run(arguments: argparse.Namespace) -> int:
    if not 1 <= arguments.questions <= LONGEST_LIST:
        raise UserError(f"--questions is {arguments.questions}", f"use a number from 1 to {LONGEST_LIST}")
    budget = read_budget(arguments.budget, "--budget")
    renderer = Renderer(arguments.template)
    project = find_project(arguments.repo)
    repository = project.require_repository("--base")
    fork = find_fork_point(repository, arguments.base)
    if fork.name != arguments.base:
        warn(f"comparing with {fork.name} in place of {arguments.base}")
    base_commit = Commit(project, fork.commit)
    head = JudgedSnapshot(WorkTree(project), make_builder(project))
    base = head.at(base_commit)
    diagnosis = diagnose(head, base)
    report = compose_report(
        head,
        base,
        diagnosis=diagnosis,
        outcome=outcome_on_pull_request(diagnosis.status),
        selection=QuestionChoice(arguments.questions, split_symbols(arguments.symbols), budget),
        link_to=[Commit(project, "HEAD")],
    )
    if arguments.json:
        write_atomically(arguments.json, report_to_json(report))
    print(renderer.render(report, _repository_url(repository)), end="")
    return OK


def _repository_url(repository: Repository) -> str | None:
    try:
        remote = repository.git("config", "remote.origin.url").decode(errors="replace").strip()
    except GitError:
        return None
    if web := _WEB_REMOTE.fullmatch(remote):
        return "{}://{}/{}".format(*web.groups())
    ssh = _SSH_REMOTE.fullmatch(remote)
    return "https://{}/{}".format(*ssh.groups()) if ssh else None
