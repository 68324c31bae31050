"""`kg-action verify`: score the graph, or another tool's edges, against javac."""

import argparse
import json
import os
from collections.abc import Iterable
from pathlib import Path

from kg_action.cli.common import add_repo_argument, make_builder, warn
from kg_action.errors import OK, STALE, UserError
from kg_action.extract.builder import Build
from kg_action.extract.export import site_rows
from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree
from kg_action.synth.known_truth import KNOWN_TRUTH_FILE
from kg_action.verify.jdk import find_jdk, parse_classpath
from kg_action.verify.oracle import run_oracle, run_reference_oracle
from kg_action.verify.outcome import Outcome, as_json, as_text
from kg_action.verify.references import claimed_uses, score_references
from kg_action.verify.scoring import SiteRow, score_sites
from kg_action.verify.seeded import count_hub_callers, find_known_truth, seeded_truth
from kg_action.verify.tables import read_sites


def configure(parser: argparse.ArgumentParser) -> None:
    add_repo_argument(parser)
    parser.add_argument("--classpath", metavar="CP", help="the project's dependencies, as javac takes them")
    parser.add_argument("--sites", type=Path, metavar="FILE", help="score these rows instead of the graph")
    parser.add_argument(
        "--misses", type=int, default=10, metavar="N", help="list up to N missing and N wrong edges (default: 10)"
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(arguments: argparse.Namespace) -> int:
    if arguments.misses < 0:
        raise UserError(f"--misses is {arguments.misses}", "give a number of 0 or more")
    snapshot = WorkTree(find_project(arguments.repo))
    if not snapshot.sources:
        raise UserError(f"no Java files to verify in {snapshot.project.root}", "check the folder and .kg-action.toml")
    # A bad file should be refused before javac spends minutes.
    given_sites = _given_sites(arguments.sites, snapshot) if arguments.sites else None
    known = find_known_truth(snapshot) if arguments.classpath is None else None
    if known:
        truth = seeded_truth(known)
        score = score_sites(truth, site_rows(_built(snapshot).graph()) if given_sites is None else given_sites)
        outcome = Outcome(KNOWN_TRUTH_FILE, truth, score, count_hub_callers(known, truth, score))
    else:
        outcome = _against_javac(snapshot, arguments.classpath, given_sites)
    if arguments.json:
        print(json.dumps(as_json(outcome, arguments.misses), indent=1))
    else:
        print(as_text(outcome, arguments.misses))
    return STALE if outcome.contradicts_known_truth else OK


def _built(snapshot: Snapshot) -> Build:
    return make_builder(snapshot.project).build(snapshot)


def _given_sites(path: Path, snapshot: Snapshot) -> Iterable[SiteRow]:
    sites = read_sites(path)
    if not sites:
        warn(f"{path} has no rows")
    if strangers := {file for site in sites for file in (site.file, site.target_file)} - snapshot.sources.keys():
        warn(
            f"{len(strangers):,} paths in {path}, such as {min(strangers)}, are not sources relative to"
            f" {snapshot.project.root}; their rows count as wrong"
        )
    return sites


def _against_javac(snapshot: Snapshot, classpath_text: str | None, given_sites: Iterable[SiteRow] | None) -> Outcome:
    jdk = find_jdk(os.environ)
    classpath = parse_classpath(classpath_text or "")
    for entry in classpath.absent:
        warn(f"nothing found at classpath entry {entry}")
    truth = run_oracle(snapshot, jdk, classpath.entries)
    for path in truth.unparsed_files:
        warn(f"javac {jdk.version} cannot parse {path}, so its calls are not judged")
    if not truth.pairs:
        raise UserError(
            "javac bound no call to a declaration in these sources, so there is nothing to score",
            "verify a folder whose code calls its own methods, with its --classpath and a JDK new enough for it",
        )
    if given_sites is not None:
        return Outcome(f"javac {jdk.version}", truth, score_sites(truth, given_sites), None)
    build = _built(snapshot)
    references = score_references(run_reference_oracle(snapshot, jdk, classpath.entries), claimed_uses(build))
    return Outcome(f"javac {jdk.version}", truth, score_sites(truth, site_rows(build.graph())), None, references)
