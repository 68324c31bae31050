"""Drive the page of `kg-action map --html` in Chromium, as a reader would."""

import json
import os
import re
import shutil

import pytest

from tests.map.browser import Browser
from tests.support import Repo, posix_only, tool

pytestmark = posix_only

WEB = "web/src/main/java/shop/web/Orders.java"
CORE = "core/src/main/java/shop/"
POM = "<project><groupId>shop</groupId><artifactId>{}</artifactId>{}</project>"
USES_CORE = "<dependencies><dependency><groupId>shop</groupId><artifactId>core</artifactId></dependency></dependencies>"
BASE = {
    "pom.xml": POM.format("all", "<modules><module>core</module><module>web</module></modules>"),
    "core/pom.xml": POM.format("core", ""),
    "web/pom.xml": POM.format("web", USES_CORE),
    ".kg-action.toml": '[[rules]]\nname = "No shortcuts"\nfrom = "shop.web"\nforbid = ["shop.db"]\n',
    WEB: """package shop.web;
import org.springframework.web.bind.annotation.*;
@RestController public class Orders {
  shop.order.Checkout checkout;
  shop.db.Sales sales;
  @PostMapping("/orders") void place() { checkout.pay("open sesame"); }
}""",
    f"{CORE}order/Checkout.java": """package shop.order;
public class Checkout {
  shop.db.Sales sales;
  public void pay(String word) {
    sales.save(new shop.db.Sale());
    shop.tax.Tax.rate();
  }
}""",
    f"{CORE}tax/Tax.java": "package shop.tax; public class Tax { public static int rate() { return 1; } }",
    f"{CORE}tax/Old.java": "package shop.tax; class Old { shop.db.Sale sale; }",
    f"{CORE}db/Sale.java": """package shop.db;
@jakarta.persistence.Entity public class Sale { shop.order.Checkout madeBy; }""",
    f"{CORE}db/Sales.java": """package shop.db;
public interface Sales extends org.springframework.data.jpa.repository.JpaRepository<Sale, Long> {}""",
}
CHANGE = {
    WEB: "// Every line moves down.\n" + BASE[WEB][:-1] + "  shop.db.Sale last;\n}",
    f"{CORE}mail/Receipt.java": "package shop.mail; class Receipt { int rate = shop.tax.Tax.rate(); }",
    f"{CORE}tax/Moved.java": "package shop.tax; class Moved { shop.db.Sale sale; }",
}


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    browser = Browser(tool("chromium"), tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def browser(chromium):
    """Whatever a test does, the page asks for nothing but itself and the console stays empty."""
    yield chromium
    assert chromium.complaints() == []
    assert [url.partition(":")[0] for url in chromium.requests()] == ["file"]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("map") / "shop")
    repo.write(BASE)
    repo.commit()
    repo.write(CHANGE)
    (repo.root / CORE / "tax/Old.java").unlink()
    return repo


@pytest.fixture(scope="module")
def page(shop):
    return written(shop, "plain")


@pytest.fixture(scope="module")
def changed_page(shop):
    return written(shop, "changed", "--base", "main")


def written(repo, name, *options, env=None):
    file = repo.root.parent / f"{name}.html"
    result = repo.kg("map", "--html", file, *options, env=env)
    assert result.code == 0, result.stderr
    return file


def boxes(browser, kind=""):
    return sorted(browser.each(f".box{kind} .name"))


def arrows(browser, kind=""):
    return sorted(
        {tuple(re.match(r"(\S+) uses (\S+),", each).groups()) for each in browser.each(f".arrow{kind} title")}
    )


def lines(browser, mark=""):
    """Give the place, the member and the target of each use in the panel."""
    fields = "[e.title, e.querySelector('.member').textContent, e.querySelector('a').textContent]"
    return list(map(tuple, browser.each(f".use:has(.chip.{mark})" if mark else ".use", fields)))


def crumbs(browser):
    return browser.each("#crumbs a")[1:]


def focused(browser):
    return browser.evaluate("(document.activeElement.querySelector('.name') ?? document.activeElement).textContent")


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


def test_names_stay_text(browser, repo):
    markup = "</script><!--<script><img src=x onerror=alert(1)>'$style"
    folder = '<img src=x>"&=#% 名前'
    imports = "import org.springframework.web.bind.annotation.*;"
    repo.write(
        {
            f"{folder}/Ä.java": f'package a; {imports} @RestController class Ä {{ @GetMapping("/{markup}") '
            "void go() { new b.B(); } }",
            os.fsdecode(b"odd\xff/B.java"): "package b; public class B {}",
            ".kg-action.toml": f'[[rules]]\nname = "{markup}"\nforbid = ["b"]\nfrom = "a"\n',
        }
    )
    browser.open(written(repo, "odd"))
    assert boxes(browser) == [folder, "odd\\udcff"]
    assert browser.evaluate("document.body.innerText").count(markup) == 2
    browser.click(".box", folder, times=2)
    browser.click("#panel .entry", "odd")
    assert [place for place, _, _ in lines(browser)] == [f"{folder}/Ä.java:1"]
    browser.press("/", *"onerror")
    assert markup in browser.each("#results li")[0]
    browser.press("Enter")
    assert browser.each("#panel h2") == [f"GET /{markup}"]
    assert (len(browser.each("script")), browser.each("img")) == (3, [])


def test_its_policy_lets_no_other_script_run(chromium, page, tmp_path):
    tampered = tmp_path / "tampered.html"
    tampered.write_text(page.read_text("utf-8").replace("</body>", "<script>window.ran = 1</script></body>"), "utf-8")
    chromium.open(tampered)
    assert boxes(chromium) and chromium.evaluate("window.ran") is None and chromium.complaints()


@pytest.mark.parametrize(("files", "shown"), [({}, []), ({"One.java": "class One {}"}, ["One"])])
def test_the_smallest_projects_have_a_page(browser, repo, files, shown):
    repo.write(files)
    browser.open(written(repo, "small"), "#at=gone&part=gone&route=gone&list=constructor")
    assert boxes(browser) == shown and browser.each("#headline") != [""]
    browser.press("ArrowDown", "Enter", "m", "ArrowRight", "Escape", "/", "x", "Enter", "Escape")


def test_by_chooses_the_first_level(browser, shop):
    browser.open(written(shop, "packages", "--by", "package", "--base", "main"))
    assert (boxes(browser), boxes(browser, ".new")) == (["db", "mail", "order", "tax", "web"], ["mail"])


def test_another_checkout_gives_the_same_bytes_and_they_hold_no_source_text(shop, changed_page, tmp_path):
    shutil.copytree(shop.root, tmp_path / "elsewhere")
    settings = {"PYTHONHASHSEED": "7", "KG_ACTION_CACHE": str(tmp_path / "cache")}
    again = written(Repo(tmp_path / "elsewhere"), "again", "--base", "main", env=settings)
    assert again.read_bytes() == changed_page.read_bytes()
    assert b"sesame" not in again.read_bytes()
