"""A cancelled question holds up no other, and one that takes long gets a reply in time and an answer later."""

import asyncio
import os
import queue
import select
import shutil
import threading

import pytest

from kg_action.answers.workspace import Workspace
from kg_action.cancellation import Cancellation, Cancelled, stop_if_cancelled, uninterrupted
from kg_action.extract.builder import Builder
from kg_action.server.progress import Progress
from kg_action.server.session import Session
from tests.server.client import call, connect
from tests.support import kg, posix_only, write_files

FILES = {"A.java": "class A { void a() { B.x(); } }", "B.java": "class B { static void x() {} }"}
CALLERS = {"symbol": "B.x"}
PATIENCE = 30  # Only a failing test waits this long.


class HeldGit:
    """This is a git that, given certain words, waits in a child process until it is let go."""

    def __init__(self, folder, monkeypatch, words):
        self._go, self._runs, pipe = folder / "go", folder / "runs", folder / "pipe"
        os.mkfifo(pipe)
        self._pipe = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
        wait = f'echo >&3; for _ in $(seq 1200); do [ -e "{self._go}" ] && break; sleep 0.05; done'
        hold = f'echo >> "{self._runs}"; (trap "" TERM; {wait}) 3> "{pipe}"'
        script = f'#!/bin/sh\ncase "$*" in *"{words}"*) {hold};; esac\nexec "{shutil.which("git")}" "$@"\n'
        write_files(folder, {"bin/git": script})
        (folder / "bin/git").chmod(0o755)
        monkeypatch.setenv("PATH", str(folder / "bin"), prepend=os.pathsep)

    def has_begun(self):
        return self._next_byte() == b"\n"

    def has_ended(self):
        """The pipe ends only when no process holds it open."""
        return self._next_byte() == b""

    def let_go(self):
        self._go.touch()

    def runs(self):
        return len(self._runs.read_text())

    def _next_byte(self):
        return os.read(self._pipe, 1) if select.select([self._pipe], [], [], PATIENCE)[0] else None


class HeldSession:
    """This is a session whose builds stop at each report of progress while `go` is clear."""

    def __init__(self, root, workers=1):
        self.go, self.reports, progress = threading.Event(), queue.SimpleQueue(), Progress()

        def report(*step):
            progress(*step)
            self.reports.put(step)
            assert self.go.wait(PATIENCE)

        builder = Builder(None, workers=workers, progress=report)
        self.session = Session(Workspace(str(root), None, lambda _: builder), progress)

    def answer(self, tool, arguments):
        self.go.set()
        reply = self.session.call(tool, arguments).result(PATIENCE)
        assert not reply.is_error, reply.text
        return reply.text

    def begin(self, tool, arguments):
        self.go.clear()
        self.steps()
        asked = self.session.call(tool, arguments)
        self.reports.get(timeout=PATIENCE)
        return asked

    def steps(self):
        return [self.reports.get() for _ in range(self.reports.qsize())]


@pytest.fixture(autouse=True)
def nothing_stays_frozen(monkeypatch):
    monkeypatch.setattr("gc.freeze", lambda: None)


def delete_since_main(repo, classes):
    """Leave files that only a build of the base has to read."""
    repo.write(FILES | {f"old/C{number}.java": f"class C{number} {{}}" for number in range(classes)})
    repo.commit()
    shutil.rmtree(repo.root / "old")


def test_cancelling_passes_ordinary_handlers_and_spares_shared_work_and_other_threads():
    cancellation, done = Cancellation(), []
    cancellation.is_requested = True
    with pytest.raises(Cancelled) as raised, cancellation.applied():
        other = threading.Thread(target=lambda: done.append(stop_if_cancelled()))
        other.start()
        other.join()
        with uninterrupted():
            done.append(stop_if_cancelled())
        stop_if_cancelled()
    stop_if_cancelled()
    assert len(done) == 2 and not isinstance(raised.value, Exception)


@posix_only
def test_a_client_that_cancels_ends_git_and_its_children(repo, tmp_path, monkeypatch):
    delete_since_main(repo, 1)
    git = HeldGit(tmp_path, monkeypatch, "merge-base")

    async def talk():
        async with asyncio.timeout(PATIENCE), connect(cwd=repo.root) as client:
            slow = asyncio.create_task(call(client, "graph_impact", base="main"))
            assert await asyncio.to_thread(git.has_begun)
            slow.cancel()
            assert "A.java" in await call(client, "graph_callers", **CALLERS)
            assert git.has_ended()
            git.let_go()
            assert "C0.java" in await call(client, "graph_impact", base="main")

    asyncio.run(talk())


@posix_only
def test_cancelling_ends_the_git_that_feeds_the_workers(repo, tmp_path, monkeypatch, capfd):
    delete_since_main(repo, 130)
    held = HeldSession(repo.root, workers=2)
    held.answer("graph_callers", CALLERS)
    git = HeldGit(tmp_path, monkeypatch, "cat-file --batch=")
    slow = held.session.call("graph_impact", {"base": "main"})
    assert git.has_begun()
    slow.cancel()
    assert git.has_ended()
    git.let_go()
    assert "C0.java" in held.answer("graph_impact", {"base": "main"})
    assert not capfd.readouterr().err


