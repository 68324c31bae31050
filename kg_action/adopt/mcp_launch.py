"""The command that starts the server from any folder, though it is committed and so can name no path of this machine.

Every user has git, which runs an alias from the repository's top, with a shell even on Windows. A client that starts
elsewhere is led to the clone by a bookmark: a file in the user's home, whose name the command holds.
"""

import os
import re
from pathlib import Path

from kg_action.adopt.git_hooks import PROGRAM_SETTING

_BOOKMARKS = "~/.local/state/kg-action"  # Not by XDG_STATE_HOME, which clients do not pass on.
# The last is for those whom only pre-commit has served.
_PROGRAMS = (
    f'"$(git config --path {PROGRAM_SETTING})"',
    '"$(command -v kg-action)"',
    '"$(ls -t "${PRE_COMMIT_HOME:-$HOME/.cache/pre-commit}"/repo*/py_env*/bin/kg-action 2>/dev/null | head -n 1)"',
)


def git_arguments(entry_file: str, bookmark: str) -> list[str]:
    """What goes between `git` and the arguments of `kg-action`."""
    steps = (
        "unset GIT_DIR GIT_WORK_TREE",
        f'grep -qs {bookmark} {entry_file} || {{ read -r top <{_BOOKMARKS}/{bookmark} && cd "$top"; }}'
        f' && for program in {" ".join(_PROGRAMS)}; do test -x "$program" && exec "$program" "$@"; done',
        "echo 'kg-action was not found: install it, then run kg-action init in the repository' >&2",
        "exit 2",
    )
    return ["-c", f"alias.kg-action=!start() {{ {'; '.join(steps)}; }}; start", "kg-action"]


def bookmark_name(existing_entries: str) -> str:
    """The name that the repository's entries already use, or a new one."""
    found = re.search(rf"{re.escape(_BOOKMARKS)}/([0-9a-f]{{16}})", existing_entries)
    return found[1] if found else os.urandom(8).hex()


def bookmark_file(bookmark: str) -> Path:
    return Path(os.path.expanduser(_BOOKMARKS), bookmark)
