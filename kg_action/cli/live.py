"""`kg-action live`: benchmark a real coding agent with and without the graph."""

import argparse
import json
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path

from kg_action.cli.common import add_repo_argument, make_builder, warn
from kg_action.errors import OK, UserError, printable
from kg_action.live.agent import find_agent
from kg_action.live.arms import ARMS, parse_arms
from kg_action.live.authoring import write_questions
from kg_action.live.inputs import Subject, read_questions, read_suite
from kg_action.live.session import Request, preview_campaign, run_campaign
from kg_action.live.store import Store
from kg_action.live.write_up import write_report
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree

# Set inside a git hook or alias, these would turn commands meant for the disposable checkout on the user's repository.
_GIT_LOCATIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_CONFIG")


def configure(parser: argparse.ArgumentParser) -> None:
    steps = parser.add_subparsers(metavar="STEP", required=True)

    questions = steps.add_parser("questions", help="print graded questions made from the graph")
    questions.set_defaults(step=_questions)
    add_repo_argument(questions)
    questions.add_argument("--per-class", type=_whole(1, 1000), default=3, metavar="N", help="default: 3")
    questions.add_argument("--seed", type=int, default=0, metavar="S", help="another seed draws other questions")

    campaign = steps.add_parser("run", help="begin or resume a campaign; this spends money")
    campaign.set_defaults(step=_run)
    add_repo_argument(campaign)
    source = campaign.add_mutually_exclusive_group(required=True)
    source.add_argument("--questions", type=Path, metavar="FILE", help="a JSON list of questions about REPO")
    source.add_argument("--suite", type=Path, metavar="FILE", help="a JSON list of repositories, refs and questions")
    option = campaign.add_argument
    option("--out", type=Path, required=True, metavar="DIR", help="the campaign's folder")
    option("--arms", default=",".join(ARMS), metavar="A,B", help="default: %(default)s")
    option("--reps", type=_whole(1, 1000), default=3, metavar="N", help="repetitions (default: 3)")
    option("--agent", default="claude", metavar="COMMAND", help="default: claude")
    option("--model", metavar="M", help="default: the one that the agent first reports")
    option("--budget", type=_positive, metavar="USD", help="stop when the whole campaign has cost this much")
    option("--timeout", type=_positive, default=600, metavar="SECONDS", help="for each run (default: 600)")
    option("--max-turns", type=_whole(1, 1000), default=50, metavar="N", help="for each run (default: 50)")
    option("--retries", type=_whole(0, 100), default=1, metavar="N", help="after a failed run (default: 1)")
    option("--dry-run", action="store_true", help="print the run count and a cost range, and start no agent")

    report = steps.add_parser("report", help="write a campaign's report, and print it")
    report.set_defaults(step=_report)
    report.add_argument("folder", type=Path, metavar="DIR", help="the campaign's folder")


def run(arguments: argparse.Namespace) -> int:
    arguments.step(arguments)
    return OK


def _questions(arguments: argparse.Namespace) -> None:
    project = find_project(arguments.repo)
    graph = make_builder(project).build(WorkTree(project)).graph()
    questions = write_questions(graph, per_class=arguments.per_class, seed=arguments.seed)
    if not questions:
        raise UserError(f"the graph of {project.root} has no methods to ask about", "give a folder of Java sources")
    print(json.dumps([question.as_json() for question in questions], indent=1))
    warn('questions made from the graph favour the graph; add "why" questions of your own')


def _run(arguments: argparse.Namespace) -> None:
    for name in _GIT_LOCATIONS:
        os.environ.pop(name, None)
    # The agent has a session of its own, so it would outlive us and go on spending.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    request = Request(
        subjects=_subjects(arguments),
        store=Store(arguments.out),
        arms=parse_arms(arguments.arms),
        reps=arguments.reps,
        agent=arguments.agent,
        model=arguments.model,
        timeout=arguments.timeout,
        max_turns=arguments.max_turns,
        retries=arguments.retries,
        budget=arguments.budget,
    )
    if arguments.dry_run:
        try:
            find_agent(request.agent, os.environ)
        except UserError as error:
            warn(error.message)
        print(preview_campaign(request, warn=warn))
        return
    run_campaign(request, os.environ, progress=lambda line: print(printable(line), file=sys.stderr), warn=warn)
    print(write_report(request.store), end="")


def _report(arguments: argparse.Namespace) -> None:
    print(write_report(Store(arguments.folder)), end="")


def _subjects(arguments: argparse.Namespace) -> list[Subject]:
    if arguments.suite:
        if arguments.repo:
            raise UserError("a suite names its own repositories", "leave out REPO, or give --questions instead")
        return read_suite(arguments.suite)
    root = find_project(arguments.repo).root
    return [Subject(root.name, root, None, read_questions(arguments.questions), arguments.questions)]


def _whole(lowest: int, highest: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or not lowest <= int(text) <= highest:
            raise argparse.ArgumentTypeError(f"give a whole number from {lowest} to {highest}")
        return int(text)

    return whole_number


def _positive(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or not float(text):
        raise argparse.ArgumentTypeError("give a number above 0, such as 2.5")
    return float(text)
