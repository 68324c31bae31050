"""Have each real hook manager run one command as its commit hook."""

import json

from tests.support import run, tool

MANAGERS = ("plain", "pre-commit", "prek", "lefthook", "husky")


def install_manager(repo, manager, command):
    hook = {
        "id": "kg",
        "name": "kg",
        "entry": command,
        "language": "system",
        "always_run": True,
        "pass_filenames": False,
    }
    if manager in ("pre-commit", "prek"):
        repo.write({".pre-commit-config.yaml": json.dumps({"repos": [{"repo": "local", "hooks": [hook]}]})})
        install = [tool(manager), "install"]
    elif manager == "lefthook":
        repo.write({"lefthook.json": json.dumps({"pre-commit": {"commands": {"kg": {"run": command}}}})})
        install = [tool(manager), "install"]
    elif manager == "husky":
        repo.write({".husky/pre-commit": command + "\n"})
        install = [tool(manager)]
    else:
        repo.write({".git/hooks/pre-commit": f"#!/bin/sh\n{_script(repo, manager, command)}\n"})
        install = ["chmod", "+x", ".git/hooks/pre-commit"]
    installed = run(install, repo.root)
    assert installed.code == 0, installed


def _script(repo, manager, command):
    if manager == "a script that stashes":
        return (
            f"git stash -q --keep-index; {command}; code=$?; git reset -q --hard; git stash pop -q --index; exit $code"
        )
    if manager == "lint-staged":
        repo.write({".lintstagedrc.json": json.dumps({"*.java": f"sh -c '{command}' --"})})
        return tool(manager)
    return command
