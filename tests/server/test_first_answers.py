"""While a long build runs, the committed graph answers what it can, and never with a zero."""

import asyncio
import os
import threading

import pytest

from kg_action.analysis.view import View
from kg_action.answers.lookup.graph_file import parse_graph
from kg_action.answers.workspace import Workspace
from kg_action.extract.builder import Builder
from kg_action.graph.sections import cut_into_sections
from kg_action.server.progress import Progress
from kg_action.server.session import Session
from kg_action.store.graph_records import SectionRecords, store_of_graph
from tests.answers.shop import CART, FILES, crowd, cursor_in
from tests.answers.test_projects import PROJECTS
from tests.frameworks.asking import question
from tests.gate.support import build_of
from tests.server.client import call, connect
from tests.support import posix_only, write_files

FROM_THE_FILE = "committed graph.json"
MANY = {f"many/Empty{number}.java": f"class Empty{number} {{}}" for number in range(1000)}
HELD = []


class HeldBuild:
    """This is a session whose build stops at its first report of progress, until it is let go."""

    def __init__(self, root):
        self.go, long_build = threading.Event(), Progress()

        def progress(*report):
            long_build(*report)
            assert self.go.wait(60)

        self.session = Session(
            Workspace(str(root), None, lambda _: Builder(None, workers=1, progress=progress)), long_build
        )
        HELD.append(self)

    def at_once(self, tool, **arguments):
        return self.session.call(tool, arguments).result(30).text

    def after_waiting(self, *questions):
        futures = [self.session.call(tool, {"symbol": symbol}) for tool, symbol in questions]
        threading.Timer(1, self.go.set).start()
        return [future.result(60).text for future in futures]


@pytest.fixture(autouse=True)
def no_build_outlives_its_test():
    """One that stayed held would time out a minute later, and write its error into another test's output."""
    yield
    while HELD:
        held = HELD.pop()
        held.go.set()
        held.at_once("graph_entry_points")


def committed(repo, files, settings=""):
    repo.write({**files, ".kg-action.toml": settings})
    assert repo.kg("extract").code == 0
    repo.commit()
    return HeldBuild(repo.root)


@pytest.mark.parametrize("settings", ["", "split = true"])
def test_the_file_answers_first_and_the_index_afterwards(repo, settings):
    held = committed(repo, FILES | MANY | crowd(), settings)

    first = held.at_once("graph_callers", symbol="Tax.rate(int)")
    assert FROM_THE_FILE in first and "User0.java" in first
    assert FROM_THE_FILE in held.at_once("graph_callees", symbol="Cart.total")

    unanswerable = [("graph_callers", "Empty7"), ("graph_callers", "nowhere"), ("graph_impact", "Tax.rate(int)")]
    assert not any(FROM_THE_FILE in text for text in held.after_waiting(*unanswerable))
    # A cursor still continues the answer that gave it.
    assert not held.at_once("graph_callers", symbol="Tax.rate(int)", cursor=cursor_in(first)).startswith("error")
    assert FROM_THE_FILE not in held.at_once("graph_callers", symbol="Tax.rate(int)")


@pytest.mark.parametrize("why", ["a small project", "an edited source", "a graph that lacks a file", "a damaged graph"])
def test_the_question_waits_for(repo, why):
    held = committed(repo, FILES | ({} if why == "a small project" else MANY))
    if why == "an edited source":
        repo.write({CART: FILES[CART] + "\n"})
    elif why != "a small project":
        repo.write({"New.java": "class New {}"} if "lacks" in why else {"graph.json": "{"})
        repo.commit()
    [text] = held.after_waiting(("graph_callers", "Tax.rate(String)"))
    assert FROM_THE_FILE not in text and "Cart.java" in text


HOME = {"Home.java": "class Home { void go(Door door) { door.open(1); } }"}
DOORS = {
    "Door.java": "class Door extends Gate { void open(long wide) {} }",
    "Gate.java": "class Gate { void open(long wide) {} }",
}


@pytest.mark.parametrize(
    ("edit", "tool", "symbol"),
    [
        ({"Home.java": "class Home { void go(Door door) { /* door.open(1); */ } }"}, "graph_callers", "Door.open"),
        (
            {"Gate.java": "class Gate { void open(long wide) {} void open(int n) {} }"},
            "graph_callers",
            "Door.open(long)",
        ),
        ({"Home.java": "class Home { void go(Door door) {} }"}, "graph_callees", "Home.go"),
        ({"Door.java": "class Door { void open(long wide) {} }"}, "graph_hierarchy", "Gate"),
    ],
    ids=["the call is gone", "another file rebinds it", "callees", "hierarchy"],
)
def test_a_stale_graph_names_nothing(repo, edit, tool, symbol):
    held = committed(repo, MANY | HOME | DOORS)
    assert FROM_THE_FILE in held.at_once(tool, symbol=symbol)
    repo.write(edit)
    repo.commit()
    [text] = HeldBuild(repo.root).after_waiting((tool, symbol))
    assert FROM_THE_FILE not in text


@posix_only
def test_a_real_client_in_a_fresh_clone(repo, tmp_path, monkeypatch):
    committed(repo, FILES | MANY)
    repo.git("clone", "-q", ".", tmp_path / "clone")
    # The build is held once it has begun to read.
    hold = """import kg_action.server.progress as s, threading
report = s.Progress.__call__
s.Progress.__call__ = lambda *given: (report(*given), threading.Event().wait())
"""
    write_files(tmp_path, {"site/sitecustomize.py": hold})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    monkeypatch.setenv("KG_ACTION_WORKERS", "1")

    async def talk():
        async with connect(cwd=tmp_path / "clone") as client:
            await client.list_tools()
            return await asyncio.wait_for(call(client, "graph_callers", symbol="Tax.rate(String)"), 60)

    text = asyncio.run(talk())
    assert FROM_THE_FILE in text and "Cart.java" in text


@pytest.mark.parametrize("folder", PROJECTS, ids=lambda folder: folder.name)
def test_searching_the_text_answers_as_parsing_it_whole_does(tmp_path, folder):
    write_files(tmp_path, {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.java")})
    text = build_of(tmp_path).text()
    whole, store = (
        View(store_of_graph(parse_graph(text, "graph.json"))),
        SectionRecords(cut_into_sections(text).by_path),
    )
    searched = View(store_of_graph(store))
    for node in whole.store.records.graph().nodes():
        for query, symbol in (
            ("callers", node.id),
            ("callees", node.id),
            ("hierarchy", node.id),
            ("callers", node.name),
        ):
            assert question(searched, query, symbol) == question(whole, query, symbol), (query, symbol)
