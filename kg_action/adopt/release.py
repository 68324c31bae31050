"""Where kg-action lives, and the one release to which the hook and the Action are pinned."""

import re
from typing import NamedTuple

from kg_action import __version__
from kg_action.errors import UserError

_LOCATION = re.compile(
    r"(?P<server>https://[A-Za-z0-9.-]+(?::\d+)?/)?(?P<name>\w[\w-]*/[\w.-]+?)(?:\.git)?/?(?:@(?P<ref>\w[\w./+-]*))?",
    re.ASCII,
)


class Release(NamedTuple):
    name: str  # OWNER/REPOSITORY, as `uses:` wants it.
    url: str  # As pre-commit wants it.
    ref: str

    def is_at(self, url: str) -> bool:
        """Whether a clone URL, over HTTPS or SSH, leads to this repository."""
        path = url.lower().rstrip("/").removesuffix(".git")
        return path.endswith((f"/{self.name.lower()}", f":{self.name.lower()}"))


def parse_release(location: str) -> Release:
    match = _LOCATION.fullmatch(location)
    if match is None:
        raise UserError(
            f"--action is not a repository's location: {location!r}",
            "write OWNER/kg-action, OWNER/kg-action@REF or https://HOST/OWNER/kg-action",
        )
    server = match["server"] or "https://github.com/"
    return Release(match["name"], server + match["name"], match["ref"] or f"v{__version__}")
