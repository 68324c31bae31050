import json
import re

import pytest

from kg_action.graph.paths import is_test_path
from kg_action.synth.generator import HUB_ID, generate
from tests.support import kg, run
from tests.verify.jdk import require_jdk


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def edges(files):
    return {(caller.id, target) for file in files for caller in file.declarations for _, target in caller.calls}


def test_the_seed_alone_decides_the_bytes(tmp_path):
    for name, seed, hash_seed in [("a", 7, "1"), ("b", 7, "2"), ("c", 8, "1")]:
        result = kg(
            "synth", tmp_path / name, "--files", 40, "--noise", "--seed", seed, env={"PYTHONHASHSEED": hash_seed}
        )
        assert result.code == 0
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    assert contents(tmp_path / "a").keys() != contents(tmp_path / "c").keys()


@pytest.mark.parametrize("count", [1, 2, 5, 11, 12, 1500])
def test_writes_exactly_as_many_files_as_asked_and_calls_only_what_they_declare(count):
    files = list(generate(count, noise=True))
    assert len({file.path.lower() for file in files}) == count
    assert {target for _, target in edges(files)} <= {node.id for file in files for node in file.declarations}


def test_has_modules_tests_and_same_named_decoys():
    paths = [file.path for file in generate(200)]
    assert len({path.partition("/")[0] for path in paths}) >= 4
    assert 10 <= sum(map(is_test_path, paths)) <= 40
    assert sum(path.endswith("/Journal.java") for path in paths) >= 20


def test_noise_adds_grep_hits_but_keeps_the_seeded_edges():
    quiet, noisy = list(generate(100)), list(generate(100, noise=True))

    def hits(files):
        return sum(len(re.findall(r"\bappend\s*\(", file.text)) for file in files)

    assert hits(noisy) > 1.5 * hits(quiet)
    assert {edge for edge in edges(noisy) if ".Retired#" not in edge[0]} == edges(quiet)
    assert all(target != HUB_ID for _, target in edges(noisy) - edges(quiet))


def test_prints_the_hub_count_that_it_records(tmp_path):
    result = kg("synth", tmp_path / "new", "--files", 4)
    # AuditLog's two other overloads, and BaseService.require.
    assert json.loads((tmp_path / "new/known_truth.json").read_bytes())["hub"] == {"id": HUB_ID, "callers": 3}
    assert result.stdout.endswith(f"hub: {HUB_ID} has 3 callers\n")


@pytest.mark.parametrize("options", [("--files", 6), ("--files", 120, "--noise", "--seed", 3)])
def test_javac_compiles_it_as_java_8(tmp_path, options):
    java = require_jdk().java
    kg("synth", tmp_path / "new", *options)
    (tmp_path / "list").write_text("\n".join(p.relative_to(tmp_path).as_posix() for p in tmp_path.rglob("*.java")))
    result = run([java, "-m", "jdk.compiler/com.sun.tools.javac.Main", "--release", 8, "-d", "out", "@list"], tmp_path)
    assert result.code == 0, result.stderr
    assert len(list((tmp_path / "out").rglob("*.class"))) >= options[1]


@pytest.mark.parametrize("target", [".", ".notes"])
def test_overwrites_nothing(tmp_path, target):
    (tmp_path / ".notes").write_text("mine")
    before = contents(tmp_path)
    result = kg("synth", tmp_path / target, "--files", 5)
    assert (result.code, contents(tmp_path)) == (2, before)
    assert "exists and is not an empty folder" in result.stderr


def test_a_new_git_repository_counts_as_empty(repo):
    assert repo.kg("synth", ".", "--files", 5).code == 0
    assert len(list(repo.root.rglob("*.java"))) == 5


@pytest.mark.parametrize("count", [0, -1, 100_001])
def test_refuses_a_count_out_of_range(tmp_path, count):
    result = kg("synth", tmp_path / "new", "--files", count)
    assert (result.code, (tmp_path / "new").exists()) == (2, False)
    assert "from 1 to 100,000" in result.stderr
