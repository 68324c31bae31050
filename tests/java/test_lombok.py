"""Our reading of Lombok's annotations, against the code that real Lombok generates for them."""

import os
import shutil
from pathlib import Path

import pytest

from kg_action.graph import ids
from tests.java.graphs import build, facts, sources_in
from tests.support import run

SOURCES = Path(__file__).with_name("lombok")
LOMBOK = Path(os.environ.get("LOMBOK_JAR", "/usr/share/java/lombok.jar"))
# Lombok reaches into javac, so each release runs on few JDKs.
JAVA = shutil.which(os.environ.get("LOMBOK_JAVA", "java"))


def calls_from_use(files):
    return {fact for fact in facts(files) if fact.startswith("shop.Use#")}


def test_calls_bind_to_generated_members():
    assert {fact.partition(" -> ")[2] for fact in calls_from_use(sources_in(SOURCES)) if "#builder(" in fact} >= {
        "shop.Order#builder()",
        "shop.Order.OrderBuilder#item(Object)",
        "shop.Order.OrderBuilder#address(Address)",
        "shop.Order.OrderBuilder#entry(String,Integer)",
        "shop.Order.OrderBuilder#build()",
        "shop.Order#getItem()",
        "shop.Address#getZip()",
    }
    assert [call for file in build(sources_in(SOURCES)).graph().files.values() for call in file.unresolved] == []


def test_an_annotation_of_the_same_name_from_elsewhere_generates_nothing():
    source = "import other.Data; @Data class Main { int size; }"
    assert [node.id for node in build({"Main.java": source}).graph().nodes()] == ["Main", "Main#<init>()"]


@pytest.mark.skipif(not (LOMBOK.exists() and JAVA), reason="needs Java and Lombok: set LOMBOK_JAR")
def test_the_graph_matches_that_of_the_delomboked_sources(tmp_path):
    result = run([JAVA, "-jar", LOMBOK, "delombok", SOURCES, "-d", tmp_path])
    assert (result.code, "error" in result.stderr) == (0, False), result.stderr
    generated, annotated = sources_in(tmp_path), sources_in(SOURCES)
    assert b"@Data" not in generated["shop/Model.java"]
    assert calls_from_use(annotated) == calls_from_use(generated)

    def members(files):
        return {node.id for node in build(files).graph().nodes() if ids.is_member(node.id)}

    assert members(annotated) <= members(generated)
