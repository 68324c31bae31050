"""Cycles, violations and additions stand out on the page, and their lists lead to the lines."""

import re

from tests.map.pages import CORE, WEB, arrows, boxes, lines, written
from tests.support import posix_only

pytestmark = posix_only


def test_a_cycle_stands_out_and_its_list_leads_to_the_line_that_closes_it(browser, page):
    browser.open(page)
    browser.click("#list-cycles")
    browser.click("#panel .card .entry")
    assert boxes(browser, ".cycle") == ["db", "order", "tax"]
    assert arrows(browser, ".cycle:has(.sign)") == [("db", "order")]
    assert lines(browser) == [(f"{CORE}db/Sale.java:2", "madeBy", "Checkout")]


def test_a_violation_stands_out_and_only_its_lines_are_marked(browser, page):
    browser.open(page)
    assert (boxes(browser, ".violation"), arrows(browser, ".violation:has(.sign)")) == (["web"], [("web", "core")])
    browser.click(".arrow")
    assert [place for place, _, _ in lines(browser, "violation")] == [f"{WEB}:6", f"{WEB}:8"]
    browser.click("#list-violations")
    assert all("No shortcuts" in each for each in browser.each("#panel .card"))
    browser.click("#panel .card a", "last")
    assert lines(browser) == [(f"{WEB}:8", "last", "Sale")]
    assert browser.each("main .added, #list-added") == []


def test_with_a_base_what_was_added_stands_out_and_what_only_moved_does_not(browser, changed_page):
    browser.open(changed_page)
    assert (arrows(browser, ".added:has(.sign)"), arrows(browser, ".new")) == ([("web", "core")], [])
    browser.click(".arrow")
    assert lines(browser, "added") == [(f"{WEB}:8", "last", "Sale")]
    assert browser.each("#panel .card", "[e.textContent.includes('last'), !!e.querySelector('.added')]") == [
        [True, True],
        [False, False],
    ]
    browser.click("#list-added")
    assert browser.each("#panel [aria-label='New parts'] .name") == ["shop.mail", "shop.tax.Moved"]
    browser.click("#panel [aria-label='New dependencies'] .entry")
    assert (boxes(browser, ".new"), arrows(browser, ".new")) == (["mail"], [("mail", "tax")])


def test_by_chooses_the_first_level(browser, shop):
    browser.open(written(shop, "packages", "--by", "package", "--base", "main"))
    assert (boxes(browser), boxes(browser, ".new")) == (["db", "mail", "order", "tax", "web"], ["mail"])


def test_a_new_cycle_is_one_violation_and_a_library_and_a_removed_member_have_theirs(browser, repo):
    rules = ['no_cycles = "app"', 'forbid = ["java.sql"]', 'stable = "app.b.B"']
    repo.write(
        {
            ".kg-action.toml": "".join(f"[[rules]]\n{each}\n" for each in rules),
            "src/app/a/A.java": "package app.a; public class A { app.b.B b; java.sql.Date day; }",
            "src/app/b/B.java": "package app.b; public class B { public void gone() {} }",
        }
    )
    repo.commit()
    repo.write({"src/app/b/B.java": "package app.b; public class B { app.a.A one;\napp.a.A two; }"})
    browser.open(written(repo, "rules", "--base", "main"), "#list=violations")
    cards = browser.each("#panel .card", "[e.querySelector('a').textContent, !!e.querySelector('.added')]")
    found = [(re.search("app.a.A|gone|java.sql.Date", text)[0], is_new) for text, is_new in cards]
    assert found == [("app.a.A", True), ("gone", True), ("java.sql.Date", False)]
    assert arrows(browser, ".violation") == arrows(browser, ".new") == [("b", "a")]
    browser.click("#panel .card a", "java.sql.Date")
    assert boxes(browser, "[aria-pressed=true].violation") == ["A"]
