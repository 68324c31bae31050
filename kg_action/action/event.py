"""What started the run, from the runner's variables and the event's payload."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from kg_action.errors import UserError

_COMMIT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_HINT = "`kg-action action` runs as a workflow step; elsewhere use `kg-action report --base REV`"


class Event(NamedTuple):
    name: str
    repository: str  # owner/name
    server_url: str
    api_url: str
    sha: str | None
    payload: Mapping[str, Any]

    @property
    def repository_url(self) -> str:
        return f"{self.server_url}/{self.repository}"

    @property
    def is_pull_request(self) -> bool:
        return self.get("pull_request") is not None

    @property
    def pull_request_number(self) -> int | None:
        number = self.get("pull_request.number") or (self.is_pull_request and self.get("number"))
        return int(number) if re.fullmatch(r"[1-9][0-9]{0,15}", str(number)) else None

    @property
    def is_from_fork(self) -> bool:
        return bool(self.get("pull_request.head.repo.full_name") != self.repository)

    @property
    def has_read_only_token(self) -> bool:
        """Whether GitHub, unless told otherwise, withholds write permission: it does from forks and Dependabot."""
        return self.name == "pull_request" and (self.is_from_fork or self.get("sender.login") == "dependabot[bot]")

    def get(self, dotted_key: str) -> Any:
        """Any part of a payload may be null, such as the repository of a deleted fork."""
        value: Any = self.payload
        for key in dotted_key.split("."):
            value = value.get(key) if isinstance(value, Mapping) else None
        return value

    def commit(self, dotted_key: str) -> str | None:
        return _commit_id(self.get(dotted_key))


def required_variable(environ: Mapping[str, str], name: str) -> str:
    if not environ.get(name):
        raise UserError(f"{name} is not set", _HINT)
    return environ[name]


def read_event(environ: Mapping[str, str]) -> Event:
    path = required_variable(environ, "GITHUB_EVENT_PATH")
    try:
        payload = json.loads(Path(path).read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise UserError(f"cannot read the event in {path}: {error}", _HINT) from error
    return Event(
        name=required_variable(environ, "GITHUB_EVENT_NAME"),
        repository=required_variable(environ, "GITHUB_REPOSITORY"),
        server_url=required_variable(environ, "GITHUB_SERVER_URL").rstrip("/"),
        api_url=required_variable(environ, "GITHUB_API_URL").rstrip("/"),
        sha=_commit_id(environ.get("GITHUB_SHA")),
        payload=payload,
    )


def _commit_id(value: object) -> str | None:
    """GitHub writes zeros where there is no commit."""
    return value if isinstance(value, str) and _COMMIT_ID.fullmatch(value) and value.strip("0") else None
