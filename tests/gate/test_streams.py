"""Whatever becomes of the output, the exit code is the verdict."""

import os
import subprocess
import sys

import pytest

from tests.gate.support import NEW_CALL, STREAM_FAULTS, install_hook, run_with_streams
from tests.support import KG, posix_only

pytestmark = posix_only
needs_full_device = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")


@pytest.mark.parametrize("fault", STREAM_FAULTS)
def test_check_and_the_hooks_keep_their_verdict(shop, fault):
    commands = [["check"], ["hook", "check"], ["hook", "update"]]
    assert [run_with_streams([*KG, *command], shop.root, fault) for command in commands] == [0, 0, 0]
    shop.write(NEW_CALL)
    shop.git("add", "-A")
    assert [run_with_streams([*KG, *command], shop.root, fault) for command in commands] == [1, 1, 1]
    assert run_with_streams([*KG, "check", "nowhere"], shop.root, fault) == 2


def test_neither_a_commit_nor_a_push_slips_through_a_closed_pipe(hooked, tmp_path):
    before = hooked.git("rev-parse", "HEAD")
    hooked.write(NEW_CALL)
    run_with_streams(["git", "commit", "-am", "Stale"], hooked.root, "reader left")
    assert hooked.git("rev-parse", "HEAD") == before

    install_hook(hooked, "pre-push", "pre-push")
    hooked.git("commit", "-qam", "Stale", "--no-verify")
    hooked.git("init", "-q", "--bare", tmp_path / "remote")
    run_with_streams(["git", "push", "-q", tmp_path / "remote", "main"], hooked.root, "reader left")
    assert hooked.git("ls-remote", tmp_path / "remote") == ""


@needs_full_device
def test_a_lost_result_is_an_error_unless_its_reader_left(shop):
    export = [*KG, "export", "--format", "sites"]
    assert run_with_streams(export, shop.root, "reader left") == 0
    with open("/dev/full", "w") as full:
        done = subprocess.run(export, cwd=shop.root, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert "No space left" in done.stderr


def test_a_pipe_that_does_not_block_gets_the_whole_result(repo):
    repo.write({"A.java": "class A { void a() {\n" + "a();\n" * 10_000 + "} }"})
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    with subprocess.Popen([*KG, "export", "--format", "sites"], cwd=repo.root, stdout=writer) as process:
        os.close(writer)
        with open(reader, "rb") as rows:
            assert len(rows.readlines()) == 10_000
    assert process.returncode == 0


@pytest.mark.parametrize("fault", STREAM_FAULTS)
def test_a_server_without_a_client_ends_without_an_internal_error(shop, fault):
    ping = b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n'
    assert run_with_streams([*KG, "serve"], shop.root, fault, stdin=ping) in (0, 2)
