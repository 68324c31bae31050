"""The folded sections, and the command around them."""

import sys

from tests.report.page import Page
from tests.report.shop import (
    CART,
    CART_TEST,
    LOG,
    LOG_SUM,
    MONEY,
    OVERLOAD_ROUND,
    ROUND_CONSTANT,
    ROUND_TOTAL,
    TILL,
    edit,
)
from tests.support import PROJECT, kg, run


def names(listing):
    return [entry.get("symbol", entry)["name"] for entry in listing["shown"]]


def test_graph_changes(branch):
    audit = "package shop;\nclass Audit {\n    void run() { Gone.away(); }\n}\n"
    branch.commit(LOG_SUM, (TILL, "Money.round(sum)", "sum"), files={"src/main/java/shop/Audit.java": audit})
    page = branch.report()
    structure = branch.data["structure"]
    assert (names(structure["added"]["types"]), names(structure["added"]["methods"])) == (["Audit"], ["Audit#run()"])
    assert [call["callee"]["name"] for call in structure["removed"]["calls"]["shown"]] == ["Money#round(long)"]
    assert [(new["source"], new["target"]) for new in structure["new_dependencies"]["shown"]] == [("shop", "shop.log")]
    assert "calls +1 \N{MINUS SIGN}1" in page.prose
    assert page.line("shop → shop.log")


def test_share_of_calls_resolved(branch):
    rivals = "".join(f"void go(library.Kind{number} kind) {{}}\n" for number in range(9))
    caller = "void run(library.Source source) { go(source.next()); }\n"
    branch.commit(files={"src/main/java/shop/Lost.java": f"package shop;\nclass Lost {{\n{rivals}{caller}}}\n"})
    page = branch.report()
    assert branch.data["structure"]["resolved_percent"] < branch.data["structure"]["resolved_percent_base"] == 100
    assert "from 100.00% on the base (\N{MINUS SIGN}" in page.prose


def test_known_dependencies_and_those_of_tests_are_not_new(branch):
    branch.commit(ROUND_TOTAL, (CART_TEST, "new Cart()", "shop.log.Log.note(1);\n        new Cart()"))
    branch.report()
    assert branch.data["structure"]["new_dependencies"]["total"] == 0


def test_body_edits_have_a_blast_radius(branch):
    branch.commit((MONEY, "left + right", "right + left"), (MONEY, "/ 5 * 5", "/ 10 * 10"))
    page = branch.report()
    blast = branch.data["blast_radius"]
    assert [row for row in page.rows if row[0].endswith("edited")] == [
        ["Money#add(long,long) edited", "3", "CartTest#addsUp()"],
        ["Money#round(long) edited", "1", "none"],
    ]
    assert names(blast["callers"]) == ["Cart#tax()", "Cart#total()", "Till#close(Cart)"]
    assert (names(blast["untested"]), names(blast["test_classes"])) == (["Money#round(long)"], ["CartTest"])
    assert "Money#round(long)" in page.line("No test reaches")


def test_call_that_binds_to_a_new_overload_is_a_change(branch):
    base = branch.commit(ROUND_CONSTANT)
    branch.commit(OVERLOAD_ROUND)
    assert ["Cart#total() binds differently", "2", "CartTest#addsUp()"] in branch.report(base=base).rows


def test_comments_and_moves_change_nothing(branch):
    branch.repo.git("mv", LOG, "src/main/java/Log.java")
    branch.commit((CART, "return Money.add(1, 2);", "// Both items.\n        return Money.add(1, 2);"))
    page = branch.report()
    assert "no type, method or call added or removed" in page.prose
    assert "Blast radius" not in page.prose
    assert "mermaid" not in branch.markdown


def test_only_committed_files_get_links_and_none_holds_a_password(branch):
    head = branch.commit()
    branch.repo.git("remote", "set-url", "origin", "https://me:secret@git.example.invalid/acme/shop.git")
    edit(branch.repo.root, ROUND_TOTAL)
    page = branch.report()
    assert "is stale" in page.prose
    assert f"https://git.example.invalid/acme/shop/blob/{head}/{MONEY}#L4" in page.links
    assert not [link for link in page.links if CART in link or "secret" in link]


def test_later_commits_of_the_base_are_not_the_branchs_doing(branch):
    branch.repo.git("switch", "-q", "main")
    branch.commit(LOG_SUM)
    branch.repo.git("switch", "-q", "topic")
    branch.report()
    assert (branch.data["base"], branch.data["changed"]) == ({"sha": branch.base}, False)


def test_bad_usage(branch):
    assert branch.run(base="nowhere")[0::2] == (
        2,
        "error: no such commit: nowhere\nhint: check the name, or fetch it with `git fetch`\n",
    )
    assert branch.run("--questions", "0")[2].startswith("error: --questions is 0\n")


def test_example_project_is_fresh():
    assert kg("check", PROJECT / "examples/shop").code == 0


def test_demo_prints_the_comment():
    result = run([sys.executable, PROJECT / "examples/demo.py"])
    assert result.code == 0, result.stderr
    assert "graph.json is stale" in result.stderr
    assert "POST /customers/{customer}/orders" in result.stderr and "@EventListener OrderPlaced" in result.stderr
    verdict, rules = Page(result.stdout).unfolded[:2]
    assert "❌" in verdict and "graph.json is fresh" in verdict
    assert "Checkout#reserve" in rules and "shop.order → shop.stock → shop.order" in rules
    assert "Checkout#reserve(Cart,Warehouse), Coupon#amount(Cart)" in Page(result.stdout).line("No test reaches")
