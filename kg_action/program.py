"""How the user's own shell can start the installation that is running."""

import os
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path

from kg_action.errors import UserError, printable

_PROGRAM = "kg-action"
# These put the tool on PATH for one run only: the user's shell does not have it.
_LENDERS = ("PRE_COMMIT", "UV")


def launcher(environment: Mapping[str, str]) -> list[str]:
    import shutil  # Only a failure needs it, and the hook counts milliseconds.

    script = installed_script()
    if script is None:
        return [Path(sys.executable).as_posix(), "-P", "-m", "kg_action"]
    on_path = shutil.which(_PROGRAM, path=environment.get("PATH"))
    lent = any(name in environment for name in _LENDERS)
    return [_PROGRAM if on_path and not lent and script.samefile(on_path) else script.as_posix()]


def installed_script() -> Path | None:
    """The `kg-action` program of the running installation."""
    started_as = Path(sys.argv[0])
    folder = started_as.absolute().parent if started_as.stem == _PROGRAM else Path(sys.executable).parent
    script = folder / (f"{_PROGRAM}.exe" if os.name == "nt" else _PROGRAM)
    return script if script.is_file() else None


def error_text(error: UserError, environment: Mapping[str, str]) -> str:
    """The error and its hint, in which any command of ours is spelt so that it can be pasted."""
    hint, command = error.hint, f"`{_PROGRAM} "
    if command in hint:
        hint = hint.replace(command, f"`{shlex.join(launcher(environment))} ")
    return f"error: {printable(error.message)}\nhint: {printable(hint)}"
