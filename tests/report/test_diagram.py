"""The diagram shows chains from entry points to tables, and real Mermaid draws it in a browser."""

import html
import os
import re
import shutil
from pathlib import Path

import pytest

from kg_action.report import model
from kg_action.report.text.mermaid import to_mermaid
from tests.frameworks.asking import PACKAGES, java
from tests.report.shop import ROUND_TOTAL
from tests.support import run, tool

APP = "src/main/java/app/App.java"
SOURCE = java(
    """@RestController class Web { Desk desk; @PostMapping("/vats/{id}") void fill() { desk.take(); } }
@Service class Desk { Pump pump; void take() { pump.pour(); } }
@Service class Pump { Vats vats; void pour() { Vat vat = new Vat(); vat.getLitres(); vats.save(vat); } }
interface Vats extends JpaRepository<Vat, Long> {}
@Entity class Vat { int litres; int getLitres() { return litres; } }""",
    *(f"{each}.*" for each in PACKAGES),
    "jakarta.persistence.Entity",
    "org.springframework.data.jpa.repository.JpaRepository",
)
TEST = "package app; class PumpTest { @org.junit.Test void pours() { new Pump().pour(); } }"


@pytest.fixture
def drawn(branch):
    base = branch.commit(files={APP: SOURCE, "src/test/java/app/PumpTest.java": TEST})
    branch.commit((APP, "vats.save", "vat.litres++; vats.save"), (APP, "return litres", "return +litres"))
    branch.report(base=base)
    return branch


def test_it_leads_from_the_route_to_the_table_and_has_no_getter_or_test(drawn):
    boxes, arrows = drawn.data["diagram"].values()
    labels = [box["label"] for box in boxes]
    assert labels == ["POST /vats/{id}", "Desk.take", "Pump.pour", "vat"]
    assert [box["label"] for box in boxes if box["changed"]] == ["Pump.pour"]
    assert [(each["source"], each["target"], each["access"]) for each in arrows] == [
        (0, 1, None),
        (1, 2, None),
        (2, 3, "writes"),
    ]


def test_with_no_entry_point_there_is_none(branch):
    branch.commit(ROUND_TOTAL)
    branch.report()
    assert branch.data["diagram"] is None and "mermaid" not in branch.markdown


def test_mermaid_draws_it_and_shows_any_label_as_text(drawn, tmp_path):
    awkward = ['<img src=x> "q" `b` **c** --> end', "a]) b|c; %% #35; $$x$$", "名前 fa:fa-car"]
    boxes = [model.Box(text, False, role) for text, role in zip(awkward, model.Role, strict=True)]
    arrows = [model.Arrow(0, 1, model.Edit.ADDED, 0, None), model.Arrow(1, 2, None, 2, model.Access.READS)]
    blocks = [
        re.search(r"(?s)```mermaid\n(.*?)```", each)[1]
        for each in (drawn.markdown, to_mermaid(model.Diagram(boxes, arrows)))
    ]

    shown = _text_in_a_browser(blocks, tmp_path)

    labels = ["POST /vats/{id}", "Desk.take", "Pump.pour", "vat", "writes", "reads via 2 methods", *awkward]
    assert [each for each in labels if each.replace(" ", "") not in shown] == []


def _text_in_a_browser(blocks, folder):
    """Lines may be broken anywhere, so this has no spaces."""
    script = Path(os.environ.get("MERMAID_JS", ""))
    if not script.is_file():
        pytest.skip("MERMAID_JS does not name mermaid.min.js")
    shutil.copy(script, folder / "mermaid.js")
    diagrams = "".join(f'<pre class="mermaid">{html.escape(each)}</pre>' for each in blocks)
    (folder / "page.html").write_text(f'<meta charset="utf-8">{diagrams}<script src="mermaid.js"></script>', "utf-8")
    options = ["--headless", "--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    options += ["--no-sandbox"] * (os.geteuid() == 0) + [
        "--virtual-time-budget=10000",
        f"--user-data-dir={folder}/profile",
    ]
    page = run([tool("chromium"), *options, "--dump-dom", (folder / "page.html").as_uri()]).stdout
    assert page.count("<svg") == len(blocks) and "<img" not in page and "Syntax error" not in page
    return "".join(html.unescape(re.sub("<[^>]*>", "", page)).split())
