"""List the files that differ between a commit and a later state of the repository."""

from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.stored import Commit


def differing_paths(base: Snapshot, head: Snapshot) -> list[str]:
    """Give paths from the repository's top, because a module's tests also depend on the files around it."""
    if not isinstance(base, Commit):
        return [path for path in sorted({*base.paths, *head.paths}) if base.content_id(path) != head.content_id(path)]
    repository = base.project.require_repository("comparing with a base")
    options = ("--name-only", "--no-renames", "--no-ext-diff", "-z")
    if isinstance(head, Commit):
        return repository.records("diff-tree", "-r", *options, base.sha, head.sha)
    untracked = repository.records("ls-files", "--others", "--exclude-standard", "-z")
    return sorted({*repository.records("diff", *options, base.sha, "--"), *untracked})


def differing_in_project(old: Snapshot, new: Snapshot) -> list[str]:
    """Give those that the settings do not exclude, by their paths within the project."""
    prefix = new.project.prefix
    paths = [each.removeprefix(prefix) for each in differing_paths(old, new) if each.startswith(prefix)]
    return list(new.settings.not_excluded(paths))
