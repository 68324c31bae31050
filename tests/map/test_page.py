"""Drive the page of `kg-action map --html` in Chromium, as a reader would."""

import json
import re

import pytest

from tests.map.pages import CORE, WEB, arrows, boxes, crumbs, focused, lines, written
from tests.support import posix_only

pytestmark = posix_only


def test_a_module_opens_down_to_the_lines_and_back_retraces_the_way(browser, page):
    browser.open(page)
    assert arrows(browser) == [("web", "core")]
    browser.click(".box", "core", times=2)
    assert boxes(browser) == ["db", "mail", "order", "tax"]
    browser.click(".box", "order", times=2)
    browser.click(".box", "Checkout")
    assert browser.each("#panel [aria-label^='Used by'] .name") == ["web", "shop.db"]
    browser.click("#panel .entry", "shop.tax")
    assert lines(browser) == [(f"{CORE}order/Checkout.java:6", "pay(String)", "Tax#rate()")]
    browser.back()
    browser.back()
    assert crumbs(browser) == ["core"]


def test_a_click_on_an_arrow_gives_a_link_to_its_lines(browser, page):
    browser.open(page)
    browser.click(".arrow")
    browser.open(page, browser.evaluate("location.hash"))
    assert (f"{WEB}:7", "place()", "Checkout#pay(String)") in lines(browser)


@pytest.mark.parametrize(("scope", "fragment"), [(".", "#view=matrix"), ("core", "#at=core&view=matrix")])
def test_the_matrix_has_the_layers_and_weights_of_the_text_and_lists_as_many_uses(browser, shop, page, scope, fragment):
    expected = json.loads(shop.kg("map", scope, "--json").stdout)
    browser.open(page, fragment)
    names = browser.each("[role=rowheader]", "e.title")
    assert names == [part["name"] for layer in expected["layers"] for part in layer]
    found = {}
    for row, column, weight in browser.each(
        "[role=gridcell]", "[+e.parentNode.style.getPropertyValue('--row'), +e.ariaColIndex, +e.textContent]"
    ):
        browser.click(f".row:has([title='{names[row]}']) [aria-colindex='{column}']")
        found[names[row], names[column - 2]] = weight, len(lines(browser))
    assert found == {(each["from"], each["to"]): (each["weight"], each["weight"]) for each in expected["dependencies"]}


def test_boxes_stand_in_their_layers_and_a_selection_dims_what_it_does_not_touch(browser, page):
    browser.open(page, "#at=core")
    tops = dict(browser.each(".box", "[e.querySelector('.name').textContent, e.offsetTop]"))
    assert tops["mail"] == tops["order"] < tops["tax"] < tops["db"]
    browser.click(".box", "mail")
    assert boxes(browser, ".dim") == ["db", "order"]
    assert arrows(browser, ":is(.lit *)") == [("mail", "tax")]


@pytest.mark.parametrize(
    ("query", "place", "selected"),
    [("core", [], "core"), ("shop.tax", ["core"], "tax"), ("SALE", ["core", "db"], "Sale")],
)
def test_search_leads_to_a_module_a_package_or_a_type(browser, page, query, place, selected):
    browser.open(page)
    browser.press("/", *query, "Enter")
    assert (crumbs(browser), focused(browser)) == (place, selected)


def test_a_route_s_chain_leads_to_its_table_and_stays_while_it_is_followed(browser, page):
    browser.open(page)
    browser.press("/", *"post /ord", "Enter")
    steps = browser.each(".chain li", "[+e.ariaLevel, e.firstChild.textContent, e.querySelector('a').textContent]")
    assert steps[:2] == [[1, ":7", "Orders.place"], [2, ":7", "Checkout.pay"]]
    assert [3, ":5", "sale"] in steps and browser.each(".cut") == []
    browser.click(".chain a", "Checkout.pay")
    assert (crumbs(browser), browser.each(".chain .current a")) == (["core", "order"], ["Checkout.pay"])
    browser.click("#crumbs a", "core")
    assert boxes(browser, ".dim") == ["mail"]


