"""The Action fails on a new violation, annotates its line, and says so high in the comment."""

from tests.report.page import Page
from tests.report.shop import CART, LOG, LOG_SUM, MONEY, ROUND_TOTAL, TILL
from tests.rules.yard import settings

NO_LOG = 'name = "Nobody logs <b>@all</b>"\nforbid = ["shop.log"]'
NO_MONEY = 'from = "Cart"\nforbid = ["shop.money"]'
LOG_USES_MONEY = (LOG, "long text) {", "long text) { shop.money.Money.round(text);")
MONEY_USES_LOG = (MONEY, "return left + right;", "shop.log.Log.note(left); return left + right;")


def test_a_new_violation(hub):
    hub.commit("main", files=settings(NO_LOG, NO_MONEY))
    hub.commit("topic", LOG_SUM)
    step = hub.pull_request(inputs={"map": "out/map.html"})
    [annotation] = step.annotations("error")
    assert (step.code, step.outputs["violations"], step.outputs["fresh"]) == (1, "1", "true")
    assert f"file={TILL},line=8::" in annotation and "Nobody logs" in annotation
    page = Page(hub.github.comments[0]["body"])
    assert "❌" in page.unfolded[0] and "@all" not in page.prose
    assert all(each in page.unfolded[1] for each in ("Nobody logs <b>@all</b>", "Till#close", "shop.log.Log#note"))
    assert any(link.endswith(f"{TILL}#L8") for link in page.links)
    assert step.outputs["map"] == "out/map.html" and "<script" in (step.workspace / "out/map.html").read_text()


def test_warn_mode_only_warns(local_hub):
    local_hub.commit("main", files=settings(NO_LOG))
    local_hub.commit("topic", LOG_SUM)
    step = local_hub.pull_request(inputs={"mode": "warn"})
    assert (step.code, step.annotations("error"), len(step.annotations("warning"))) == (0, [], 1)


def test_old_violations_and_the_bases_own_pass(local_hub):
    local_hub.commit("main", files=settings(NO_LOG, NO_MONEY))
    local_hub.commit("topic", (CART, "total()", "sum()"), (TILL, "total()", "sum()"))
    local_hub.commit("main", MONEY_USES_LOG)
    step = local_hub.pull_request(inputs={"mode": "check"})
    assert (step.report["rules"]["violations"]["total"], step.outputs["violations"]) == (0, "0")
    assert not any("Rule" in each for each in step.annotations("error"))


def test_a_push_is_compared_with_what_it_replaces(local_hub):
    before = local_hub.commit("main", files=settings(NO_MONEY))
    local_hub.commit("main", ROUND_TOTAL)
    assert local_hub.push("refs/heads/main", before).code == 1


def test_with_no_base_nothing_is_known_to_be_new(local_hub):
    step = local_hub.run("workflow_dispatch", {}, local_hub.commit("main", files=settings(NO_MONEY)))
    assert (step.code, step.outputs["violations"], step.report["rules"]["certain"]) == (0, "", 2)
    assert len(step.annotations("warning")) == 1 and "❌" not in step.summary


def test_a_cycle_that_only_the_merge_has(local_hub):
    local_hub.commit("main", files=settings('no_cycles = "shop"'))
    local_hub.commit("topic", LOG_USES_MONEY)
    local_hub.commit("main", MONEY_USES_LOG)
    step = local_hub.pull_request()
    [annotation] = step.annotations("error")
    assert step.code == 1 and f"file={LOG},line=4::" in annotation and f"{MONEY}:5" in annotation
    assert "shop.log → shop.money → shop.log" in Page(local_hub.github.comments[0]["body"]).unfolded[1]


def test_a_stable_member_that_is_renamed(local_hub):
    local_hub.commit("main", files=settings('stable = "shop.log"'))
    local_hub.commit("topic", (LOG, "note", "write"))
    step = local_hub.pull_request()
    assert step.code == 1 and f"file={LOG},line=4::" in step.annotations("error")[0]
    assert "note" in Page(local_hub.github.comments[0]["body"]).unfolded[1]


def test_a_change_to_the_rules_alone_gets_a_comment(local_hub):
    local_hub.commit("main", files=settings(NO_LOG, NO_MONEY))
    local_hub.commit("topic", files=settings(NO_MONEY + '\nexcept = "Cart#tax"', 'no_unused = "shop.lgo"'))
    step = local_hub.pull_request()
    line = Page(local_hub.github.comments[0]["body"]).unfolded[1]
    assert step.code == 0 and all(each in line for each in ("Nobody logs", "Cart#tax", "shop.lgo", "shop.log"))


def test_more_violations_than_annotations(local_hub):
    calls = "".join(f"void call{number}() {{ shop.log.Log.note(1); }}\n" for number in range(40))
    local_hub.commit("main", files=settings(NO_LOG))
    local_hub.commit("topic", files={"src/main/java/shop/Many.java": f"package shop; class Many {{\n{calls}}}"})
    step = local_hub.pull_request()
    assert (step.code, step.log.count("shop.log.Log#note")) == (1, 40)
    assert all(len(step.annotations(level)) <= 10 for level in ("error", "warning", "notice"))
    assert len(Page(local_hub.github.comments[0]["body"]).unfolded) <= 20


def test_the_map_overwrites_no_other_kind_of_file(local_hub):
    local_hub.commit("topic", LOG_SUM)
    step = local_hub.pull_request(inputs={"map": TILL})
    assert step.code == 2 and "class Till" in (step.workspace / TILL).read_text()
