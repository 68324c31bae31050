"""kg-action as users come by it: a repository of its sources, installed with no network."""

import shutil
import sysconfig

from tests.support import PROJECT, Repo

_FILES = (
    "pyproject.toml",
    "hatch_build.py",
    "README.md",
    "LICENSE",
    ".gitignore",
    ".pre-commit-hooks.yaml",
    "action.yml",
)
# pip builds and installs the project, and borrows the dependencies from this environment.
OFFLINE_PIP = {
    "PYTHONPATH": sysconfig.get_path("purelib"),
    "PIP_NO_INDEX": "1",
    "PIP_NO_DEPS": "1",
    "PIP_IGNORE_INSTALLED": "1",
    "PIP_NO_BUILD_ISOLATION": "0",
    "VIRTUALENV_NO_PERIODIC_UPDATE": "1",
}


def source_repository(folder):
    """This checkout's files as they are now, in one commit."""
    repository = Repo(folder)
    for name in _FILES:
        shutil.copy(PROJECT / name, folder / name)
    for name in ("kg_action", "hooks", "templates"):
        shutil.copytree(PROJECT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    repository.commit()
    return repository