def test_a_chain_that_is_cut_says_so(browser, repo):
    methods = "".join(f"void m{n}() {{ m{n + 1}(); }}\n" for n in range(120))
    handler = '@GetMapping("/far") void far() { m0(); } void m120() {}'
    imports = "import org.springframework.web.bind.annotation.*;"
    repo.write({"Far.java": f"{imports} @RestController class Far {{ {handler} {methods} }}"})
    browser.open(written(repo, "far"))
    browser.click("#panel .entry", "/far")
    assert len(browser.each(".cut")) == 1 and 50 < len(browser.each(".chain li")) < 120


def test_the_keyboard_alone_reaches_the_lines_and_backs_out(browser, page):
    browser.open(page)
    for _ in range(12):
        if browser.each(".box:focus-visible"):
            break
        browser.press("Tab")
    assert focused(browser) == "web" and browser.each(":focus", "getComputedStyle(e).outlineStyle") == ["solid"]
    browser.press("ArrowDown", "Enter")
    assert (crumbs(browser), focused(browser)) == (["core"], "mail")
    browser.press("m", "ArrowDown", "ArrowRight", "Enter")
    assert [target for _, _, target in lines(browser)] == ["Tax#rate()"]
    assert browser.evaluate("document.activeElement.id") == "panel"
    browser.press("Escape")
    assert focused(browser) == "order"
    browser.press("Tab", "Tab", "Enter")
    assert "Sales" in [target for _, _, target in lines(browser)]
    browser.press("Escape", "Escape", "Escape")
    assert (crumbs(browser), focused(browser)) == ([], "core")


def test_a_large_level_opens_as_a_matrix_whose_headers_stay_in_view(browser, repo):
    repo.write({f"T{n}.java": f"class T{n} {{ T{n + 1} next; }}" for n in range(60)})
    browser.open(written(repo, "large"))
    assert (len(browser.each("[role=gridcell]")), boxes(browser)) == (59, [])
    browser.press("/", *"T58", "Enter", "ArrowRight")
    is_on_top = "(r => e.contains(document.elementFromPoint(r.x + r.width / 2, r.y + r.height / 2)))"
    shown = browser.each(
        "[title=T58][role=rowheader], .columns .current, :focus", f"{is_on_top}(e.getBoundingClientRect())"
    )
    assert shown == [True] * 3
    browser.click("#view-picture")
    assert len(boxes(browser)) == 60


def test_a_shortcut_in_a_full_picture_shows_on_selection_or_on_request(browser, repo):
    fields = {n: "".join(f"T{other} f{other};\n" for other in range(n + 1, 8)) for n in range(8)}
    repo.write({f"T{n}.java": f"class T{n} {{ T{n + 1} twice;\n{own} }}" for n, own in fields.items()})
    browser.open(written(repo, "full"))
    assert arrows(browser) == [(f"T{n}", f"T{n + 1}") for n in range(7)]
    browser.click(".box", "T0")
    assert ("T0", "T7") in arrows(browser)
    browser.click("#view-all")
    assert len(arrows(browser)) == 28


def test_it_follows_the_theme(browser, page):
    def is_text_lighter(theme):
        browser.open(page, theme=theme)
        (colours,) = browser.each("body", "[getComputedStyle(e).color, getComputedStyle(e).backgroundColor]")
        text, ground = (sum(map(int, re.findall(r"\d+", each))) for each in colours)
        return text > ground

    assert (is_text_lighter("light"), is_text_lighter("dark")) == (False, True)


@pytest.mark.parametrize(("files", "shown"), [({}, []), ({"One.java": "class One {}"}, ["One"])])
def test_the_smallest_projects_have_a_page(browser, repo, files, shown):
    repo.write(files)
    browser.open(written(repo, "small"), "#at=gone&part=gone&route=gone&list=constructor")
    assert boxes(browser) == shown and browser.each("#headline") != [""]
    browser.press("ArrowDown", "Enter", "m", "ArrowRight", "Escape", "/", "x", "Enter", "Escape")
