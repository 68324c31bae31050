"""Where kg-action lives, and the one commit or tag to which the hook and the Action are pinned."""

import re
from typing import NamedTuple

from kg_action.adopt.origin import Origin
from kg_action.errors import UserError
from kg_action.snapshot.project import Repository

_LOCATION = re.compile(
    r"(?P<server>https://[A-Za-z0-9.-]+(?::\d+)?/)?(?P<name>\w[\w-]*/[\w.-]+?)(?:\.git)?/?(?:@(?P<ref>\w[\w./+-]*))?",
    re.ASCII,
)
_FULL_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_SHORT_COMMIT = re.compile(r"[0-9a-fA-F]{7,39}")
_LOOK_UP_SECONDS = 15


class Release(NamedTuple):
    name: str  # OWNER/REPOSITORY, as `uses:` wants it.
    url: str  # As pre-commit wants it.
    ref: str

    @property
    def is_on_enterprise_server(self) -> bool:
        return not re.match(r"https://(?:github\.com|[\w-]+\.ghe\.com)/", self.url)

    def is_at(self, url: str) -> bool:
        """Whether a clone URL, over HTTPS or SSH, leads to this repository."""
        path = url.lower().rstrip("/").removesuffix(".git")
        return path.endswith((f"/{self.name.lower()}", f":{self.name.lower()}"))


def parse_release(location: str, origin: Origin | None) -> Release:
    """With no REF, the pin is whatever is running: its release tag if it has one, and otherwise its commit."""
    match = _LOCATION.fullmatch(location)
    if match is None:
        raise UserError(
            f"--action is not a repository's location: {location!r}",
            "write OWNER/kg-action, OWNER/kg-action@REF or https://HOST/OWNER/kg-action",
        )
    ref = match["ref"]
    if ref is None and origin is None:
        raise UserError(
            "this kg-action was not built from a git checkout, so it does not know which commit to pin",
            f"name a release tag or a full commit id: --action {location}@REF",
        )
    if origin and ref is None:
        ref = origin.tag or origin.commit
    elif origin and _SHORT_COMMIT.fullmatch(ref) and origin.commit.startswith(ref.lower()):
        ref = origin.commit
    return Release(match["name"], (match["server"] or "https://github.com/") + match["name"], ref)


def confirm_pin(release: Release, origin: Origin | None, repository: Repository) -> list[str]:
    """Refuse a pin that does not exist, and return what is left for the user to make sure of.

    Only a name that the user chose is looked up. What is running is known to exist, and needs no network.
    """
    unconfirmed = f"make sure that {release.url} holds {release.ref}, or pre-commit and the workflow will fail"
    if origin and release.ref in (origin.commit, origin.tag):
        modified = f"this kg-action has uncommitted changes, which the pinned {release.ref} lacks"
        return [unconfirmed, *([modified] if origin.is_modified else [])]
    if _FULL_COMMIT.fullmatch(release.ref):
        return [unconfirmed]
    is_listed = _is_listed(release, repository)
    if not is_listed and _SHORT_COMMIT.fullmatch(release.ref):
        raise UserError(
            f"{release.ref} looks like a short commit id, which GitHub refuses in `uses:`", "give the whole id"
        )
    if is_listed is False:
        raise UserError(
            f"{release.url} has no tag or branch {release.ref}", "leave @REF out to pin the commit that is running"
        )
    return [] if is_listed else [unconfirmed]


def _is_listed(release: Release, repository: Repository) -> bool | None:
    """None where the server cannot be asked."""
    names = (f"refs/tags/{release.ref}", f"refs/heads/{release.ref}", release.ref)
    try:
        silent = repository.with_variables(GIT_TERMINAL_PROMPT="0")
        return bool(silent.git("ls-remote", release.url, *names, seconds=_LOOK_UP_SECONDS))
    except UserError:
        return None
