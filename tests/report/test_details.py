"""What the comment says about each declaration that changed."""

import pytest

from tests.frameworks.asking import java
from tests.report.test_claims import reached_after_edit
from tests.report.test_reach import triggers


@pytest.mark.parametrize(("module", "users"), [("pump", 1), ("site", 0)])
def test_a_keys_users_are_those_of_its_own_program(branch, module, users):
    path = f"{module}/src/main/resources/application.yml"
    files = {"settings.gradle": "include 'pump', 'site'", "pump/build.gradle": "", "site/build.gradle": ""}
    files["pump/src/main/java/app/Pump.java"] = java('@Service class Pump { @Value("${pump.rate}") int rate; }')
    base = branch.commit(files=files | {path: "pump.rate: 1", "site/src/main/java/site/Site.java": "class Site {}"})
    branch.commit((path, "1", "2"))
    branch.report(base=base)
    assert [each["users"] for each in branch.data["reach"]["declarations"]["shown"]] == [users]


def test_an_edit_names_the_calls_that_it_swaps_and_the_parameters_that_it_renames(branch):
    old = "org.lib.Part part) { part.size(); part.name(); new org.lib.Cache(); }"
    new = "org.lib.Part file) { new Runnable() { public void run() { file.size(); } }; file.filename(); }"
    reach = reached_after_edit(branch, f"class Yard {{ void check({old} }}", old, new)
    details = {each["aspect"]: each["after"] for each in reach["declarations"]["shown"][0]["details"]["shown"]}
    assert details["parameter name"] == "file" and "filename" in details["now calls"]
    assert set(details["no longer calls"].split(", ")) == {"name", "new Cache"}


def test_an_ambiguous_call_adds_no_call_to_each_overload(branch):
    body = "class Yard { void put(int a) {} void put(String a) {} void log() {} void go() { } }"
    reached_after_edit(branch, body, "go() { }", "go() { put(org.lib.Ids.next()); log(); }")
    assert [each["callee"]["name"] for each in branch.data["structure"]["added"]["calls"]["shown"]] == ["Yard#log()"]


def test_a_constant_is_renamed_to_the_one_with_its_text(branch):
    old, make = 'static final Object URL = String.valueOf("b");', "static final Object {} = String.valueOf({});"
    new = make.format("HOST", '"a"') + "\n" + make.format("LINK", '"b"')
    body = f"class Yard {{\n{old}\nObject all() {{ return java.util.List.of(URL); }} }}"
    reach = reached_after_edit(
        branch,
        body,
        f"{old}\nObject all() {{ return java.util.List.of(URL",
        f"{new}\nObject all() {{ return java.util.List.of(HOST, LINK",
    )
    assert [each["name"] for each in reach["added"]["shown"]] == ["Yard#HOST"]


def test_a_new_declaration_shows_its_head_without_any_value(branch):
    new = '@Service class Gate extends Yard { @Value("${pin:SECRET}") String pin = "SECRET"; }'
    rows = reached_after_edit(branch, "class Yard {} // More", "// More", new)["declarations"]["shown"]
    assert [each["details"]["shown"][0]["after"] for each in rows] == [
        "@Service class Gate extends Yard",
        "@Value(${pin:…}) String pin",
    ]


def test_a_call_through_an_interface_is_a_certain_use_only_without_rivals_or_mocks(branch):
    files = {
        "src/main/java/app/Yard.java": java("""interface Gate { void open(); } interface Tap { void turn(); }
class Wide implements Gate, Tap { public void open() { int a = 1; } public void turn() { int b = 1; } }
class Slim implements Tap { public void turn() {} }
class Yard { void go(Gate gate, Tap tap) { gate.open(); tap.turn(); } }"""),
        "src/test/java/app/YardTest.java": "package app; class YardTest { void stub(Gate mock) { mock.open(); } }",
    }
    base = branch.commit(files=files)
    branch.commit(("src/main/java/app/Yard.java", "= 1", "= 2"))
    branch.report(base=base)
    rows = branch.data["reach"]["declarations"]["shown"]
    assert [(each["certain_users"], each["users"]) for each in rows] == [(1, 2), (0, 1)]


