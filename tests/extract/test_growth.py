"""Work grows no faster than the project, in any one dimension. Work is counted in lines of Python, and never timed."""

import gc
import sys

import pytest

from benchmarks.shapes import SHAPES
from kg_action.analysis.view import view_of
from kg_action.answers.ask import ask
from kg_action.answers.questions.branch_impact import answer_branch_impact
from kg_action.answers.request import Request
from kg_action.java.model import declared
from tests.java.graphs import Files, build, facts


def forget_earlier_work():
    """What other tests have memoized would spare some lines, and their garbage could run some."""
    gc.collect()
    for name, module in list(sys.modules.items()):
        for value in vars(module).values() if name.startswith("kg_action.") else ():
            if hasattr(value, "cache_clear"):
                value.cache_clear()


def lines_run(action, folder=""):
    forget_earlier_work()
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        return trace

    previous = sys.gettrace()
    sys.settrace(lambda frame, *_: trace if frame.f_code.co_filename.startswith(folder) else None)
    try:
        action()
    finally:
        sys.settrace(previous)
    return count


def lines_to_build(files):
    return lines_run(lambda: build(files, workers=1))


def lines_to_build_and_ask(files):
    edited = files | {"Hub.java": files["Hub.java"].replace("return 1", "return 2")}
    base = view_of(Files(files), build(files))

    def build_and_ask():
        head = view_of(Files(edited), build(edited, workers=1))
        for query in ("impact", "explore"):
            assert ask(head, Request(query, "Hub.go")).status == "found"
        assert answer_branch_impact(base=base, head=head, request=Request("impact", base="base")).totals["changed"]

    return lines_run(build_and_ask)


@pytest.mark.parametrize("shape", SHAPES)
def test_twice_the_size_takes_about_twice_the_work(shape):
    small, large = (lines_to_build_and_ask(SHAPES[shape](size)) for size in (160, 320))
    assert large < 2.25 * small


@pytest.mark.parametrize("shape", [shape for shape in SHAPES if shape.startswith("inheritance")])
@pytest.mark.parametrize("lines_for", [lines_to_build, lines_to_build_and_ask])
def test_a_class_costs_no_more_for_being_deep_in_a_hierarchy(shape, lines_for):
    """Differences leave out the fixed costs, behind which a search of all ancestors can hide."""
    _, low, middle, high = (lines_for(SHAPES[shape](size)) for size in (2, 120, 240, 360))
    assert high - middle < 1.03 * (middle - low)


@pytest.mark.parametrize("shape", ["inheritance with overrides", "subclasses called as their parent"])
def test_two_builds_give_each_file_the_same_version(shape):
    """A file whose version differs by chance is compared with the base's for nothing."""
    files = SHAPES[shape](120)
    assert build(files, workers=1).versions == build(files, workers=2).versions


def test_the_top_of_a_deep_hierarchy_is_found_from_the_bottom_first():
    links = "".join(f"class C{number} extends C{number + 1} {{ void m() {{}} }}\n" for number in range(2400))
    source = f"class A extends C0 {{ void run() {{ root(); new Inner(); m(); }} }} {links}"
    found = facts(source + "class C2400 { void root() {} static class Inner {} }")
    assert {fact.partition(" -> ")[2] for fact in found if fact.startswith("A#run")} == {
        "C2400#root()",
        "C2400.Inner#<init>()",
        "C0#m()",
    }


def test_inheritance_past_the_limit_is_cut_with_a_warning(monkeypatch):
    monkeypatch.setattr(declared, "MAX_INHERITANCE_DEPTH", 5)
    source = "class C0 {}\n" + "".join(f"class C{number + 1} extends C{number} {{}}\n" for number in range(6))
    assert facts(source, "extends") == {f"C{number + 1} -> C{number}" for number in range(5)}
    assert [problem.line for problem in build({"Main.java": source}).problems["Main.java"]] == [7]
