"""Only what is new fails. What moves or is renamed is not new."""

import pytest

from tests.rules.yard import CORE_AVOIDS_WEB, PAGE, settings, sources

OLD = """import yard.web.Page; class Old {
  Page kept;
  void first(Page page) { page.draw(1); }
  void second() { Page.show(); }
}"""


@pytest.fixture
def old(yard):
    yard.start(CORE_AVOIDS_WEB, {"yard.web.Page": PAGE, "yard.core.Old": OLD})
    assert yard.all() == ["Old:2", "Old:3", "Old:4"]
    return yard


def edited(*pairs, text=OLD):
    for before, after in pairs:
        assert before in text
        text = text.replace(before, after)
    return text


NO_SECOND = edited(("  void second() { Page.show(); }\n", ""))


@pytest.mark.parametrize(
    "classes",
    [
        {"yard.core.Old": edited(("{\n", "{\n\n\n  int added;\n"))},
        {
            "yard.core.Old": edited(
                ("second", "renamed"), ("kept", "held"), ("first(Page page)", "one(Page page, int n)")
            )
        },
        {"yard.core.Old": edited(("page.draw(1);", "if (page != null) {\n page\n.draw(2 + 3); }"))},
        {"yard.core.Old": edited(("page.draw(1); }", "inner(page); }\n void inner(Page p) { p.draw(1); }"))},
        {"yard.core.Old": edited(("page.draw(1);", ""))},
        {"yard.core.Old": edited(("page.draw(1); }", "page.draw(1); log(page); }\n void log(Page p) {}"))},
        {"yard.core.Old": edited(("{ Page.show(); }", "{ Runnable r = () -> Page.show(); }"))},
        {"yard.core.Old": "", "yard.core.New": edited(("Old", "New"))},
        {
            "yard.core.Old": "",
            "yard.core.deep.New": edited(("Old", "New"), ("second()", "other(int a)"), ("(1)", "(1 + 1)")),
        },
        {"yard.core.Old": NO_SECOND, "yard.core.B": "import yard.web.*; class B {\n void second() { Page.show(); }\n}"},
        {"yard.core.Old": NO_SECOND, "yard.core.B": "class B { void second() { int a; yard.web.Page.show(); } }"},
        {"yard.core.Old": NO_SECOND, "yard.core.B": "import yard.web.*; class B {\n void third() { Page.show(); }\n}"},
        {"yard.web.Page": edited(("show", "display"), text=PAGE), "yard.core.Old": edited(("show", "display"))},
        {"yard.web.Page": edited(("show()", "show(int n)"), text=PAGE), "yard.core.Old": edited(("show()", "show(1)"))},
        {
            "yard.web.Page": "",
            "yard.web.View": PAGE.replace("Page", "View"),
            "yard.core.Old": OLD.replace("Page", "View"),
        },
        {"yard.web.Page": "", "yard.web.ui.Page": PAGE, "yard.core.Old": edited(("web.Page", "web.ui.Page"))},
    ],
)
def test_not_new(old, classes):
    old.write(classes)
    assert old.new() == []
    assert len(old.all()) >= 3


@pytest.mark.parametrize(
    ("classes", "expected"),
    [
        ({"yard.core.Old": edited(("Page.show();", "Page.show();\n Page.show();"))}, ["Old:5"]),
        ({"yard.core.Old": edited(("Page kept;", "void zero() { Page.show(); }\n Page kept;"))}, ["Old:2"]),
        ({"yard.core.Old": edited(("Page kept;", "Page kept;\n Page more;"))}, ["Old:3"]),
        ({"yard.core.Old": edited(("page.draw(1);", 'page.draw("");'))}, ["Old:3"]),
        ({"yard.core.Copy": edited(("Old", "Copy"))}, ["Copy:2", "Copy:3", "Copy:4"]),
        ({"yard.core.Old": NO_SECOND, "yard.core.B": "class B { int views = yard.web.Page.views; }"}, ["B:1"]),
        ({"yard.core.Old": NO_SECOND, "yard.core.B": "class B { yard.web.Page page; }"}, ["B:1"]),
        (
            {"yard.core.Old": "", "yard.core.New": edited(("Old", "New"), ("\n}", "\n int n = Page.views; }"))},
            ["New:5"],
        ),
    ],
)
def test_new(old, classes, expected):
    old.write(classes)
    assert old.new() == expected


def test_mending_one_pays_for_no_other_elsewhere(old):
    old.write({"yard.core.B": "class B { void f() {\n} }"})
    old.repo.commit()
    old.write({"yard.core.Old": NO_SECOND, "yard.core.B": "class B { void f() {\n if (true) yard.web.Page.show(); } }"})
    assert old.new() == ["B:2"]


def test_a_use_becomes_forbidden_when_either_end_moves(yard):
    user = "class User { yard.%s.Tool tool; }"
    yard.start(CORE_AVOIDS_WEB, {"yard.web.Page": PAGE, "yard.util.Tool": "public class Tool {}"})
    yard.write({"yard.core.User": user % "util", "yard.app.Free": "class Free { yard.web.Page page; }"})
    yard.repo.commit()
    yard.write({"yard.util.Tool": "", "yard.web.Tool": "public class Tool {}", "yard.core.User": user % "web"})
    yard.write({"yard.app.Free": "", "yard.core.Free": "class Free { yard.web.Page page; }"})
    assert yard.new() == ["Free:1", "User:1"]


