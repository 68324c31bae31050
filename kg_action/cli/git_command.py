"""`git-kg-action`, which git runs for `git kg-action` in a clone that has no alias of that name."""

import os

from kg_action.cli import main
from kg_action.snapshot.checkouts import checkout_around
from kg_action.snapshot.project import current_folder


def start() -> int:
    """Start from the repository's top, as the alias does, so that a module's path means the same to both."""
    os.chdir(checkout_around(current_folder()) or os.curdir)
    return main.start()
