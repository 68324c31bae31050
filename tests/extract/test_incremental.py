"""An incremental build equals a cold one, byte for byte, and does no more work than the edit calls for."""

import random

import pytest

from kg_action.extract.builder import Builder
from kg_action.gate.stored import StoredFiles
from kg_action.java.model import dependencies, file_names, table
from tests.extract import programs
from tests.java.graphs import Files, build

SETTINGS = ("", 'exclude = ["web/src/test/**"]', 'include = ["core/**"]', 'encoding = "gbk"')


class Checkout:
    """The state that the random steps act on."""

    def __init__(self, chance):
        self.chance = chance
        self.sources = {}
        self.settings = ""
        self.module = programs.some_module(chance)
        self.history = []
        self.other_branch = {}
        for _ in range(9):
            self.add()
        vendored = programs.some_source(chance, *programs.IN_THE_JDK)
        self.sources[programs.some_path(chance, vendored)] = vendored

    def files(self):
        sources = {path: str(source) for path, source in self.sources.items()}
        return {".kg-action.toml": self.settings, "module-info.java": self.module, **programs.BYSTANDERS, **sources}

    def step(self):
        self.history.append(dict(self.sources))
        rare = [self.add, self.add, self.delete, self.rename, self.revert, self.switch_branch, self.change_settings]
        action = self.chance.choice([self.edit] * 12 + rare) if len(self.sources) > 3 else self.add
        action()

    def add(self):
        """The few names make this shadow an import, or double a class of another module, most of the time."""
        source = programs.some_source(self.chance)
        self.sources[programs.some_path(self.chance, source)] = source

    def edit(self):
        path = self._some_path()
        self.sources[path] = programs.edited(self.chance, self.sources[path])

    def delete(self):
        del self.sources[self._some_path()]

    def rename(self):
        source = self.sources.pop(self._some_path())
        self.sources[programs.some_path(self.chance, source)] = source

    def revert(self):
        self.sources = dict(self.chance.choice(self.history))

    def switch_branch(self):
        self.sources, self.other_branch = self.other_branch or dict(self.sources), self.sources

    def change_settings(self):
        self.settings = self.chance.choice(SETTINGS)
        self.module = programs.some_module(self.chance)

    def _some_path(self):
        return self.chance.choice(sorted(self.sources))


def references_of(built):
    return [table.references() for table in map(built.references, built.versions)]


def replay(seed, cache_folder, steps=50):
    checkout = Checkout(random.Random(seed))
    rippled = 0
    for step in range(steps):
        checkout.step()
        builder = Builder(cache_folder)
        incremental, cold = builder.build(Files(checkout.files())), build(checkout.files())
        assert incremental.text().decode() == cold.text().decode(), f"seed {seed}, step {step}"
        assert incremental.graph() == cold.graph(), f"seed {seed}, step {step}"
        assert references_of(incremental) == references_of(cold), f"seed {seed}, step {step}"
        rippled += incremental.parsed < incremental.resolved < cold.resolved
        builder.close()
    return rippled


@pytest.mark.parametrize("seed", range(16))
def test_any_sequence_of_changes_gives_the_cold_result(seed, tmp_path, monkeypatch):
    if seed % 4 == 3:  # Small programs then take the ways that are meant for very large ones.
        for module, limit in ((dependencies, "_MOST_CLASSES"), (file_names, "FEW_IMPORTS"), (table, "FEW_IMPORTS")):
            monkeypatch.setattr(module, limit, 1)
    assert replay(seed, tmp_path) > 0, "no step reached some files and spared others, so nothing was tested"


@pytest.mark.parametrize("seed", range(3))
def test_the_remembered_ids_of_parts_are_those_of_a_cold_build(seed, tmp_path):
    checkout = Checkout(random.Random(seed))
    for step in range(30):
        checkout.step()
        files = checkout.files() | {".kg-action.toml": f"split = true\n{checkout.settings}"}
        snapshot, builder = Files(files), Builder(tmp_path)
        wanted = {path: snapshot.blob_id(*pieces) for path, pieces in build(files).files("graph.json").items()}
        assert StoredFiles(snapshot, "graph.json").accept_own(builder.build(snapshot)) == wanted, f"step {step}"
        builder.close()


SHOP = {
    "Text.java": "class Text { static void trim(Object value) {} static void pad() { } }",
    "Cart.java": 'class Cart { void total() { Text.trim(""); } }',
    "Till.java": "class Till { void open() { Text.pad(); } }",
    "Door.java": "import java.util.*; class Door { void open(List<Cart> carts) { carts.get(0).total(); } }",
}


