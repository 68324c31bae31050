"""Two branches that each compile can break each other. The merge commit shows that, at the line."""

import pytest

from tests.report.page import Page
from tests.report.shop import CART, LOG, LOG_SUM, MONEY, TILL

RENAME = (LOG, "note", "write")


@pytest.mark.parametrize(("on_main", "on_topic"), [(RENAME, LOG_SUM), (LOG_SUM, RENAME)])
def test_a_new_call_of_a_method_that_the_other_side_renamed(hub, on_main, on_topic):
    hub.commit("topic", on_topic)
    hub.commit("main", on_main)
    step = hub.pull_request()
    [annotation] = [each for each in step.annotations("error") if "note" in each and "graph.json" not in each]
    assert f"file={TILL},line=8::" in annotation
    page = Page(hub.github.comments[0]["body"])
    assert "✅" not in page.unfolded[0] and page.line("Broken").count("Till#close") == 1


def test_a_new_use_of_a_class_that_the_base_removed(local_hub):
    local_hub.commit("topic", (CART, "import shop.money.Money;", "import shop.money.Money; import shop.log.Log;"))
    local_hub.commit("topic", (CART, "return Money.add(3, 4);", "Log.note(1); return Money.add(3, 4);"))
    local_hub.commit("main", remove=[LOG])
    [broken] = local_hub.pull_request().report["broken"]["shown"]
    assert (broken["symbol"]["path"], broken["symbol"]["line"], broken["subject"]) == (CART, 11, "Log")


def test_more_places_than_one_level_of_annotations_holds(local_hub):
    calls = "".join(f"void call{number}() {{ shop.money.Money.round(1); }}\n" for number in range(30))
    local_hub.commit("main", files={"src/main/java/shop/Many.java": f"package shop; class Many {{\n{calls}}}"})
    local_hub.commit("topic", (MONEY, "round(long cents)", "round(long cents, int step)"))
    step = local_hub.pull_request()
    assert (step.code, step.log.count("Money#round(long,int)")) == (0, 31)
    assert all(0 < len(step.annotations(level)) <= 10 for level in ("error", "warning", "notice"))


def test_a_migration_alone_gets_a_comment_even_in_a_sparse_checkout(local_hub):
    files = {"db/migration/V2__drop.sql": "drop table carts;", "api/cart.proto": "message Cart {}", "ui/a.json": "{}"}
    local_hub.commit("topic", files=files)
    merged = local_hub.merge("topic")
    workspace = local_hub.checkout(merged, "--depth=1", "--filter=blob:none", sparse="src")
    assert local_hub.run("pull_request", local_hub.pull_request_payload(), merged, workspace=workspace).code == 0
    assert "V2__drop.sql" in Page(local_hub.github.comments[0]["body"]).line("carts")
