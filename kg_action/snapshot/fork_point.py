"""Find the commit that `--base` compares with: the one where HEAD left the base.

A local branch may lag behind the remote's, or hold commits that were never pushed. So a branch's name stands for the
branch as the team has it, and the comparison holds the user's unmerged work and as little else as can be told.

Of several shared branches, the one that HEAD left last is used. Any other remote may hold the user's unmerged work, so
it only serves to leave out the commits of colleagues. A commit is the user's if its author or committer has their
configured name or address, or one found on the branch's own commits.
"""

from itertools import takewhile
from typing import NamedTuple

from kg_action.errors import UserError
from kg_action.snapshot.git import GitError
from kg_action.snapshot.project import Project, Repository
from kg_action.snapshot.stored import Commit, resolve_commit

_LOCAL, _REMOTE = "refs/heads/", "refs/remotes/"
_IDENTITY_VARIABLES = ("user.name", "user.email")


class ForkPoint(NamedTuple):
    commit: str
    name: str  # The revision as it was typed, unless another one gave a different commit.
    is_ancestor: bool = True  # If the histories do not meet, as in a shallow clone, `commit` is the base's own.


class Tip(NamedTuple):
    """This is one thing that the base's name may stand for."""

    name: str
    commit: str
    is_remote: bool = False
    is_shared: bool = False  # What it holds counts as merged. Another remote may be a fork, or a place to deploy to.
    is_renamed: bool = False  # It is the branch's upstream, under another name.


def base_commit(project: Project, revision: str) -> tuple[Commit, str]:
    """Return the commit to compare with, and its name. Without a shared history, others' work would seem new."""
    fork = find_fork_point(project.require_repository("comparing with a base"), revision)
    if not fork.is_ancestor:
        raise UserError(
            f"{fork.name} and HEAD have no common ancestor here", "in a shallow clone, run `git fetch --unshallow`"
        )
    return Commit(project, fork.commit), fork.name


def find_fork_point(repository: Repository, revision: str) -> ForkPoint:
    tips = tips_of(repository, revision)
    met = {commit: _merge_base(repository, commit) for commit in {tip.commit for tip in tips}}
    forks = {tip: fork for tip in tips if (fork := met[tip.commit])}
    if not forks:
        return ForkPoint(tips[0].commit, tips[0].name, is_ancestor=False)
    commit = _choose(repository, forks) if len(set(forks.values())) > 1 else next(iter(forks.values()))
    return ForkPoint(commit, next((tip.name for tip, fork in forks.items() if fork == commit), commit[:12]))


def tips_of(repository: Repository, revision: str) -> list[Tip]:
    """List what the revision names in git, and then the remote branches that it may stand for."""
    fields = "--format=%(refname) %(objectname) %(upstream) %(symref) %(HEAD)"
    listed = repository.git("for-each-ref", fields, _LOCAL, _REMOTE, f"refs/tags/{revision}")
    rows = [line.split(" ", 4) for line in listed.decode(errors="surrogateescape").split("\n")[:-1]]
    commits = {ref: commit for ref, commit, _, target, _ in rows if not target}
    upstreams = {ref: upstream for ref, _, upstream, _, _ in rows if upstream in commits}
    checked_out = next((ref for ref, *_, mark in rows if mark == "*"), "")
    namesakes = [ref for ref in commits if ref.startswith(_REMOTE) and ref.split("/", 3)[3:] == [revision]]

    branch = _LOCAL + revision
    try:
        typed = [Tip(revision, resolve_commit(repository, revision))]
    except UserError:
        if not namesakes:
            raise
        typed = []
    if typed and (typed[0].commit != commits.get(branch) or f"refs/tags/{revision}" in commits):
        return typed

    upstream = upstreams.get(branch, "")
    renamed = [upstream] if upstream.startswith(_REMOTE) and upstream not in namesakes else []
    followed = [ref for ref in (upstream, upstreams.get(checked_out)) if ref in namesakes]
    usual = namesakes if len(namesakes) == 1 else [f"{_REMOTE}origin/{revision}"]
    shared = {*(followed or usual), f"{_REMOTE}upstream/{revision}", *renamed}
    return typed + [
        Tip(ref.removeprefix(_REMOTE), commits[ref], True, ref in shared, ref in renamed and branch != checked_out)
        for ref in sorted(namesakes + renamed, key=lambda ref: ref not in shared)
    ]


def _choose(repository: Repository, forks: dict[Tip, str]) -> str:
    """Take the latest fork point with a shared branch, and move towards later ones over the commits of colleagues."""
    behind = {fork: _count(repository, f"{fork}..HEAD") for fork in set(forks.values())}
    local = next((fork for tip, fork in forks.items() if not tip.is_remote), None)
    # A topic branch often follows the branch that it started from, which is then no copy of it.
    forks = {
        tip: fork for tip, fork in forks.items() if not (tip.is_renamed and local and behind[fork] > behind[local])
    }
    if shared := [fork for tip, fork in forks.items() if tip.is_shared]:
        start = min(shared, key=behind.__getitem__)
    else:
        start = max(forks.values(), key=behind.__getitem__)
    for fork in [fork for fork in dict.fromkeys(forks.values()) if behind[fork] < behind[start]]:
        start = _past_colleagues(repository, start, fork)
    return start


def _past_colleagues(repository: Repository, start: str, end: str) -> str:
    """Move from `start` towards `end`, and stop before the first commit that may be the user's."""
    configuration = repository.configuration()
    own = {configuration[name].lower() for name in _IDENTITY_VARIABLES if name in configuration}
    # The user may commit under other names than the configured ones.
    for _, people in _commits(repository, f"{end}..HEAD") or _commits(repository, "-1", "HEAD"):
        own |= people
    oldest_first = reversed(_commits(repository, f"{start}..{end}"))
    passed = [commit for commit, _ in takewhile(lambda each: own.isdisjoint(each[1]), oldest_first)]
    return passed[-1] if passed and not _count(repository, f"{passed[-1]}..{start}") else start


def _commits(repository: Repository, *revisions: str) -> list[tuple[str, set[str]]]:
    """List commits along first parents, the newest first, with the names and addresses of those who made them."""
    output = repository.git("rev-list", "--first-parent", "--format=%H%x00%an%x00%ae%x00%cn%x00%ce", *revisions, "--")
    rows = (line.split("\0") for line in output.decode(errors="replace").lower().split("\n") if "\0" in line)
    return [(commit, set(people)) for commit, *people in rows]


def _count(repository: Repository, commits: str) -> int:
    return int(repository.git("rev-list", "--count", commits, "--"))


def _merge_base(repository: Repository, commit: str) -> str | None:
    try:
        return repository.git("merge-base", commit, "HEAD").decode().strip()
    except GitError:
        return None
