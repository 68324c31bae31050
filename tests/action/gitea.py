"""A real Gitea on loopback: a git server and a comments API that we did not write."""

import contextlib
import ctypes
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path

from tests.support import run, tool

_NETWORK_NAMESPACE = 0x40000000  # CLONE_NEWNET
_NOBODY = 65534
_SETTINGS = """\
RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
"""


class Gitea:
    def __init__(self, url, token):
        self.url, self.api_url, self.token = url, f"{url}/api/v1", token

    def call(self, path, fields=None):
        headers = {"Authorization": f"token {self.token}", "Content-Type": "application/json"}
        request = urllib.request.Request(self.api_url + path, fields and json.dumps(fields).encode(), headers)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=30) as answer:
            return json.load(answer)


@contextlib.contextmanager
def running_gitea(user):
    """Gitea refuses to run as root, so root runs it as nobody, from a folder that nobody can enter."""
    program, is_root = tool("gitea"), os.geteuid() == 0
    with _no_network() if is_root else contextlib.nullcontext(), tempfile.TemporaryDirectory() as folder:
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        Path(folder, "app.ini").write_text(_SETTINGS.format(port=port))
        command = [shutil.copy(program, folder), "--work-path", folder, "--config", f"{folder}/app.ini"]
        options = {"cwd": folder, "env": {"PATH": os.defpath, "HOME": folder, "USER": "nobody"}}
        if is_root:
            assert run(["chown", "-R", f"{_NOBODY}:{_NOBODY}", folder]).code == 0
            options |= {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}

        def administer(*arguments):
            return subprocess.check_output([*command, *arguments], text=True, timeout=120, **options)

        administer("migrate")
        account = ["--username", user, "--email", "a@example.invalid", "--random-password"]
        administer("admin", "user", "create", *account, "--must-change-password=false")
        token = administer("admin", "user", "generate-access-token", "--username", user, "--scopes", "all", "--raw")
        with subprocess.Popen([*command, "web"], stdout=subprocess.DEVNULL, **options) as server:
            try:
                gitea = Gitea(f"http://127.0.0.1:{port}", token.split()[-1])
                eventually(lambda: gitea.call("/version"))
                yield gitea
            finally:
                server.kill()


def eventually(attempt):
    """The first true result. Gitea starts, and takes note of a push, in the background."""
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError):
            if result := attempt():
                return result
        time.sleep(0.1)
    raise TimeoutError


@contextlib.contextmanager
def _no_network():
    """This thread, and the processes that it starts, get a loopback of their own and nothing else."""
    libc = ctypes.CDLL(None, use_errno=True)
    with open("/proc/thread-self/ns/net") as original:
        assert libc.unshare(_NETWORK_NAMESPACE) == 0, os.strerror(ctypes.get_errno())
        try:
            assert run([tool("ip"), "link", "set", "lo", "up"]).code == 0
            yield
        finally:
            assert libc.setns(original.fileno(), _NETWORK_NAMESPACE) == 0
