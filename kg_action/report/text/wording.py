"""Sentences that the comment and the log share. Only the command holds repository text."""

import shlex

from kg_action.report.model import NoBase, Report, Status
from kg_action.snapshot.git import as_operand

_CAUSES = {
    Status.FRESH: "It matches the sources.",
    Status.FORGOTTEN: "This change did not update it.",
    Status.INHERITED: "The base was already stale, and this change adds nothing to that.",
    Status.MERGE: "Neither side forgot to update it: it is stale only once they are merged.",
    Status.FIRST_RUN: "No graph has been committed yet.",
    Status.SKEW: "A later release of kg-action wrote it, so this one cannot judge it.",
    Status.STALE: "Without a base there is no telling which change made it so.",
}
_REMEDIES = {
    Status.INHERITED: "To fix it, on the base branch or here, run this and commit:",
    Status.MERGE: "With both sides merged into your branch, run this and commit:",
    Status.FIRST_RUN: "To add one, run this and commit:",
}
NO_BASE_REASONS = {
    NoBase.NOT_A_CHANGE: "this kind of run has no base",
    NoBase.TAG: "a tag has no base",
    NoBase.FIRST_PUSH: "this is the first push of the default branch",
    NoBase.NO_HISTORY: "the checkout has no git history",
    NoBase.NOT_CHECKED_OUT: "the checked-out commit is not the pull request's",
    NoBase.UNREACHABLE: "the base could not be fetched",
    NoBase.UNRELATED: "no common ancestor with the base was found",
    NoBase.UNREADABLE: "the base could not be read",
}


def cause(report: Report) -> str:
    return _CAUSES[report.freshness.status]


def remedy(report: Report) -> str:
    if report.freshness.needs_upgrade:
        return (
            "Upgrade the Action: pin its `uses:` to the release that wrote it, as that release's `init --action` does."
        )
    return _REMEDIES.get(report.freshness.status, "Run this, then commit and push:")


def fix_command(report: Report) -> str | None:
    """To be run from the top of the repository."""
    freshness = report.freshness
    if freshness.status is Status.FRESH or freshness.needs_upgrade:
        return None
    folder = [] if report.project == "." else [as_operand(report.project)]
    graph = as_operand(freshness.graph)
    arguments = ["check", *folder, "--fix"] if freshness.graph_is_configured else ["extract", *folder, "--out", graph]
    parts = [as_operand(freshness.parts)] if freshness.parts else []
    return f"kg-action {shlex.join(arguments)} && git add {shlex.join([graph, *parts])}"
