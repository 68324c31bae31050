"""Bad input and a bad environment get a true answer or a named error, and never an internal one."""

import json
import os
import re
import sys

import pytest

from kg_action.extract import engine
from kg_action.extract.builder import Builder
from tests.gate.support import CART, NEW_CALL, SHOP, follow_hint, path_without_the_tool, regenerate, restamp
from tests.java.graphs import Files, build
from tests.support import KG, kg, posix_only, run, write_files


@posix_only
@pytest.mark.parametrize(
    "script",
    [
        'mkdir gone; cd gone; rmdir ../gone; "$@" check',
        'mkdir gone; cd gone; rmdir ../gone; "$@" callers --graph g.json x',
        'ln -s loop loop; "$@" check loop',
        'ln -s loop loop; "$@" extract --out loop/graph.json',
        '"$@" check $(printf %0300d 0)',
        '"$@" extract --out $(printf %0300d 0)',
        '"$@" extract --out /',
        '"$@" report --base HEAD --json .',
        '"$@" synth --files 1 graph.json/below',
        'KG_ACTION_WORKERS=$(printf %05000d 1) "$@" check',
        'truncate -s 2G graph.json; "$@" check --fix',
        'truncate -s 2G .kg-action.toml; "$@" check',
        'echo garbage > .git/index; "$@" check --staged',
        'mkdir bin; touch bin/git; PATH=$PWD/bin "$@" check',
    ],
)
def test_the_cause_and_a_hint(shop, script):
    result = run(["sh", "-c", script, "sh", *KG], shop.root)
    assert (result.code, [line.split()[0] for line in result.stderr.splitlines()]) == (2, ["error:", "hint:"]), result


@pytest.mark.skipif(sys.platform != "linux", reason="limits the address space")
def test_a_huge_source_is_named_without_being_read(shop):
    with (shop.root / "Big.java").open("wb") as big:
        big.truncate(300 * 2**20)
    limited = ["sh", "-c", 'ulimit -v 280000; exec "$@"', "sh", *KG]
    assert run([*limited, "extract", "--quiet"], shop.root).code == 0
    shop.git("-c", "core.compression=1", "-c", "core.bigFileThreshold=1m", "add", "-A")
    for options in ([], ["--staged"]):
        result = run([*limited, "check", *options], shop.root)
        assert result.code == 0
        assert "Big.java:1: not read: larger than 8 MiB" in result.stderr


@pytest.mark.parametrize("supertype", ["A[]", "A<int>[][]", "int"])
def test_a_builder_class_that_extends_no_class(supertype):
    assert build({"B.java": f"@lombok.experimental.SuperBuilder class B extends {supertype} {{}}"}).unread == {}


@pytest.mark.parametrize(("owner", "phase"), [(engine, "read_source"), (engine.Resolver, "resolve")])
def test_a_file_that_trips_the_extractor_is_named_and_the_rest_is_spared(monkeypatch, owner, phase):
    real = getattr(owner, phase)

    def tripping(*arguments):
        if "trap" in repr(arguments[0] if phase == "read_source" else arguments[2]):
            raise IndexError
        return real(*arguments)

    monkeypatch.setattr(owner, phase, tripping)
    files = {"A.java": "class A { void a() { B.b(); C.c(); } }", "C.java": "class C { static void c() {} }"}
    builder = Builder(None)
    for body in ("", "trap();", "trap(); trap();", ""):
        files["B.java"] = f"class B {{ static void b() {{ {body} }} }}"
        incremental, cold = builder.build(Files(files)), Builder(None).build(Files(files))
        assert incremental.text() == cold.text()
        assert list(incremental.unread) == (["B.java"] if body else [])
        assert {edge.target for edge in incremental.graph().edges()} == ({"C#c()"} if body else {"B#b()", "C#c()"})