def test_a_file_that_did_not_change_may_come_to_break_a_rule(yard):
    door = "public class Door { public static %s page() { return null; } }"
    user = "class User { void f() { yard.mid.Door.page().toString(); } }"
    yard.start(CORE_AVOIDS_WEB, {"yard.web.Page": PAGE, "yard.mid.Door": door % "Object", "yard.core.User": user})
    yard.write({"yard.mid.Door": door % "yard.web.Page"})
    assert yard.new() == ["User:1"]


def test_a_new_rule_needs_no_list_of_old_violations(old):
    old.rules(CORE_AVOIDS_WEB, 'forbid = "Page#show"')
    assert (old.new(), len(old.all())) == ([], 4)


def test_a_package_that_is_renamed_with_its_rule(old):
    old.write({"yard.core.Old": "", "yard.domain.Old": OLD})
    old.rules(CORE_AVOIDS_WEB.replace("core", "domain"))
    assert (old.new(), len(old.all())) == ([], 3)


def test_sources_that_are_no_longer_excluded_are_not_new(old):
    old.rules(CORE_AVOIDS_WEB, above='exclude = ["Old.java"]')
    old.repo.commit()
    old.rules(CORE_AVOIDS_WEB)
    assert (old.new(), len(old.all())) == ([], 3)


def test_a_base_with_broken_settings(old):
    old.rules("forbids = 1")
    old.repo.commit()
    old.rules(CORE_AVOIDS_WEB)
    old.write({"yard.core.B": "class B { yard.web.Page page; }"})
    assert old.new() == ["B:1"]


def test_the_base_is_where_the_branch_left_it(old):
    old.repo.git("branch", "topic")
    old.write({"yard.core.Old": ""})
    old.repo.commit()
    old.repo.git("switch", "-q", "topic")
    assert old.judge("--base", "main") == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            {"A": "void f() { if (Page.views > 0) f(); }", "H": ""},
            {"A": "void f() { if (H.h()) f(); }", "H": "static boolean h() { return Page.views > 0; }"},
        ),
        (
            {"A": "void f() { H.h(); }", "H": "static void h() { Page.show(); }"},
            {"A": "void f() { int a; Page.show(); }", "H": ""},
        ),
    ],
)
def test_extracting_and_inlining_across_classes(yard, before, after):
    def classes(members):
        return {f"yard.core.{name}": f"import yard.web.*; class {name} {{ {text} }}" for name, text in members.items()}

    yard.start(CORE_AVOIDS_WEB, {"yard.web.Page": PAGE, **classes(before)})
    yard.write(classes(after))
    assert (yard.new(), len(yard.all())) == ([], 1)


def test_a_target_that_gains_an_override_or_a_getter(yard):
    user = "class A { void f(yard.web.Page p) { p.toString();\n int a = p.%s; } }"
    yard.start(CORE_AVOIDS_WEB, {"yard.web.Page": PAGE, "yard.core.A": user % "views"})
    added = 'public String toString() { return ""; } public int views() { return views; } public Page()'
    yard.write({"yard.web.Page": edited(("public Page()", added), text=PAGE), "yard.core.A": user % "views()"})
    assert (yard.new(), len(yard.all())) == ([], 2)


def test_an_import_that_becomes_a_wildcard(yard):
    yard.start('forbid = "org.lib"', {"yard.A": "import org.lib.L; class A { L l;\n void f() { l.go(1); } }"})
    yard.write({"yard.A": "import org.lib.*; class A { L l;\n void g() { l.go(2); } }"})
    assert (yard.new(), len(yard.all())) == ([], 2)


def test_deleting_old_code_on_both_sides_pays_for_nothing(old):
    old.write(
        {"yard.core.Old": "", "yard.web.Page": "", "yard.web.W": "public class W { public static void wipe() {} }"}
    )
    old.write({"yard.core.Q": "import yard.web.*; class Q {\n  void z() { W.wipe(); }\n}"})
    assert old.new() == ["Q:2"]


def test_a_project_whose_folder_is_renamed(repo):
    files = sources({"yard.web.Page": PAGE, "yard.core.Old": OLD}) | settings(CORE_AVOIDS_WEB)
    repo.write({f"backend/{path}": text for path, text in files.items()})
    repo.commit()
    repo.git("mv", "backend", "server")
    assert repo.kg("hook", "rules", "server").code == repo.kg("rules", "server", "--base", "HEAD").code == 0
    repo.write(sources({"yard.core.B": "class B { yard.web.Page page; }"}, "server/src/main/java"))
    assert repo.kg("rules", "server", "--base", "HEAD").code == 1


def test_the_violations_of_another_rule_that_goes_pay_for_nothing(old):
    old.rules(CORE_AVOIDS_WEB, CORE_AVOIDS_WEB.replace("core", "app"))
    old.write({"yard.app.B": "class B { yard.web.Page page; }"})
    old.repo.commit()
    old.rules(CORE_AVOIDS_WEB)
    old.write({"yard.app.B": "", "yard.core.B": "class B { yard.web.Page page; }"})
    assert old.new() == ["B:1"]
