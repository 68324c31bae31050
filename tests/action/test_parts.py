"""The Action's whole job on a graph in parts."""

from tests.gate.support import head_is_fresh
from tests.report.shop import ROUND_TOTAL, edit
from tests.support import run


def split_main(hub):
    hub.origin.write({".kg-action.toml": "split = true\n"})
    assert hub.origin.kg("extract").code == 0
    hub.first = hub.origin.commit()
    hub.origin.git("switch", "-qc", "topic")
    edit(hub.origin.root, ROUND_TOTAL)


def test_every_mode_on_a_stale_part(hub):
    split_main(hub)
    hub.origin.commit()

    steps = {mode: hub.pull_request(inputs={"mode": mode}) for mode in ("check", "warn", "update")}

    assert [(step.code, step.status) for step in steps.values()] == [
        (1, "forgotten"),
        (0, "forgotten"),
        (0, "forgotten"),
    ]
    assert "git add graph.json graph.parts" in steps["check"].summary
    updated = steps["update"]
    assert updated.outputs["graph-parts"] == "graph.parts"
    assert len(run(["git", "diff", "--name-only"], updated.workspace).stdout.split()) == 1
    assert run(["git", "commit", "-qam", "Update"], updated.workspace).code == 0
    assert head_is_fresh(updated.workspace)


def test_a_sparse_checkout_fetches_the_parts_and_they_widen_no_selection(local_hub):
    split_main(local_hub)
    assert local_hub.origin.kg("extract").code == 0
    local_hub.origin.commit()
    merged = local_hub.merge("topic")
    workspace = local_hub.checkout(merged, "--depth=1", "--filter=blob:none", sparse="src/test")

    step = local_hub.run("pull_request", local_hub.pull_request_payload(), merged, workspace=workspace)

    assert (step.code, step.status, step.outputs["gradle-tests"]) == (0, "fresh", ":test --tests shop.CartTest")
