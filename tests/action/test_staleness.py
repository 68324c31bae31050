"""A pull request fails only for what its author made stale. A push fails for any staleness."""

import pytest

from kg_action.java import EXTRACTOR_REVISION
from tests.report.shop import CART, LOG_SUM, OVERLOAD_ROUND, ROUND_CONSTANT, ROUND_TOTAL, TILL
from tests.support import kg, run

README = {"README.md": "Shop\n"}


def push_merge(hub, inputs=None):
    before = hub.sha("main")
    hub.origin.git("branch", "--force", "main", hub.merge("topic"))
    return hub.push("refs/heads/main", before, inputs)


def queue(hub):
    merged = hub.merge("topic")
    return hub.run("merge_group", {"merge_group": {"base_sha": hub.sha("main"), "head_sha": merged}}, merged)


def revision(number):
    return ("graph.json", f'"extractor": {EXTRACTOR_REVISION},', f'"extractor": {number},')


def test_branch_that_forgot_fails_after_the_comment_is_posted(hub):
    hub.commit("topic", ROUND_TOTAL, extract=False)
    step = hub.pull_request()
    assert (step.code, step.status, step.outputs["fresh"]) == (1, "forgotten", "false")
    assert step.annotations("error") == [
        "::error title=kg-action::graph.json is stale. This change did not update it."
        "%0ARun this, then commit and push:%0Akg-action check --fix && git add graph.json",
        f"::error title=kg-action,file={CART},line=7::graph.json lacks: Cart#total() calls Money#round(long)",
    ]
    [comment] = hub.github.comments
    assert "### ❌ `graph.json` is stale" in comment["body"]
    assert "```sh\nkg-action check --fix && git add graph.json\n```" in comment["body"]


def test_annotations_use_the_lines_of_the_authors_commit(local_hub):
    local_hub.commit("topic", ROUND_TOTAL, extract=False)
    local_hub.commit("main", (CART, "package shop;", "// Two more\n// lines.\npackage shop;"))
    assert f"file={CART},line=7::" in local_hub.pull_request().log


def test_stale_base_warns_on_the_pull_request_and_fails_on_the_push(hub):
    hub.commit("main", LOG_SUM, extract=False)
    hub.commit("topic", files=README, extract=False)
    step = hub.pull_request()
    assert (step.code, step.status, step.annotations("error")) == (0, "inherited", [])
    assert "The base was already stale" in step.annotations("warning")[0]
    pushed = push_merge(hub)
    assert (pushed.code, pushed.status) == (1, "inherited")


def test_stale_base_does_not_excuse_a_new_fault(local_hub):
    local_hub.commit("main", ROUND_TOTAL, extract=False)
    local_hub.commit("topic", LOG_SUM, extract=False)
    step = local_hub.pull_request()
    assert (step.code, step.status) == (1, "forgotten")
    assert f"file={TILL}" in step.annotations("error")[1]


def test_two_fresh_sides_with_a_stale_merge_warn_and_then_fail_on_the_push(hub):
    hub.commit("topic", ROUND_CONSTANT)
    hub.commit("main", OVERLOAD_ROUND)
    step = hub.pull_request()
    assert (step.code, step.status) == (0, "merge")
    assert "stale only once they are merged" in hub.github.comments[0]["body"]
    pushed = push_merge(hub)
    assert (pushed.code, pushed.status) == (1, "merge")


def test_queue_stops_a_stale_merge(local_hub):
    local_hub.commit("topic", ROUND_CONSTANT)
    local_hub.commit("main", OVERLOAD_ROUND)
    assert queue(local_hub).code == 1


def test_queue_is_not_stopped_by_a_stale_base(local_hub):
    local_hub.commit("main", LOG_SUM, extract=False)
    local_hub.commit("topic", files=README, extract=False)
    step = queue(local_hub)
    assert (step.code, step.status) == (0, "inherited")


def test_first_run_warns_on_the_pull_request_and_fails_on_the_push(hub):
    hub.commit("main", remove=["graph.json"])
    hub.commit("topic", ROUND_TOTAL, extract=False)
    step = hub.pull_request()
    assert (step.code, step.status) == (0, "first-run")
    assert "No graph has been committed yet. To add one" in step.summary
    assert push_merge(hub).code == 1


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"remove": ["graph.json"]}, "graph.json is missing"),
        ({"files": {"graph.json": '{"generator": "kg-action", "fo'}}, "graph.json is truncated"),
    ],
)
def test_removing_or_damaging_the_graph_is_the_authors_doing(local_hub, change, problem):
    local_hub.commit("topic", **change, extract=False)
    step = local_hub.pull_request()
    assert (step.code, step.status) == (1, "forgotten")
    assert problem in step.summary


def test_damaged_base_is_inherited(local_hub):
    local_hub.commit("main", ("graph.json", ' "files"', '<<<<<<< ours\n "files"'), extract=False)
    local_hub.commit("topic", files=README, extract=False)
    step = local_hub.pull_request()
    assert (step.code, step.status) == (0, "inherited")


def test_gate_stays_shut_when_the_base_cannot_be_fetched(local_hub):
    local_hub.commit("topic", ROUND_TOTAL, extract=False)
    local_hub.github.serves_git = False
    step = local_hub.pull_request()
    assert (step.code, step.status) == (1, "stale")


