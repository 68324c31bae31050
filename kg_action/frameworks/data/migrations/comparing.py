"""Say what the new version of a migration or a schema file does that the old one did not.

Invariant: every step is true. What is not understood is left out.
"""

import re
from collections import defaultdict
from typing import NamedTuple

from kg_action.frameworks.data.migrations.changelogs import Unreadable, change_sets, is_formatted_sql
from kg_action.frameworks.data.migrations.differences import added_steps, removed_steps, tidied, without_resets
from kg_action.frameworks.data.migrations.liquibase import ChangeSet, changes_of, read_change_set
from kg_action.frameworks.data.migrations.sql_scripts import changes_in
from kg_action.frameworks.data.migrations.statements import read_script
from kg_action.frameworks.data.migrations.steps import Action, Change, Step
from kg_action.java.syntax.decoding import decode_source

_VERSIONED = re.compile(r"V\d[\d._]*?(?:__.*)?\.sql")
_UNDOING = re.compile(r"U\d[\d._]*?__.*|(?i:.*\.(?:down|rollback)\.sql|(?!v\d)(?:.*[_-])?rollback\.sql)")
_UPGRADE_NAME = re.compile(
    r"^(?:[vb]?\d|r__|add|drop)|upgrade|update|migrat|patch|change|alter|delta|\d[._-]?to[._-]?\d", re.I
)
_UPGRADE_FOLDER = re.compile(r"(?:^|/)(?:upgrades?|updates?|migrations?|patch(?:es)?|changelogs?|flyway)/", re.I)
_SCHEMA_NAME = re.compile(r"schema|ddl|structure|tables|(?<![a-z])init", re.IGNORECASE)


class Migration(NamedTuple):
    steps: list[Step]  # In file order. What a schema file no longer declares comes last.
    rewrites_history: bool  # A database that ran the old version will refuse the new one.
    is_unreadable: bool


def may_be_migration(path: str) -> bool:
    return path.lower().endswith((".sql", ".xml", ".yaml", ".yml", ".json"))


def compare_migration(path: str, before: bytes | None, after: bytes | None) -> Migration | None:
    """Return None for any other file, and when neither the meaning nor a checksum changed."""
    name = path.rpartition("/")[2]
    if before == after or not may_be_migration(path) or _UNDOING.fullmatch(name):
        return None
    old, new = (decode_source(each or b"", None).text for each in (before, after))
    if not name.lower().endswith(".sql") or is_formatted_sql(new or old):
        return _compare_changelogs(path, old, new)
    # Flyway sums the lines without their ends, comments and indentation included (ChecksumCalculator).
    is_edited = after is None or old.replace("\n", "") != new.replace("\n", "")
    is_versioned = bool(_VERSIONED.fullmatch(name))
    rewrites_history = is_versioned and before is not None and is_edited
    steps = [] if after is None else _compare_scripts(path, old, new)
    is_new_migration = is_versioned and before is None
    return Migration(steps, rewrites_history, False) if steps or rewrites_history or is_new_migration else None


def _compare_scripts(path: str, old_text: str, new_text: str) -> list[Step]:
    old_script, new_script = read_script(old_text), read_script(new_text)
    old, new = changes_in(old_script), changes_in(new_script)
    if not _declares_schema(path, old or new):
        return tidied(added_steps(old=old, new=new))
    steps = list(added_steps(old=old, new=without_resets(new)))
    if new and new_script.is_whole:
        steps += removed_steps(old=old, new=new)
    return tidied(steps)


def _declares_schema(path: str, changes: list[Change]) -> bool:
    """Tell a file that describes the whole schema from a script that upgrades one."""
    name = path.rpartition("/")[2]
    if _UPGRADE_NAME.search(name) or _UPGRADE_FOLDER.search(path):
        return False
    created, dropped = (
        {each.step.table.lower() for each in changes if each.step.action is action}
        for action in (Action.CREATE_TABLE, Action.DROP_TABLE)
    )
    is_dump = 2 * len(created & dropped) > len(created)
    return is_dump or bool(_SCHEMA_NAME.search(name))


def _compare_changelogs(path: str, old_text: str, new_text: str) -> Migration | None:
    try:
        new = _by_identity(path, new_text)
    except Unreadable:
        return Migration([], False, True)
    try:
        old = _by_identity(path, old_text)
    except Unreadable:  # Nothing tells which changeSets are new.
        return None
    steps: list[Step] = []
    rewrites_history = False
    for identity, versions in new.items():
        earlier = old.get(identity, [])
        known = {each.checksum for each in earlier}
        if edited := [each for each in versions if each.checksum not in known]:
            is_replaced = not known <= {each.checksum for each in versions}
            rewrites_history |= is_replaced and not all(each.may_be_edited for each in edited)
            steps += added_steps(old=_changes(earlier), new=_changes(edited))
    steps = tidied(steps)
    is_new = not new.keys() <= old.keys()
    return Migration(steps, rewrites_history, False) if steps or rewrites_history or is_new else None


def _by_identity(path: str, text: str) -> dict[tuple[str, str], list[ChangeSet]]:
    """ChangeSets for different databases may share an id and an author."""
    found = defaultdict(list)
    for change_set in map(read_change_set, change_sets(path, text)):
        found[change_set.identity].append(change_set)
    return found


def _changes(versions: list[ChangeSet]) -> list[Change]:
    return [change for each in versions for change in changes_of(each)]
