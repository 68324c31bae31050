"""The files, outside the sources' own folders, that decide which project is served and what git says of it."""

import os
from pathlib import Path

from kg_action.settings import SETTINGS_FILE
from kg_action.snapshot.project import Project, Repository

# HEAD is among them because configuration can be included for one branch only.
_IN_GIT_DIR = ("index", "HEAD", "config", "config.worktree", "info/exclude", "info/attributes", "info/sparse-checkout")
_SETTINGS_THAT_NAME_FILES = ("core.excludesfile", "core.attributesfile")


def set_up_files(project: Project) -> list[Path]:
    """Many of them do not exist, and their arrival is then the change."""
    files = []
    for folder in (project.root, *project.root.parents):
        # A `.git` folder itself changes with every git command.
        files.append(folder / ".git" / "HEAD" if os.path.isdir(folder / ".git") else folder / ".git")
        files += [folder / name for name in (".gitignore", ".gitattributes", SETTINGS_FILE)]
        if project.repository and folder == project.repository.top:
            break
    if project.repository:
        files += _files_of_git(project.repository)
    return [*files, *(Path(os.path.realpath(file)) for file in files)]


def _files_of_git(repository: Repository) -> list[Path]:
    top = repository.top
    located = repository.git("rev-parse", *(word for name in _IN_GIT_DIR for word in ("--git-path", name)))
    files = [top / line for line in os.fsdecode(located).splitlines()]
    user_folder = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git")
    files += [user_folder / name for name in ("ignore", "attributes", "config")]
    files.append(top / (os.environ.get("GIT_CONFIG_GLOBAL") or os.path.expanduser("~/.gitconfig")))
    files += [top / (os.environ.get("GIT_CONFIG_SYSTEM") or "/etc/gitconfig"), Path("/etc/gitattributes")]

    records = repository.records("config", "--list", "--show-origin", "-z")
    for origin, entry in zip(records[::2], records[1::2], strict=True):
        key, _, value = entry.partition("\n")
        source = top / origin.removeprefix("file:") if origin.startswith("file:") else None
        if source:
            files.append(source)
        if key in _SETTINGS_THAT_NAME_FILES and value:
            files.append(top / os.path.expanduser(value))
        elif key.startswith("include") and key.endswith(".path") and value:
            files.append((source.parent if source else top) / os.path.expanduser(value))
    return list(dict.fromkeys(files))