@pytest.mark.parametrize("workers", [1, 2])
def test_cancelling_stops_the_build_of_a_base_and_spoils_nothing(repo, workers, capfd):
    delete_since_main(repo, 130)
    held = HeldSession(repo.root, workers)
    before = held.answer("graph_callers", CALLERS)
    held.begin("graph_impact", {"base": "main"}).cancel()
    assert held.answer("graph_callers", CALLERS) == before
    assert not held.steps()
    assert held.answer("graph_impact", {"base": "main"}) + "\n" == repo.kg("impact", "--base", "main").stdout
    assert not capfd.readouterr().err


def test_the_index_is_finished_though_its_question_is_cancelled(repo):
    repo.write(FILES)
    held = HeldSession(repo.root)
    held.begin("graph_callers", CALLERS).cancel()
    held.session.call("graph_callees", {"symbol": "A.a"}).cancel()
    held.go.set()
    assert held.reports.get(timeout=PATIENCE) == ("resolving", 2, 2)
    assert "A.java" in held.answer("graph_callers", CALLERS)
    assert not held.steps()


def test_a_question_that_is_put_off_says_how_far_the_build_is(repo):
    delete_since_main(repo, 50)
    held = HeldSession(repo.root)
    reply = held.session.put_off(held.begin("graph_callers", CALLERS))
    assert reply.asks_to_wait and "2 of 2" in reply.text
    assert "A.java" in held.answer("graph_callers", CALLERS)

    reply = held.session.put_off(held.begin("graph_impact", {"base": "main"}))
    assert reply.asks_to_wait and "24 of 50" in reply.text and "main" in reply.text
    assert "C0.java" in held.answer("graph_impact", {"base": "main"})


@pytest.mark.parametrize("change", ["an edit", "a commit"])
def test_an_answer_that_came_late_is_not_given_once_it_is_stale(repo, change):
    delete_since_main(repo, 50)
    repo.git("switch", "-qc", "work")
    later = repo.commit()
    held = HeldSession(repo.root)
    for _ in range(3):  # The server distrusts files that were written a moment ago.
        held.answer("graph_impact", {"base": "HEAD"})
    held.session.put_off(held.begin("graph_impact", {"base": "main"}))
    held.answer("graph_callers", CALLERS)
    if change == "an edit":
        repo.write({"Added.java": "class Added {}"})
    else:
        repo.git("update-ref", "refs/heads/main", later)
    assert held.answer("graph_impact", {"base": "main"}) + "\n" == repo.kg("impact", "--base", "main").stdout


@posix_only
def test_a_failure_that_came_late_is_told_to_the_next_who_waits(repo, tmp_path, monkeypatch):
    delete_since_main(repo, 1)
    repo.git("checkout", "-q", "--orphan", "unrelated")
    repo.commit()
    held, git = HeldSession(repo.root), HeldGit(tmp_path, monkeypatch, "merge-base")
    held.go.set()
    first = held.session.call("graph_impact", {"base": "main"})
    assert git.has_begun()
    assert "--unshallow" not in held.session.put_off(first).text
    git.let_go()
    held.answer("graph_callers", CALLERS)
    repo.write({"Added.java": "class Added {}"})
    assert "--unshallow" in held.session.put_off(held.begin("graph_impact", {"base": "main"})).text
    held.answer("graph_callers", CALLERS)


@posix_only
def test_a_client_hears_progress_then_is_told_to_ask_again_and_the_work_is_done_once(repo, tmp_path, monkeypatch):
    delete_since_main(repo, 1)
    git = HeldGit(tmp_path, monkeypatch, "merge-base")
    monkeypatch.setenv("KG_ACTION_WAIT_SECONDS", "1.2")
    heard = []

    async def hear(progress, total, message):
        heard.append((progress, message))

    async def talk():
        async with asyncio.timeout(PATIENCE), connect(cwd=repo.root) as client:
            result = await client.call_tool("graph_impact", {"base": "main"}, progress_callback=hear)
            assert result.is_error and "grep" in result.content[0].text
            git.let_go()
            while "grep" in (text := await call(client, "graph_impact", base="main")):
                pass
            assert "C0.java" in text

    asyncio.run(talk())
    numbers = [number for number, message in heard if message]
    assert numbers and numbers == sorted(set(numbers))
    assert git.runs() == 1


def test_selftest_outlasts_the_deadline(tmp_path):
    write_files(tmp_path, FILES)
    result = kg("serve", "--selftest", "--repo", tmp_path, env={"KG_ACTION_WAIT_SECONDS": "0.001"})
    assert result.code == 0, result.stderr
    assert "graph_callers: ok, B#x()" in result.stdout


@pytest.mark.parametrize("seconds", ["0", "soon"])
def test_a_deadline_that_is_no_time_is_refused(tmp_path, seconds):
    result = kg("serve", cwd=tmp_path, env={"KG_ACTION_WAIT_SECONDS": seconds})
    assert result.code == 2 and "KG_ACTION_WAIT_SECONDS" in result.stderr
