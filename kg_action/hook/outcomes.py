"""What to do with a verdict: block, fix, fix and block as formatters do, or fix and stage."""

import os
import sys
from collections.abc import Mapping

from kg_action.errors import OK, STALE, UserError, printable
from kg_action.extract.builder import Build
from kg_action.gate.attributes import refuse_garbling
from kg_action.gate.cautions import cautions
from kg_action.gate.explain import count_changes, headline, list_changes
from kg_action.gate.store import NewerGraph, Rewrite, largest_file, plan_rewrite, read_existing, refuse_links
from kg_action.gate.stored import StoredFiles
from kg_action.gate.verdict import State, Verdict, judge, judge_content
from kg_action.hook.targets import Target
from kg_action.settings import SETTINGS_FILE
from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.worktree import WorkTree
from kg_action.wording import count

_MOST_WARNINGS = 5
_UPGRADE = "upgrade kg-action to the release that wrote it: install that, or move the hook's `rev` to it"


def check(target: Target, build: Build, *, quiet: bool = False) -> int:
    verdict = _judge(target, build)
    if verdict.fresh:
        if not quiet:
            print(printable(headline(verdict, target.subject)))
        return OK
    return _report(target, verdict)


def update(target: Target, build: Build, environment: Mapping[str, str]) -> int:
    verdict = _judge(target, build)
    if verdict.fresh:
        return OK
    if verdict.newer:
        return _report(target, verdict)
    from kg_action.hook import staging  # Most commits leave the graph as it is.

    if obstacle := staging.obstacle_to_writing(target.snapshot, environment):
        _say(f"warning: the graph was not rewritten, because {obstacle}")
        return _report(target, verdict)
    if not _write_from_hook(target.snapshot, build):
        return _report(target, verdict)
    remedy = target.remedy()
    _say(f"error: {headline(verdict, target.subject)}", *list_changes(verdict.changes))
    _say(f"hint: it has been rewritten; run `{remedy.record}`{remedy.afterwards or ', then commit again'}")
    return STALE


def stage(target: Target, build: Build, environment: Mapping[str, str]) -> int:
    """Put the right graph into the commit that is being made, or else block it."""
    verdict = _judge(target, build)
    if verdict.fresh:
        return OK
    if verdict.newer:
        return _report(target, verdict)
    from kg_action.hook import staging

    snapshot = target.snapshot
    if not (obstacle := staging.obstacle_to_staging(snapshot, environment)):
        _write_from_hook(snapshot, build)
        obstacle = staging.stage_graph(snapshot, build, environment)
    if obstacle:
        _say(f"warning: the graph was not staged, because {obstacle}")
        return _report(target, verdict)
    name = snapshot.project.prefix + verdict.graph_path
    _say(f"staged {name}" + (f": {count_changes(verdict.changes)}" if verdict.changes else ""))
    return OK


def fix(target: Target, build: Build) -> int:
    """Leave the snapshot's graph in the work tree, ready for `git add`."""
    snapshot = target.snapshot
    verdict = _judge(target, build)
    if verdict.newer:
        damage = " and comes from a later release" if verdict.state is State.DAMAGED else ""
        raise NewerGraph(target.subject, verdict.cause + damage, snapshot.project.root / verdict.graph_path, build)
    name = snapshot.project.prefix + verdict.graph_path
    if verdict.fresh and _is_fresh_on_disk(snapshot, build):
        print(printable(headline(verdict, target.subject)))
    elif (rewrite := plan_rewrite(snapshot.project.root / verdict.graph_path, build)).paths:
        _write(snapshot, build, rewrite)
        print(printable(f"wrote {name}" + (f": {count_changes(verdict.changes)}" if verdict.changes else "")))
    else:
        print(printable(f"{name} in the work tree is already right"))
    return OK


def _judge(target: Target, build: Build) -> Verdict:
    snapshot = target.snapshot
    if not snapshot.sources:
        _say("warning: found no Java files, so the graph is empty")
    verdict = judge(snapshot, build, snapshot.settings.graph)
    if verdict.state is State.MISSING:
        # No snapshot looks through a link, so regenerating would never help.
        refuse_links(snapshot.project.root / verdict.graph_path)
    if not verdict.fresh:
        refuse_garbling(snapshot, build)
        if _settings_differ_on_disk(snapshot):
            _say(f"warning: the {SETTINGS_FILE} on disk does not count: {target.subject} has its own settings, or none")
    # A syntax error explains edges that vanish. Files that the commit leaves alone are not worth a warning each time,
    # unless they were not read at all: "fresh" says nothing about those.
    problems = build.problems if verdict.changes else {}
    troubled = {change.path: problems[change.path][0] for change in verdict.changes if problems.get(change.path)}
    for path, (line, message) in list((build.unread | troubled).items())[:_MOST_WARNINGS]:
        _say(f"warning: {path}:{line}: {message}")
    return verdict


def _settings_differ_on_disk(snapshot: Snapshot) -> bool:
    if isinstance(snapshot, WorkTree) or not os.path.lexists(snapshot.project.root / SETTINGS_FILE):
        return False
    if (content_id := snapshot.content_id(SETTINGS_FILE)) and snapshot.copy_on_disk(SETTINGS_FILE, content_id):
        return False
    try:
        return WorkTree(snapshot.project).settings != snapshot.settings
    except UserError:
        return True


def _report(target: Target, verdict: Verdict) -> int:
    if verdict.state is State.SKEW:
        if not target.leaves_graph_alone():
            raise UserError(headline(verdict, target.subject), _UPGRADE)
        _say(f"warning: {headline(verdict, target.subject)}", f"hint: before you change any Java, {_UPGRADE}")
        return OK
    _say(f"error: {headline(verdict, target.subject)}", *list_changes(verdict.changes))
    upgrade = "a later release wrote it, so upgrade kg-action and " if verdict.newer else ""
    _say(f"hint: {upgrade}{target.remedy().hint}")
    return STALE


def _is_fresh_on_disk(snapshot: Snapshot, build: Build) -> bool:
    """An equivalent file keeps its bytes: rewriting it would only start a fight with a formatter."""
    graph = snapshot.settings.graph
    if isinstance(snapshot, WorkTree):
        return True
    files = StoredFiles(snapshot, graph)
    if files.folder:
        return all(snapshot.copy_on_disk(*each) for each in files.content_ids.items())
    content = read_existing(snapshot.project.root / graph)
    if content is None:
        return False
    return build.accepts(snapshot.blob_id(content)) or judge_content(content, build, graph).fresh


def _write_from_hook(snapshot: Snapshot, build: Build) -> bool:
    """A hook runs unasked, so it removes no file that git could not give back. Say whether it left none."""
    from kg_action.hook import staging

    rewrite = plan_rewrite(snapshot.project.root / snapshot.settings.graph, build)
    if unsaved := staging.unsaved_removals(snapshot.project, rewrite):
        _say(
            f"warning: {unsaved[0].parent} keeps {count(len(unsaved), 'uncommitted file')} that the graph does not use"
        )
    _write(snapshot, build, rewrite._replace(removed=[file for file in rewrite.removed if file not in unsaved]))
    return not unsaved


def _write(snapshot: Snapshot, build: Build, rewrite: Rewrite) -> None:
    rewrite.apply()
    for warning in cautions(snapshot, snapshot.settings.graph, largest_file(build)):
        _say(f"warning: {warning}")


def _say(*lines: str) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr)
