"""Our reading of Lombok's annotations, against the code that real Lombok generates for them."""

import os
import re
import shutil
from collections import defaultdict
from pathlib import Path

import pytest

from kg_action.graph import ids
from kg_action.graph.references import PROJECT, USES, each_reference
from tests.java.graphs import build, facts, sources_in
from tests.support import run

SOURCES = Path(__file__).with_name("lombok")
LOMBOK = Path(os.environ.get("LOMBOK_JAR", "/usr/share/java/lombok.jar"))
# Lombok reaches into javac, so each release runs on few JDKs.
JAVA = shutil.which(os.environ.get("LOMBOK_JAVA", "java"))


def annotated_files():
    return sources_in(SOURCES) | {
        file.relative_to(SOURCES).as_posix(): file.read_bytes() for file in SOURCES.rglob("lombok.config")
    }


def uses_by_member(files):
    """What each member does to the project's fields and methods, whether or not its body is written."""
    built, uses = build(files), defaultdict(set)
    for table in map(built.references, built.versions):
        for source, _, binding in each_reference(table.references()):
            if binding.origin == PROJECT and binding.use != USES:
                uses[source].add((binding.use, binding.target))
    return uses


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    if not (LOMBOK.exists() and JAVA):
        pytest.skip("needs Java and Lombok: set LOMBOK_JAR")
    folder = tmp_path_factory.mktemp("delomboked")
    result = run([JAVA, "-jar", LOMBOK, "delombok", SOURCES, "-d", folder])
    assert (result.code, "error" in result.stderr) == (0, False), result.stderr
    assert b"@Data" not in sources_in(folder)["shop/Model.java"]
    return sources_in(folder)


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


def test_the_graph_matches_that_of_the_delomboked_sources(generated):
    assert calls_from_use(annotated_files()) == calls_from_use(generated)

    def members(files):
        built = build(files)
        nodes = (node for file in map(built.outline, built.versions) for node in (*file.nodes, *file.other_nodes))
        # Lombok's names for a builder's private fields vary with the field's kind.
        return {node.id for node in nodes if ids.is_member(node.id) and not re.search(r"=$|Builder#\w+$", node.id)}

    ours, real = members(annotated_files()), members(generated)
    assert ours <= real
    configured = {member for member in real if member.startswith("configured.") and "canEqual" not in member}
    assert configured - ours == {"configured.Crane.MakeCrane#toString()"}
    assert {member for member in ours if "Invoice.Fields" in member} == {
        member for member in real if "Invoice.Fields" in member
    }


def test_generated_members_use_what_lomboks_own_code_uses(generated):
    ours, real = uses_by_member(annotated_files()), uses_by_member(generated)
    compared = 0
    for node in build(annotated_files()).graph().nodes():
        owner = ids.owner_of(node.id)
        # A builder's own fields, and the class that @SuperBuilder hides, stand between its members and the real effect.
        if (
            node.implicit
            and owner.count(".") == 1
            and not any(word in node.id.lower() for word in ("builder", "#with", "#pack"))
        ):
            expected = {
                (use, target) for use, target in real[node.id] if "canEqual" not in target and "$" not in target
            }
            # In Lombok's code a field's own equals and hashCode are called on an Object, which hides its type.
            modelled = {
                (use, target)
                for use, target in ours[node.id]
                if (use, target) in expected or ids.owner_of(target) == owner
            }
            assert modelled == expected, node.id
            compared += bool(expected)
    assert compared > 35
    assert ("calls", "shop.Parcel#<init>(Address)") in ours["shop.Parcel.ParcelBuilder#done()"] & real[
        "shop.Parcel.ParcelBuilder#done()"
    ]
    assert ours["shop.Printer#banner(String)"] == real["shop.Printer#banner(String)"] != set()
    # Lombok adds a method that passes the call on, where we bind the call to the delegate's method at once.
    assert real["shop.Office#balance(String)"] < ours["shop.Printer#owed(Office)"]


def test_an_edit_to_lombok_config_makes_the_graph_stale(repo):
    repo.write({"a/A.java": "import lombok.*; @Getter class A { int size; }", "lombok.config": ""})
    assert repo.kg("extract").code == 0
    repo.commit()
    repo.write({"a/lombok.config": "lombok.accessors.fluent = true"})
    assert (repo.kg("check").code, repo.kg("check", "--staged").code) == (1, 0)
    repo.git("add", "-A")
    assert repo.kg("hook", "check").code == 1
    repo.write({"lombok.config": "lombok.accessors.fluent = true", "a/lombok.config": "config.stopBubbling = true"})
    assert repo.kg("check").code == 0


BOX = {"m/n/Box.java": "@lombok.Getter class Box { int size; }"}
FLUENT = "lombok.accessors.fluent = true\n"
PLAIN = "lombok.accessors.fluent = false\n"
CONFIGS = {
    "at the top": ({"lombok.config": FLUENT}, "size()"),
    "the nearest wins": ({"lombok.config": FLUENT, "m/lombok.config": PLAIN}, "getSize()"),
    "bubbling stops": ({"lombok.config": FLUENT, "m/n/lombok.config": "config.stopBubbling = true"}, "getSize()"),
    "beside it": ({"other/lombok.config": FLUENT}, "getSize()"),
    "imported": ({"m/n/lombok.config": "import ../../shared/a.config\r\n", "shared/a.config": FLUENT}, "size()"),
    "imported in turn": (
        {"lombok.config": "import a\n", "a": "import b\nimport lombok.config\n", "b": FLUENT},
        "size()",
    ),
    "the later import wins": ({"lombok.config": "import a\nimport b\n", "a": PLAIN, "b": FLUENT}, "size()"),
    "the importer wins": ({"lombok.config": "import a\n" + PLAIN, "a": FLUENT}, "getSize()"),
    "ignored by git": ({".gitignore": "/lombok.config", "lombok.config": FLUENT}, "getSize()"),
    "a missing import": ({"lombok.config": "import nowhere\n" + FLUENT}, "size()"),
}


@pytest.mark.parametrize(("configs", "getter"), CONFIGS.values(), ids=CONFIGS)
def test_a_module_has_the_settings_of_the_whole_repository(repo, configs, getter):
    repo.write(BOX | configs)
    assert repo.kg("extract", "m/n").code == 0
    assert f'"{getter}"' in (repo.root / "m/n/graph.json").read_text()
    repo.commit()
    assert [repo.kg("check", "m/n", *options).code for options in ([], ["--staged"], ["--rev", "HEAD"])] == [0, 0, 0]


def test_an_edit_to_settings_outside_the_module_makes_its_graph_stale(repo):
    repo.write(BOX | {"lombok.config": "import shared.config\n", "shared.config": PLAIN})
    assert repo.kg("extract", "m/n").code == 0
    repo.commit()
    repo.write({"shared.config": FLUENT})
    assert (repo.kg("check", "m/n").code, repo.kg("hook", "check", "m/n").code) == (1, 0)
    repo.git("add", "-A")
    assert repo.kg("hook", "check", "m/n").code == 1
