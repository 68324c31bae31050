"""The page holds names only as text, and nothing of the machine or of the sources beyond them."""

import os
import shutil

from tests.map.pages import boxes, lines, written
from tests.support import Repo, posix_only

pytestmark = posix_only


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


def test_another_checkout_gives_the_same_bytes_and_they_hold_no_source_text(shop, changed_page, tmp_path):
    shutil.copytree(shop.root, tmp_path / "elsewhere")
    settings = {"PYTHONHASHSEED": "7", "KG_ACTION_CACHE": str(tmp_path / "cache")}
    again = written(Repo(tmp_path / "elsewhere"), "again", "--base", "main", env=settings)
    assert again.read_bytes() == changed_page.read_bytes()
    assert b"sesame" not in again.read_bytes()
