#!/bin/sh
# Rewrites the lock files from pyproject.toml. Needs uv. Pass --upgrade to move to newer releases.
set -eu
cd "$(dirname "$0")/.."
options="--quiet --universal --python-version 3.11 --generate-hashes --custom-compile-command scripts/lock.sh"
uv pip compile pyproject.toml $options "$@" -o requirements/runtime.lock
uv pip compile pyproject.toml --group dev -c requirements/runtime.lock $options "$@" -o requirements/dev.lock
