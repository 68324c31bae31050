"""Block a commit that breaks a rule which its parents kept."""

import re
import sys
from collections.abc import Mapping

from kg_action.analysis.rules.judge import judge_all, judge_new
from kg_action.analysis.rules.version import Version
from kg_action.analysis.rules.wording import violation_lines, warning_lines
from kg_action.errors import OK, STALE, printable
from kg_action.extract.builder import Build, Builder
from kg_action.settings import SETTINGS_FILE
from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.project import Repository
from kg_action.snapshot.stored import Commit
from kg_action.wording import count

_MOST_SHOWN = 20
_MERGED = "GITHEAD_"  # `git merge` names what it merges in such variables, before it has written MERGE_HEAD.
_FRAMEWORK_FILES = ("prek.toml", ".pre-commit-config.yaml", ".pre-commit-config.yml")


def check_rules(index: Snapshot, build: Build, builder: Builder, environment: Mapping[str, str]) -> int:
    project, head = index.project, Version(index, build)
    parents = _parents(project.require_repository("a hook"), environment)
    bases = [head.base_at(Commit(project, each), builder) for each in parents]
    judgement = judge_new(head, bases) if bases else judge_all(head)
    lines = [f"warning: {each}" for each in warning_lines(judgement)]
    if broken := len(judgement.certain):
        lines.append(f"error: this commit adds {count(broken, 'violation')} of {project.prefix}{SETTINGS_FILE}")
    elif judgement.violations:
        lines.append(f"warning: this commit may break a rule in {project.prefix}{SETTINGS_FILE}")
    lines += violation_lines(judgement.violations[:_MOST_SHOWN], project.prefix)
    if rest := len(judgement.violations[_MOST_SHOWN:]):
        lines.append(f"... and {rest:,} more: `kg-action rules --base HEAD` lists them")
    for line in lines:
        print(printable(line), file=sys.stderr)
    return STALE if broken else OK


def has_own_hook(index: Snapshot, environment: Mapping[str, str]) -> bool:
    """Say whether the framework that runs this hook also runs `kg-rules`, for each graph that it checks."""
    if "PRE_COMMIT" not in environment:
        return False
    top = index.from_top(_FRAMEWORK_FILES)
    settings = re.sub(rb"#.*", b"", next(filter(None, map(top.read, _FRAMEWORK_FILES)), b""))
    return settings.count(b"kg-rules") >= max(len(re.findall(rb"kg-(?:check|update|stage)", settings)), 1)


def _parents(repository: Repository, environment: Mapping[str, str]) -> list[str]:
    merged = [name.removeprefix(_MERGED) for name in environment if name.startswith(_MERGED)]
    return (
        repository.git("rev-list", "--no-walk=unsorted", "--ignore-missing", "HEAD", "MERGE_HEAD", *merged, "--")
        .decode()
        .split()
    )
