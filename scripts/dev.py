"""Set up .venv from the lock file if needed, then: demo | test [PYTEST OPTIONS] | lint"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
ENVIRONMENT = PROJECT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
LOCK = PROJECT / "requirements" / "dev.lock"

TASKS = {
    "demo": [["python", "examples/demo.py"]],
    "test": [["python", "-m", "pytest", "--numprocesses=auto", "--dist=worksteal"]],
    "lint": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]],
}


def main(arguments: list[str]) -> None:
    if not arguments or arguments[0] not in TASKS:
        sys.exit(f"usage: {__doc__}")
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is what an older Python meets first.
        sys.exit("kg-action needs Python 3.11 or later")
    set_up()
    # Hundreds of processes would each compile the package where Python is told to write no bytecode.
    run("python", "-m", "compileall", "-q", "kg_action")
    for command in TASKS[arguments[0]]:
        run(*command, *arguments[1:])


def set_up() -> None:
    stamp = ENVIRONMENT / "installed"
    wanted = hashlib.sha256(LOCK.read_bytes() + (PROJECT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing into {ENVIRONMENT} ...", file=sys.stderr, flush=True)
    if not PROGRAMS.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    install = ["python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
    run(*install, "--require-hashes", "--requirement", str(LOCK))
    run(*install, "--no-build-isolation", "--editable", ".")
    stamp.write_text(wanted)


def run(program: str, *arguments: str) -> None:
    environment = {**os.environ, "PATH": f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"}
    if code := subprocess.run([PROGRAMS / program, *arguments], cwd=PROJECT, env=environment).returncode:
        sys.exit(code)


if __name__ == "__main__":
    main(sys.argv[1:])