def test_the_graphs_changes_list_no_field_as_a_method_and_no_call_that_only_followed_a_signature(branch):
    old = "Yard(int size) { log(); }"
    body = f"class Yard {{ {old} static void log() {{}} }}"
    reached_after_edit(branch, body, old, "Object lock = new Object();\nYard(long size) { log(); }")
    added, removed = (branch.data["structure"][side] for side in ("added", "removed"))
    assert [each["name"] for each in added["methods"]["shown"]] == ["Yard#<init>(long)"]
    assert added["calls"]["total"] == removed["calls"]["total"] == 0


def test_another_constructor_that_one_calls_is_no_new_object(branch):
    body = """class Base { Base(int a) {} }
class Yard extends Base { Yard(int a, int b) { super(a); } Yard(int a) { super(a); } }"""
    reach = reached_after_edit(branch, body, "Yard(int a) { super(a); }", "Yard(int a) { this(a, 0); }")
    assert [each["details"]["total"] for each in reach["declarations"]["shown"]] == [0]


def details_of(row):
    return [(each["aspect"], each["before"], each["after"]) for each in row["details"]["shown"]]


@pytest.mark.parametrize(
    ("old", "new", "texts"),
    [
        ("", '@com.fasterxml.jackson.annotation.JsonProperty("is_full")', ["is_full"]),
        (
            "@jakarta.validation.constraints.Size(min = 1, max = 5)",
            "@jakarta.validation.constraints.Size(min = 1, max = 9)",
            ["max = 5", "max = 9"],
        ),
        (
            '@io.swagger.v3.oas.annotations.media.Schema(type = "object")',
            '@io.swagger.v3.oas.annotations.media.Schema(type = "string")',
            ["string"],
        ),
        ('@Value("${yard.pin:OLD}")', '@Value("${yard.pin:SECRET}")', ["yard.pin"]),
        ("", '@Value("SECRET")', ["@Value"]),
        ("", '@org.lib.Login(password = "SECRET")', ["@Login"]),
    ],
)
def test_an_annotations_arguments_are_shown_unless_they_may_be_a_keys_value(branch, old, new, texts):
    reach = reached_after_edit(branch, f"class Yard {{ {old} String full; }}", f"{old} String", f"{new} String")
    said = str(details_of(reach["declarations"]["shown"][0]))
    assert all(each in said for each in texts) and "min" not in said and "SECRET" not in branch.markdown


def test_a_static_call_of_another_librarys_class_and_parameters_in_another_order(branch):
    old, new = "int a, String b) { Bytes.hex(a); }", "String b, int a) { Hex.hex(a); }"
    reach = reached_after_edit(branch, f"class Yard {{ void go({old} }}", old, new, "org.old.Bytes", "org.fresh.Hex")
    [row] = reach["declarations"]["shown"]
    assert [after for _, _, after in details_of(row)] == [None, "Hex.hex", "Bytes.hex"]


def test_a_new_job_shows_no_default_of_a_new_key(branch):
    job = java('@Service class Yard { @Scheduled(cron = "${yard.cron:SECRET}") void sweep() {} }')
    branch.commit(files={"src/main/java/app/Yard.java": job, "src/main/resources/application.yml": "yard.cron: SECRET"})
    branch.report()
    assert "yard.cron" in triggers(branch.data["reach"]["entry_points_added"])[0] and "SECRET" not in branch.markdown


def test_an_import_by_wildcard_changes_no_annotation(branch):
    body = '@Table(name = "vats") public class Yard {}'
    reached_after_edit(branch, body, "jakarta.persistence.Table", "jakarta.persistence.*", "jakarta.persistence.Table")
    assert branch.data["contracts"] == []