@pytest.mark.parametrize(("mode", "code"), [("check", 2), ("update", 2), ("warn", 0)])
def test_a_newer_graph_that_differs_has_no_verdict_and_is_never_rewritten(hub, mode, code):
    hub.commit("topic", ROUND_TOTAL, revision(EXTRACTOR_REVISION + 1), extract=False)
    step = hub.pull_request(inputs={"mode": mode})
    assert (step.code, step.status, step.outputs["fresh"]) == (code, "skew", "false")
    assert f"revision {EXTRACTOR_REVISION + 1}, and this kg-action has revision {EXTRACTOR_REVISION}" in step.log
    assert "Upgrade the Action" in hub.github.comments[0]["body"]
    assert run(["git", "status", "--porcelain"], step.workspace).stdout == ""


@pytest.mark.parametrize("number", [1, EXTRACTOR_REVISION + 1])
def test_another_revision_with_the_same_facts_is_fresh(local_hub, number):
    local_hub.commit("topic", revision(number), extract=False)
    assert push_merge(local_hub).code == 0


def test_an_older_graph_is_judged_fact_by_fact_and_update_renews_it(local_hub):
    local_hub.commit("main", LOG_SUM, revision(1), extract=False)
    local_hub.commit("topic", files=README, extract=False)
    step = local_hub.pull_request()
    assert (step.code, step.status) == (0, "inherited")
    local_hub.commit("topic", ROUND_TOTAL, extract=False)
    step = local_hub.pull_request()
    assert (step.code, step.status) == (1, "forgotten")
    assert f"file={CART}" in step.annotations("error")[1]
    assert kg("check", cwd=local_hub.pull_request(inputs={"mode": "update"}).workspace).stdout.endswith("fresh\n")
    assert push_merge(local_hub).code == 1


def test_an_encrypted_source_is_named_and_the_hook_and_the_action_agree(hub):
    secret = {"src/Secret.java": "class Secret { void buyAcme() { shop.log.Log.note(1); } }"}
    hub.origin.git("config", "filter.crypt.clean", "base64")
    hub.origin.git("config", "filter.crypt.smudge", "base64 -d")
    hub.commit("topic", files={**secret, ".gitattributes": "Secret.java filter=crypt\n"})
    assert hub.origin.kg("hook", "check").code == 0
    step = hub.pull_request()
    assert (step.code, step.status) == (0, "fresh")
    assert "src/Secret.java" in step.annotations("warning")[0]
    assert "buyAcme" not in step.log + step.summary + str(step.report)


def test_what_a_graph_still_has_of_an_encrypted_source_is_not_repeated(local_hub):
    local_hub.commit("topic", files={"Secret.java": "class Secret { void buyAcme() {} }"})
    local_hub.commit(
        "topic", files={"Secret.java": "Y2xhc3M=", ".gitattributes": "Secret.java filter=crypt\n"}, extract=False
    )
    step = local_hub.pull_request()
    assert (step.code, step.status) == (1, "forgotten")
    assert "buyAcme" not in step.log + step.summary + str(step.report)


def test_a_sparse_checkout_of_a_module_has_the_lombok_settings_around_it(local_hub):
    configs = {"lombok.config": "import shared/a.config\n", "shared/a.config": "lombok.accessors.fluent = true\n"}
    local_hub.origin.write({**configs, "m/Box.java": "@lombok.Getter class Box { int size; }"})
    assert local_hub.origin.kg("extract", "m").code == 0
    head = local_hub.origin.commit()
    workspace = local_hub.checkout(head, "--depth=1", "--filter=blob:none", sparse="m")
    step = local_hub.run("schedule", {}, head, {"path": "m"}, workspace)
    assert (step.code, '"size()"' in (workspace / "m/graph.json").read_text()) == (0, True)


def test_warn_mode_never_fails(hub):
    hub.commit("topic", ROUND_TOTAL, extract=False)
    step = hub.pull_request(inputs={"mode": "warn"})
    assert (step.code, step.outputs["fresh"], step.annotations("error")) == (0, "false", [])
    assert len(step.annotations("warning")) == 2


def test_update_mode_rewrites_the_graph_and_nothing_else(hub):
    hub.commit("topic", ROUND_TOTAL, extract=False)
    step = hub.pull_request(inputs={"mode": "update"})
    assert (step.code, step.outputs["fresh"]) == (0, "false")
    assert run(["git", "status", "--porcelain", "--ignored"], step.workspace).stdout == " M graph.json\n"
    hub.commit("topic")
    assert (step.workspace / step.outputs["graph"]).read_bytes() == (hub.origin.root / "graph.json").read_bytes()


def test_someone_elses_file_is_refused_and_kept(local_hub):
    local_hub.commit("topic", files={"graph.json": '{"bars": []}'}, extract=False)
    step = local_hub.pull_request(inputs={"mode": "update"})
    assert step.code == 2
    assert "graph.json is not a kg-action graph" in step.annotations("error")[0]
    assert (step.workspace / "graph.json").read_text() == '{"bars": []}'


def test_sources_generated_by_an_earlier_step_play_no_part(local_hub):
    workspace = local_hub.checkout(local_hub.first)
    (workspace / "Generated.java").write_text("class Generated {}")
    assert local_hub.run("schedule", {}, local_hub.first, workspace=workspace).code == 0


def test_annotations_stay_within_the_runners_limit(local_hub):
    files = {f"src/Extra{number}.java": f"class Extra{number} {{}}" for number in range(30)}
    local_hub.commit("topic", files=files, extract=False)
    assert 1 < len(local_hub.pull_request().annotations("error")) <= 10
