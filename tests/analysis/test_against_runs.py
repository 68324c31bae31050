"""The example's tests really run, and each class that executed a method must be selected for it."""

from pathlib import Path

import pytest

from benchmarks.selected_tests import read_runs, score, selected_for
from tests.answers.shop import view_in
from tests.support import PROJECT, run
from tests.verify.jdk import require_jdk

SHOP = PROJECT / "examples/shop"
LIBRARIES = (
    *("junit4", "hamcrest", "junit-vintage-engine", "opentest4j", "apiguardian-api"),
    *(f"junit-platform-{part}" for part in ("commons", "engine", "launcher")),
    *(f"opentest4j-reporting-{part}" for part in ("events", "schema")),
)
JARS = [Path("/usr/share/java", f"{name}.jar") for name in LIBRARIES]


def record(jdk, folder):
    path = ":".join(map(str, [*JARS, folder / "main"]))
    for part in ("main", "test"):
        compiled = run(
            [
                jdk.java.with_name("javac"),
                "-g",
                "-cp",
                path,
                "-d",
                folder / part,
                *(SHOP / "src" / part).rglob("*.java"),
            ]
        )
        assert compiled.code == 0, compiled.stderr
    oracle = [jdk.java, "-cp", ":".join(map(str, JARS)), Path(__file__).with_name("RunOracle.java")]
    recorded = run([*oracle, folder / "main", folder / "test", folder / "runs.tsv"], folder)
    assert recorded.code == 0, recorded.stderr
    return read_runs(folder / "runs.tsv")


def test_every_class_that_ran_a_method_is_selected_and_few_others(tmp_path):
    jdk = require_jdk()
    if int(jdk.version.partition(".")[0]) < 24 or not all(jar.exists() for jar in JARS):
        pytest.skip("needs JDK 24 or later, and Debian's JUnit 4 and 5")
    runs = record(jdk, tmp_path)
    sources = {path.relative_to(SHOP).as_posix(): path.read_bytes() for path in SHOP.rglob("*.java")}
    view = view_in(tmp_path / "shop", sources)

    result = score(runs, {place: selected_for(view, place) for place in runs.classes_by_place})

    assert result["methods"] >= 15 and result["test classes"] == 3
    assert (result["every test named"], result["falsely denied"]) == (1, 0)
    assert result["share of the suite named"] <= 1.25 * result["share that ran"]