@pytest.mark.parametrize(
    ("member", "old", "new"),
    [("Object make(int a) {{ return {}; }}", "int a", "long a"), ("Object made = {};", "made", "kept")],
)
def test_an_anonymous_class_goes_where_its_member_goes(branch, member, old, new):
    inside = member.format("new Runnable() { public void run() { log(); } }")
    reach = reached_after_edit(branch, f"class Yard {{ {inside} static void log() {{}} }}", old, new)
    assert [each["edit"] for each in reach["declarations"]["shown"]] == ["edited"]
    for side in (branch.data["structure"][each] for each in ("added", "removed")):
        assert side["types"]["total"] == side["calls"]["total"] == 0


def test_a_parameters_annotation_is_named(branch):
    reach = reached_after_edit(branch, "class Yard { void go(int a, Object b) {} }", "Object b", "@Nullable Object b")
    [(aspect, _, after)] = details_of(reach["declarations"]["shown"][0])
    assert (aspect, after.split()[0], after.split()[-1]) == ("annotation", "@Nullable", "b")


def test_what_only_binds_differently_is_told_from_the_edits(branch):
    body = "class Yard { void put(long a) {} void go() { put(1); } }"
    reach = reached_after_edit(branch, body, "void go", "void put(int a) {} void go")
    assert [each["name"] for each in reach["rebound"]["shown"]] == ["Yard#go()"]


def test_one_more_supertype_from_a_library_rebinds_no_override(branch):
    body = "class Yard implements org.lib.Starts { @Override public void start() {} }"
    reach = reached_after_edit(branch, body, "Starts", "Starts, org.lib.Stops")
    assert [each["symbol"]["name"] for each in reach["declarations"]["shown"]] == ["Yard"]


def test_an_annotation_that_keeps_some_arguments_is_not_shown_bare(branch):
    body = 'class Yard { @jakarta.persistence.Column(name = "size", length = 9) int size; }'
    [(_, before, after)] = details_of(reached_after_edit(branch, body, ", length = 9", "")["declarations"]["shown"][0])
    assert (before, after) == ("@Column(length = 9, …)", "@Column(…)")


@pytest.mark.parametrize("is_reversed", [False, True])
def test_a_call_that_is_unresolved_on_one_side_is_neither_added_nor_removed(branch, is_reversed):
    others = " ".join(f"class Other{number} {{ void name() {{}} }}" for number in range(9))
    old, new = sorted(("new Yard().name();", "box.each(one -> one.name());"), reverse=is_reversed)
    reached_after_edit(
        branch, f"{others} class Yard {{ void name() {{}} void go(org.lib.Box box) {{ {old} }} }}", old, new
    )
    calls = (each for side in ("added", "removed") for each in branch.data["structure"][side]["calls"]["shown"])
    assert [each["callee"]["name"] for each in calls] == ["Yard#<init>()"]


def test_a_modifier_for_threads_is_named(branch):
    reach = reached_after_edit(branch, "class Yard { int size; }", "int size", "volatile int size")
    assert details_of(reach["declarations"]["shown"][0]) == [("modifier", None, "volatile")]


@pytest.mark.parametrize(
    ("old", "new", "rebound"),
    [
        ("org.lib.Mark; import org.lib.Kind", "org.lib.*", 0),
        ("org.lib.*", "org.lib.Mark; import org.lib.Kind", 0),
        ("org.lib.Mark; import org.lib.Kind", "org.other.*", 1),
        ("org.lib.*", "org.other.*", 1),
        ("a.*; import b.*; import a.Mark", "a.*; import b.*; import b.Mark", 1),
    ],
)
def test_a_wildcard_import_rebinds_only_what_came_from_another_package(branch, old, new, rebound):
    path = "src/main/java/app/Yard.java"
    body = "class Yard { @Mark(Kind.WIDE) void go() {} void via() { go(); } }"
    base = branch.commit(files={path: f"package app; import {old}; {body}"})
    branch.commit((path, old, new))
    branch.report(base=base)
    assert branch.data["reach"]["rebound"]["total"] == branch.data["blast_radius"]["callers"]["total"] == rebound
    assert branch.impact(base)["totals"]["changed"] == rebound
