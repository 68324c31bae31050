"""`kg-action rules`: list what breaks the project's rules, or only what a branch added."""

import argparse
import json

from kg_action.analysis.rules.judge import judge_all, judge_new
from kg_action.analysis.rules.model import Judgement
from kg_action.analysis.rules.version import Version
from kg_action.analysis.rules.wording import sentence, violation_lines, warning_lines
from kg_action.cli.common import add_repo_argument, make_builder, warn
from kg_action.errors import OK, STALE, printable
from kg_action.graph.uses import Use
from kg_action.rule_settings import RuleKind
from kg_action.settings import SETTINGS_FILE
from kg_action.snapshot.fork_point import base_commit
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree
from kg_action.wording import count

_JSON_FORMAT = 1


def configure(parser: argparse.ArgumentParser) -> None:
    add_repo_argument(parser)
    parser.add_argument("--base", metavar="REV", help="list only what is new since HEAD left REV")
    parser.add_argument("--json", action="store_true", help="print the violations as JSON")


def run(arguments: argparse.Namespace) -> int:
    project = find_project(arguments.repo)
    builder, tree = make_builder(project), WorkTree(project)
    head = Version(tree, builder.build(tree))
    rules = head.settings.rules
    if arguments.base is None:
        judgement = judge_all(head)
        if any(rule.kind is RuleKind.STABLE for rule in rules):
            warn("only a change can break a `stable` rule, so that needs --base")
    else:
        commit, _ = base_commit(project, arguments.base)
        judgement = judge_new(head, [head.base_at(commit, builder)], is_thorough=True)
    for text in warning_lines(judgement):
        warn(text)
    for path, (line, message) in head.build.unread.items():
        warn(f"{path}:{line}: {message}")
    if arguments.json:
        print(json.dumps(_as_json(judgement), indent=1))
    elif not rules:
        print(f"There are no rules. Add them to {SETTINGS_FILE}, each under a line [[rules]].")
    else:
        noun = "violation" if arguments.base is None else "new violation"
        guesses = len(judgement.violations) - len(judgement.certain)
        doubts = f", and {count(guesses, 'warning')}" * bool(guesses)
        print(f"{count(len(judgement.certain), noun)} of {count(len(rules), 'rule')}{doubts}.")
        for text in violation_lines(judgement.violations):
            print(printable(text))
    return STALE if judgement.certain else OK


def _as_json(judgement: Judgement) -> dict[str, object]:
    def use(each: Use) -> dict[str, object]:
        return {"file": each.path, "line": each.line, "from": each.source, "to": each.target}

    return {
        "format": _JSON_FORMAT,
        "violations": [
            {
                "rule": each.rule.title,
                "kind": each.rule.kind.value,
                "file": each.path,
                "line": each.line,
                "subject": each.subject,
                "certain": each.is_certain,
                "message": sentence(each),
                "uses": list(map(use, each.uses)),
                "cycle": list(each.cycle),
                "way_back": list(map(use, each.way_back)),
            }
            for each in judgement.violations
        ],
        "loosened": [
            {"rule": rule.title, "change": easing.value, "dropped": list(dropped)}
            for rule, easing, dropped in judgement.loosenings
        ],
        "unmatched": [
            {"rule": rule.title, "key": key, "name": name, "cause": cause.value, "nearest": nearest or None}
            for rule, key, name, cause, nearest in judgement.idle
        ],
    }
