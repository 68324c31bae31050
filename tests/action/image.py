"""Build the real Dockerfile and run it: with Docker where an engine runs, else with buildah and no registry."""

import contextlib
import functools
import hashlib
import json
import os
import shutil
import ssl
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support import PROJECT, run

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "kg-action-tests"
CONTEXT = ("Dockerfile", ".dockerignore", "requirements/runtime.lock", "kg_action", "templates", "hooks")
NAME = "localhost/kg-action-test"
STAND_IN = "localhost/kg-action-stand-in:trixie"


@contextlib.contextmanager
def built_image():
    """Parallel test workers share one build, and an unchanged checkout needs none."""
    engine = find_engine() or pytest.skip("needs Linux with a Docker engine, or buildah and debootstrap as root")
    import fcntl  # Not on Windows, which has been skipped by now.

    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        image = engine(f"{NAME}:{_context_digest()}")
    try:
        yield image
    finally:
        image.close()


class Docker:
    def __init__(self, tag):
        self._tag = tag
        _checked("docker", "build", "--tag", tag, PROJECT)

    def command(self, arguments, mounts, env, workdir, program=None):
        options = _run_options(mounts, env) + ([f"--entrypoint={program}"] if program else [])
        return [
            "docker",
            "run",
            "--rm",
            "-i",
            "--network=host",
            f"--workdir={workdir}",
            *options,
            self._tag,
            *arguments,
        ]

    def close(self):
        pass


class Buildah:
    """Needs no daemon, registry or overlay file system. It shares the host's network."""

    def __init__(self, tag):
        self._buildah = ["buildah", f"--root={CACHE}/storage", f"--runroot={CACHE}/run", "--storage-driver=vfs"]
        images = self._call("images", "--format={{.Name}}:{{.Tag}}").split()
        if STAND_IN not in images:
            self._make_stand_in()
        if tag not in images:
            self._build(tag)
            for outdated in (name for name in images if name.startswith(NAME)):
                run([*self._buildah, "rmi", outdated])  # Refused while another test run still uses it.
        self._config = json.loads(self._call("inspect", "--type=image", tag))["OCIv1"]["config"]
        self._container = self._call("from", "--pull-never", f"--name=kg-action-{os.urandom(4).hex()}", tag)

    def command(self, arguments, mounts, env, workdir, program=None):
        options = ["--isolation=chroot", f"--workingdir={workdir}", *_run_options(mounts, env)]
        # Unlike Docker, `buildah run` leaves the image's entry point and default command to its caller.
        words = [*([program] if program else self._config["Entrypoint"]), *(arguments or self._config["Cmd"])]
        return [*self._buildah, "run", *options, self._container, "--", *words]

    def close(self):
        self._call("rm", self._container)

    def _make_stand_in(self):
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            root = Path(folder, "root")
            packages = "--include=python3,python3-venv,ca-certificates"
            _checked("debootstrap", "--variant=minbase", packages, "trixie", root)
            for leftover in [*root.glob("var/cache/apt/archives/*.deb"), *root.glob("var/lib/apt/lists/*_*")]:
                leftover.unlink()
            container = self._call("from", "scratch")
            self._call("add", container, root, "/")
            self._call("config", "--env=PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", container)
            self._call("commit", "--rm", container, STAND_IN)

    def _build(self, tag):
        options = ["--isolation=chroot", "--pull-never", f"--build-arg=BASE_IMAGE={STAND_IN}", f"--tag={tag}"]
        with tempfile.TemporaryDirectory() as folder:
            # pip trusts only its own certificates unless told of the host's, which a company proxy may need.
            if certificates := ssl.get_default_verify_paths().cafile:
                shutil.copy(certificates, Path(folder, "host.crt"))
                Path(folder, "pip.conf").write_text("[global]\ncert = /etc/xdg/pip/host.crt\n")
            self._call("bud", *options, f"--volume={folder}:/etc/xdg/pip:ro", PROJECT)

    def _call(self, *arguments):
        return _checked(*self._buildah, *arguments)


@functools.cache
def find_engine():
    if sys.platform != "linux":
        return None
    has_engine = os.environ.get("DOCKER_HOST") or Path("/var/run/docker.sock").exists()
    if has_engine and shutil.which("docker") and run(["docker", "info"]).code == 0:
        return Docker
    if shutil.which("buildah") and shutil.which("debootstrap") and os.geteuid() == 0:
        return Buildah
    return None


def _run_options(mounts, env):
    volumes = [f"--volume={source}:{target}" for source, target in mounts.items()]
    return volumes + [f"--env={name}={value}" for name, value in env.items()]


def _context_digest():
    digest = hashlib.sha256()
    for name in CONTEXT:
        for path in sorted([PROJECT / name, *(PROJECT / name).rglob("*")]):
            if path.is_file() and "__pycache__" not in path.parts:
                digest.update(f"{path.relative_to(PROJECT)}\0".encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def _checked(*command):
    result = run(command)
    assert result.code == 0, result.stdout + result.stderr
    return result.stdout.strip()