def test_a_resolver_that_fails_on_everything_is_an_error_and_no_endless_retry(monkeypatch):
    monkeypatch.setattr(engine.Resolver, "resolve", lambda *_: [][0])
    with pytest.raises(RuntimeError, match=r"A\.java"):
        Builder(None).build(Files({"A.java": "class A {}"}))


@posix_only
def test_linked_settings_are_refused_by_name_in_every_snapshot(shop):
    shop.write({"shared.toml": 'exclude = ["Tax.java"]'})
    (shop.root / ".kg-action.toml").symlink_to("shared.toml")
    shop.commit()
    for options in ([], ["--staged"], ["--rev", "HEAD"]):
        result = shop.kg("check", *options)
        assert (result.code, result.stderr.splitlines()[0]) == (2, "error: .kg-action.toml is a symbolic link")


def test_settings_that_do_not_count_are_pointed_out(shop):
    shop.write({".kg-action.toml": 'exclude = ["Tax.java", "src/tset/**"]'})
    assert re.findall("'(.*)', which matches no", shop.kg("extract").stderr) == ["src/tset/**"]
    shop.git("add", "graph.json")
    assert "warning: the .kg-action.toml on disk does not count" in shop.kg("check", "--staged").stderr


def test_settings_above_a_plain_folder_count(tmp_path):
    write_files(tmp_path, {**SHOP, ".kg-action.toml": 'exclude = ["Tax.java"]'})
    assert kg("extract", cwd=tmp_path / "src").code == 0
    assert list(json.loads((tmp_path / "graph.json").read_bytes())["files"]) == [CART]


@posix_only
def test_absolute_paths_work_wherever_relative_ones_do(shop, tmp_path):
    (tmp_path / "alias").symlink_to(shop.root)
    for root in (shop.root, tmp_path / "alias"):
        assert shop.kg("callers", "rate", "--path", root / "src/shop") == shop.kg(
            "callers", "rate", "--path", "src/shop"
        )
        assert shop.kg("callees", f"{root / CART}:4") == shop.kg("callees", f"{CART}:4")
        assert shop.kg("callees", "--graph", "graph.json", root / CART) == shop.kg(
            "callees", "--graph", "graph.json", CART
        )
        shop.write({".kg-action.toml": f"graph = '{root}/docs/calls.json'"})
        assert shop.kg("extract").stdout.startswith("docs/calls.json: ")


def test_a_relative_path_into_another_module_matches_nothing_in_a_graph_file(shop):
    answer = shop.kg("callees", "--graph", "graph.json", f"other/{CART}", "--json")
    assert json.loads(answer.stdout)["status"] == "not_found"


def test_a_filter_applies_to_every_list_of_an_answer(shop):
    shop.write({CART: NEW_CALL[CART].replace("Tax.refund();", "Tax.refund(); System.gc(); unknown.go();")})
    for question in (["callees", "total"], ["impact", "--base", "HEAD"], ["explore", "refund"], ["callers", "refnd"]):
        whole, filtered = (json.loads(shop.kg(*question, "--json", *more).stdout) for more in ([], ["--tests", "only"]))
        assert any(section["rows"] for section in whole["sections"])
        assert not any(section["rows"] for section in filtered["sections"]), question
        assert not filtered["totals"].get("radius_members")


def test_hints_of_errors_work_from_a_shell_without_the_tool(shop, monkeypatch):
    monkeypatch.setenv("PATH", path_without_the_tool())
    write_files(shop.root / "web", SHOP)
    regenerate(shop.root / "web")
    restamp(shop.root / "web", 999)
    write_files(shop.root / "web", NEW_CALL)
    follow_hint(shop.kg("check", "web", "--fix"), shop.root)
    assert shop.kg("check", "web").stderr == ""
    for _ in ("missing", "truncated"):
        follow_hint(shop.kg("callers", "--graph", "it's.json", "rate"), shop.root)
        assert shop.kg("callers", "--graph", "it's.json", "rate").code == 0
        os.truncate(shop.root / "it's.json", 100)
