import json

import pytest

from kg_action.synth.generator import HUB_ID
from kg_action.synth.repository import write_repository
from tests.support import kg, write_files
from tests.verify.jdk import require_jdk

TILL = """class Till {
    void pay(long cents) {}
    void pay(Integer cents) {}
    void close() { pay(1); }
    void open() { close(); missing.Library.go(); }
}
"""


@pytest.fixture
def no_jdk(tmp_path):
    return {"JAVA_HOME": "", "PATH": str(tmp_path / "nothing")}


@pytest.fixture
def synthetic(tmp_path):
    write_repository(tmp_path / "synthetic", 60, noise=True)
    return tmp_path / "synthetic"


def test_the_graph_of_a_synthetic_repository_is_exact_with_no_jdk(synthetic, no_jdk):
    result = kg("verify", synthetic, "--json", env=no_jdk)
    assert result.code == 0, result.stdout + result.stderr
    report = json.loads(result.stdout)
    assert (report["reference"], report["exact"]["precision"], report["exact"]["recall"]) == ("known_truth.json", 1, 1)
    assert report["hub"]["found"] == report["hub"]["expected"] > 3


def test_known_truth_uses_the_ids_of_the_graph(synthetic):
    files = json.loads((synthetic / "known_truth.json").read_bytes())["files"].values()
    seeded = {(node["id"], target) for file in files for node in file["declarations"] for _, target in node["calls"]}
    edges = json.loads(kg("export", synthetic, "--format", "node-link").stdout)["edges"]
    assert {(edge["source"], edge["target"]) for edge in edges if edge["type"] == "calls"} == seeded


def test_a_lost_edge_fails_against_known_truth(synthetic, tmp_path):
    rows = kg("export", synthetic, "--format", "sites").stdout.splitlines()
    kept = [row for row in rows if not ("BaseService.java" in row.split("\t")[0] and "\tappend\t" in row)]
    (tmp_path / "sites.tsv").write_text("\n".join(kept))
    result = kg("verify", synthetic, "--sites", tmp_path / "sites.tsv")
    callers = json.loads((synthetic / "known_truth.json").read_bytes())["hub"]["callers"]
    assert result.code == 1
    assert f"hub: {HUB_ID} has {callers - 1} callers, of {callers} seeded" in result.stdout
    assert "missing: core/src/main/java/com/example/core/BaseService.java:" in result.stdout


def test_known_truth_is_not_used_for_edited_sources(synthetic):
    write_files(synthetic, {"Till.java": TILL})
    result = kg("verify", synthetic)
    assert result.code == 2
    assert "no longer describes the sources: Till.java" in result.stderr


@pytest.mark.parametrize("damage", [lambda text: text[:-40], lambda text: text.replace("#id()", "#gone()", 1)])
def test_damaged_known_truth_is_bad_input(synthetic, damage):
    path = synthetic / "known_truth.json"
    path.write_text(damage(path.read_text()))
    result = kg("verify", synthetic)
    assert (result.code, result.stderr[:34]) == (2, "error: known_truth.json is damaged")


def test_says_so_when_there_is_no_jdk(tmp_path, no_jdk):
    write_files(tmp_path, {"Till.java": TILL, "known_truth.json": '{"someone": "else"}'})
    assert kg("verify", tmp_path, env=no_jdk) == (
        2,
        "",
        "error: no JDK found to verify against: JAVA_HOME is not set; PATH leads to no java\n"
        "hint: install JDK 17 or newer and set JAVA_HOME; only `verify` needs one\n",
    )


def test_scores_the_graph_against_javac(repo):
    require_jdk()
    repo.write({"Till.java": TILL})
    report = json.loads(repo.kg("verify", "--json").stdout)
    assert report["exact"] == {"precision": 1, "recall": 1, "claimed": 2, "true": 2}
    assert report["provenance"]["INFERRED"] == {"precision": None, "claimed": 0}
    assert report["unjudged"] == {"calls": 1, "share": 1 / 3, "edges": 0, "files": []}


def test_scores_another_tools_edges(repo):
    jdk = require_jdk()
    sites = "Till.java\t4\tTill.java\t3\tpay\tINFERRED\nTill.java\t5\tTill.java\t4\tclose\tEXTRACTED\n"
    repo.write({"Till.java": TILL, "theirs.tsv": sites})
    result = repo.kg("verify", "--sites", "theirs.tsv", "--classpath", "gone.jar")
    assert (result.code, result.stderr) == (0, "warning: nothing found at classpath entry gone.jar\n")
    assert result.stdout.splitlines() == [
        f"compared with javac {jdk.version}",
        "",
        "exact             precision  50.00%  recall  50.00%  (2 claimed, 2 true)",
        "all               precision  50.00%  recall  50.00%  (2 claimed, 2 true)",
        "overloads_merged  precision 100.00%  recall 100.00%  (2 claimed, 2 true)",
        "",
        "EXTRACTED         precision 100.00%  (1 of 1 right)",
        "INFERRED          precision   0.00%  (0 of 1 right)",
        "AMBIGUOUS         no judged edges",
        "",
        "AMBIGUOUS share: 0.00% of edges",
        "javac could not judge 33.33% of calls (1 of 3), which leaves 0 edges unscored",
        "missing: Till.java:4 -> pay at Till.java:2",
        "wrong: Till.java:4 -> pay at Till.java:3",
    ]


def test_an_empty_folder_does_not_score_full_marks(tmp_path):
    result = kg("verify", tmp_path)
    assert (result.code, result.stdout) == (2, "")
    assert "no Java files to verify" in result.stderr
