"""Say what the new version of a migration or a schema file does that the old one did not."""

from typing import NamedTuple

from kg_action.frameworks.data.migrations.steps import Step


class Migration(NamedTuple):
    steps: list[Step]
    rewrites_history: bool
    is_unreadable: bool


def may_be_migration(path: str) -> bool:
    return path.lower().endswith((".sql", ".xml", ".yaml", ".yml", ".json"))


def compare_migration(path: str, before: bytes | None, after: bytes | None) -> Migration | None:
    return None
