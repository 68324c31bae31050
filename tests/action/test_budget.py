"""A budget on the graph's tokens fails the job in `check` mode, and warns in the others."""

import pytest

from tests.report.page import Page
from tests.report.shop import MONEY, ROUND_TOTAL, TILL

RETIRING = {"symbols": "Money.round", "budget": "0"}


@pytest.mark.parametrize(
    ("mode", "code", "level"), [("check", 1, "error"), ("warn", 0, "warning"), ("update", 0, "warning")]
)
def test_a_new_caller_of_a_retiring_method_breaks_the_budget(local_hub, mode, code, level):
    local_hub.commit("topic", ROUND_TOTAL)

    step = local_hub.pull_request(inputs=RETIRING | {"mode": mode})

    assert (step.code, step.outputs["within-budget"], step.outputs["fresh"]) == (code, "false", "true")
    assert "Money#round(long)" in step.annotations(level)[0]
    assert any(
        "budget" in line and "Money#round" in line for line in Page(local_hub.github.comments[0]["body"]).unfolded
    )


def test_growth_up_to_the_budget_passes(local_hub):
    local_hub.commit("topic", ROUND_TOTAL)
    growth = local_hub.pull_request(inputs=RETIRING).report["savings"]["budget"]["growth_percent"]
    steps = [local_hub.pull_request(inputs=RETIRING | {"budget": f"{growth + more}%"}) for more in (0, -0.01)]
    assert [(step.code, step.outputs["within-budget"]) for step in steps] == [(0, "true"), (1, "false")]


def test_lines_that_only_move_break_no_budget(local_hub):
    local_hub.commit("topic", *((path, "package", "\n" * 20_000 + "package") for path in (TILL, MONEY)))
    step = local_hub.pull_request(inputs=RETIRING)
    sums = step.report["savings"]["aggregate"]
    assert sums["head"]["graph_tokens"] > sums["base"]["graph_tokens"]
    assert (step.code, step.outputs["within-budget"]) == (0, "true")


def test_nothing_is_claimed_without_a_budget_a_base_or_a_method(local_hub):
    local_hub.commit("topic", ROUND_TOTAL)
    mistyped = local_hub.pull_request(inputs=RETIRING | {"symbols": "Money.rond"})
    steps = [local_hub.pull_request(), local_hub.run("schedule", {}, local_hub.first, RETIRING), mistyped]
    assert [(step.code, step.outputs["within-budget"]) for step in steps] == [(0, "")] * 3
    assert "Money.rond" in mistyped.annotations("warning")[0]