@pytest.mark.parametrize(
    ("change", "parsed", "resolved"),
    [
        ({}, 0, 0),
        ({"Text.java": SHOP["Text.java"].replace("{ }", "{ trim(1); }")}, 1, 1),
        ({"Text.java": SHOP["Text.java"].replace("Text {", "Text { void unused() {}")}, 1, 1),
        ({"Text.java": SHOP["Text.java"].replace("Text {", "Text { static void trim(String value) {}")}, 1, 2),
        ({"Text.java": SHOP["Text.java"].replace("Text {", "Text extends Door {")}, 1, 3),
        ({"List.java": "class List<T> {}"}, 1, 2),
        ({"Text.java": SHOP["Text.java"].replace("Text {", "Text { class List {}")}, 1, 1),
    ],
    ids=["nothing", "body", "new-method", "new-overload", "new-supertype", "shadowed-import", "member-class"],
)
def test_only_what_an_edit_can_reach_is_resolved_again(change, parsed, resolved):
    builder = Builder(None)
    builder.build(Files(SHOP))
    again = builder.build(Files(SHOP | change))
    assert (again.parsed, again.resolved) == (parsed, resolved)
    assert again.text() == build(SHOP | change).text()


@pytest.mark.parametrize(
    ("others", "body", "before", "after"),
    [
        (
            "class Lib { static X make() {} static void take(Object o) {} static void take(Runnable r) {} }",
            "Lib.take(Lib.make());",
            "class X {}",
            "class X implements Runnable {}",
        ),
        (
            "class Lib { static void each(X x) {} void go() {} } class Other { void go() {} }",
            "Lib.each(it -> it.go());",
            "interface X { void accept(Lib it); }",
            "interface X { void accept(Other it); }",
        ),
        (
            "class Lib extends X {} class Old { static class In {} } class New extends Old { class In {} }",
            "new Lib.In();",
            "class X extends Old {}",
            "class X extends New {}",
        ),
        (
            "class Lib extends X {} class In { static void go() {} }",
            "new Lib() { void go() { In.go(); } };",
            "class X {}",
            "class X { static class In { static void go() {} } }",
        ),
        (
            "class Lib { static X make() {} }",
            "Lib.make().new In();",
            "class X {}",
            "class X { class In {} }",
        ),
        (
            "class Lib { void go() {} } class Other { void go() {} }",
            "if (value instanceof X(var first, var second)) first.go();",
            "record X(Lib a, Other b) {}",
            "record X(Other b, Lib a) {}",
        ),
        (
            "class Lib { void go() {} }",
            "if (value instanceof X(var it)) it.go();",
            "class X {}",
            "class X { Lib lib; }",
        ),
        (
            "",
            "((org.w3c.dom.Document) value).getDocumentElement().go();",
            "package org.w3c.dom; public interface Element extends Left {} interface Left { void go(); }",
            "package org.w3c.dom; public interface Element extends Right {} interface Right { void go(); }",
        ),
    ],
    ids=[
        "supertype-of-a-result",
        "function-type",
        "inherited-member-class",
        "hiding-member-class",
        "inner-class-of-a-result",
        "component-order",
        "pattern-on-class",
        "jdk-copy",
    ],
)
def test_an_edit_reaches_a_file_that_never_names_what_changed(others, body, before, after):
    files = {"Lib.java": others, "Main.java": f"class Main {{ void run(Object value) {{ {body} }} }}"}
    builder = Builder(None)
    old = builder.build(Files(files | {"X.java": before})).sections()["Main.java"]
    new = builder.build(Files(files | {"X.java": after})).sections()["Main.java"]
    assert old != new == build(files | {"X.java": after}).sections()["Main.java"]


def test_a_class_that_replaces_one_of_the_jdk_reaches_through_its_signatures():
    files = {"Main.java": "class Main { void go(java.util.List<String> names) { names.iterator().next(); } }"}
    builder = Builder(None)
    builder.build(Files(files))
    files["Iterator.java"] = "package java.util; public interface Iterator<E> { E next(); }"
    assert b"calls java.util.Iterator#next()" in builder.build(Files(files)).text()


def test_old_states_are_dropped_so_the_cache_stops_growing(tmp_path):
    builder = Builder(tmp_path)
    sizes = []
    for number in range(120):
        noise = "".join(f"void m{random.Random(number * 1000 + n).getrandbits(64)}() {{}}" for n in range(300))
        builder.build(Files(SHOP | {"Big.java": f"class Big {{ {noise} }}"}))
        sizes.append(sum(file.stat().st_size for file in tmp_path.iterdir()))
    assert sizes[-1] < sizes[39] * 1.3
