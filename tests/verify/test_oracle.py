from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree
from kg_action.synth.generator import HUB_ID
from kg_action.synth.repository import write_repository
from kg_action.verify.oracle import truth_of_folder
from kg_action.verify.seeded import find_known_truth, seeded_truth
from tests.support import run, write_files
from tests.verify.jdk import require_jdk


def bindings(truth):
    return {(caller.file, line, target.name, target.file) for (caller, target), line in truth.pairs.items()}


def test_known_truth_is_what_javac_binds(tmp_path):
    jdk = require_jdk()
    write_repository(tmp_path, 150, seed=5, noise=True)
    known = find_known_truth(WorkTree(find_project(tmp_path)))
    javac = truth_of_folder(tmp_path, jdk)
    assert javac.unjudged_calls == 0
    assert seeded_truth(known).pairs == javac.pairs

    path = "core/src/main/java/com/example/core/AuditLog.java"
    (hub,) = (declaration for declaration in known.files[path].declarations if declaration.id == HUB_ID)
    assert sum(target == javac.target(path, hub.first_line, "append") for _, target in javac.pairs) == known.hub_callers


def test_javac_sees_the_files_and_encoding_that_the_settings_choose(repo, monkeypatch):
    jdk = require_jdk()
    monkeypatch.setenv("LC_ALL", "C")
    repo.write(
        {
            ".kg-action.toml": 'exclude = ["old/**"]\nencoding = "gbk"',
            ".gitignore": "generated/",
            "源/订单.java": "public class 订单 {\r\n void 付() {}\r\n void go() { 付(); }\r\n}".encode("gbk"),
            "Bom.java": "class Bom {\n void go(订单 order) { order.go(); }\n}".encode("utf-8-sig"),
            "Broken.java": "class Broken { void go( }",
            "old/Old.java": "class Old { void go() { go(); } }",
            "generated/Made.java": "class Made { void go() { go(); } }",
        }
    )
    truth = truth_of_folder(repo.root, jdk)
    assert bindings(truth) == {("源/订单.java", 3, "付", "源/订单.java"), ("Bom.java", 2, "go", "源/订单.java")}
    assert truth.unparsed_files == ["Broken.java"]


def test_a_classpath_lets_javac_judge_calls_that_involve_a_library(tmp_path):
    jdk = require_jdk()
    write_files(
        tmp_path,
        {
            "Money.java": "package lib; public class Money { public static long cents() { return 1; } }",
            "app/Till.java": "class Till {\n void pay(long c) {}\n void pay(int c) {}\n"
            " void go() { pay(lib.Money.cents()); }\n}",
        },
    )
    assert (
        run([jdk.java, "-m", "jdk.compiler/com.sun.tools.javac.Main", "-d", "classes", "Money.java"], tmp_path).code
        == 0
    )
    without = truth_of_folder(tmp_path / "app", jdk)
    assert (without.pairs, without.unjudged_calls) == ({}, 2)
    judged = truth_of_folder(tmp_path / "app", jdk, [tmp_path / "classes"])
    assert ([target.lines[0] for _, target in judged.pairs], judged.unjudged_calls) == ([2], 0)
