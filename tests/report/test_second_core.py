"""A large project's token table is measured in a second process, and nothing but the time may show it."""

import multiprocessing
import os
import signal

import pytest

from kg_action.errors import UserError
from kg_action.report import compose
from tests.report.shop import LOG_SUM


@pytest.fixture
def measuring(branch, monkeypatch, tmp_path):
    """Count the shop as large. The result runs a step before each measuring, and lists the processes that measured."""
    monkeypatch.setattr(compose, "_FILES_FOR_TWO_CORES", 1)
    monkeypatch.setenv("KG_ACTION_WORKERS", "2")
    branch.commit(LOG_SUM)
    log, real, own = tmp_path / "measured", compose.measure_savings, os.getpid()

    def install(step=lambda place: None):
        def measure(*arguments):
            place = "here" if os.getpid() == own else "copy"
            with log.open("a") as stream:
                print(place, file=stream)
            step(place)
            return real(*arguments)

        monkeypatch.setattr(compose, "measure_savings", measure)
        return lambda: log.read_text().split()

    return install


def test_the_report_is_the_same_from_two_processes_as_from_one(branch, measuring, monkeypatch):
    places = measuring()
    branch.report()
    from_two = branch.markdown, branch.data
    monkeypatch.setenv("KG_ACTION_WORKERS", "1")
    branch.report()
    assert places() == ["copy", "here"]
    assert from_two == (branch.markdown, branch.data)


def test_the_work_of_a_killed_copy_is_done_again(branch, measuring):
    places = measuring(lambda place: place == "copy" and os.kill(os.getpid(), signal.SIGKILL))
    branch.report()
    assert places() == ["copy", "here"]
    assert branch.data["savings"]["aggregate"]["head"]["graph_tokens"] > 0


def fail(*_):
    raise UserError("the disk is on fire", "put it out")


def test_an_error_in_the_copy_reaches_the_user_once(branch, measuring):
    measuring(fail)
    code, _, errors = branch.run()
    assert (code, errors.count("the disk is on fire")) == (2, 1)


def test_an_error_in_the_first_process_ends_the_copy(branch, measuring, monkeypatch):
    measuring(lambda place: signal.pause())
    monkeypatch.setattr(compose, "describe_structure", fail)
    assert branch.run()[0] == 2
    assert multiprocessing.active_children() == []
