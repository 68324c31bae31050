"""Expected values are worked out from the definitions, apart from the code under test."""

from dataclasses import replace
from xml.etree import ElementTree

import cmarkgfm
import pytest

from kg_action.live.chart import draw_chart
from kg_action.live.comparison import spread_of
from kg_action.live.records import Plan, RepositoryPlan, Row
from kg_action.live.summary import summarize_campaign
from kg_action.live.write_up import as_markdown
from tests.live.conftest import question
from tests.support import kg


def plan(arms=("baseline", "forced"), classes=("callers",), reps=3):
    questions = [question(category, category=category) for category in classes]
    return Plan("agent", "m", list(arms), 50, reps, 1, {"shop": RepositoryPlan("abc", "def", questions, ["."], {})})


def runs(arm, tokens, *, right=None, kind="question", category="callers"):
    """One row for each repetition, at $1 for 100,000 tokens; the first `right` of them are correct."""
    return [
        Row(kind, "shop", arm, category, rep, 1, "success", right is None or rep <= right, count, cost_usd=count / 1e5)
        for rep, count in enumerate(tokens, 1)
    ]


def overall(*rows, arms=("baseline", "forced")):
    return summarize_campaign(plan(arms), list(rows))["overall"]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([7], (7, 7, 7)),
        ([30, 10, 20], (15, 20, 25)),
        ([1, 2, 3, 10], (1.75, 2.5, 4.75)),
        ([6, 7, 15, 36, 39, 40, 41, 42, 43, 47, 49], (25.5, 40, 42.5)),
    ],
)
def test_quartiles(values, expected):
    assert spread_of(values) == expected


@pytest.mark.parametrize(
    ("baseline", "forced", "right", "expected"),
    [
        ([124, 125, 126], [99, 100, 101], 3, "forced"),  # Exactly 1.25x.
        ([123, 124, 126], [99, 100, 101], 3, "tie"),
        ([100, 200, 300], [90, 100, 200], 3, "tie"),  # The ranges touch at 150.
        ([100, 200, 300], [90, 100, 198], 3, "forced"),
        ([500, 500, 500], [100, 100, 100], 2, "tie"),  # Cheaper, and wrong once.
        ([100, 100, 100], [500, 500, 500], 3, "baseline"),
        ([500, 500], [100, 100], 2, "tie"),  # Too few runs.
        ([100, 100, 100, 900, 900, 900, 900], [100, 100, 100], 3, "tie"),  # Only three are matched.
    ],
)
def test_what_it_takes_to_win(baseline, forced, right, expected):
    assert overall(*runs("baseline", baseline), *runs("forced", forced, right=right))["winner"] == expected


def test_two_arms_that_beat_the_baseline_may_still_tie():
    rows = *runs("baseline", [900] * 3), *runs("available", [110] * 3), *runs("forced", [100] * 3)
    group = overall(*rows, arms=("baseline", "available", "forced"))
    assert group["winner"] == "tie"
    assert [arm["against_baseline"] for arm in group["arms"].values()] == [None, "available", "forced"]


def test_neither_crashing_nor_being_always_wrong_wins():
    *answered, last = runs("forced", [100, 100, 1], right=2)
    assert (
        overall(*runs("baseline", [500] * 3, right=2), *answered, replace(last, exit_reason="crash"))["winner"] == "tie"
    )
    assert overall(*runs("baseline", [500] * 3, right=0), *runs("forced", [100] * 3, right=0))["winner"] == "tie"


def test_content_tokens_leave_out_the_standing_cost():
    empty = *runs("baseline", [900, 1000, 5000], kind="empty"), *runs("forced", [1800] * 3, kind="empty")
    group = overall(*empty, *runs("baseline", [2000, 2100, 2400]), *runs("forced", [1700, 2000, 2100]))
    assert group["arms"]["baseline"]["content_tokens"] == {"q1": 1050, "median": 1100, "q3": 1250}
    assert group["arms"]["forced"]["content_tokens"] == {"q1": 100, "median": 200, "q3": 250}
    assert (group["winner"], group["content_winner"]) == ("tie", "forced")


def test_a_retried_run_pays_for_both_attempts():
    first, second, third = runs("baseline", [100, 400, 500])
    failed = replace(first, exit_reason="timeout", correct=False, input_tokens=350)
    figures = overall(failed, replace(first, attempt=2), second, third)["arms"]["baseline"]
    assert (figures["total_tokens"]["median"], figures["retry_rate"], figures["hard_failure_rate"]) == (450, 1 / 3, 0)


def test_routing_takes_the_cheapest_arm_that_is_most_often_right():
    rows = [
        *runs("baseline", [10_000, 20_000, 60_000]),
        *runs("forced", [5_000] * 3),
        *runs("baseline", [40_000] * 3, category="why"),
        *runs("forced", [1_000] * 3, category="why", right=1),
    ]
    summary = summarize_campaign(plan(classes=("callers", "why")), rows)
    routing = summary["routing"]
    assert {name: route["arm"] for name, route in routing["classes"].items()} == {
        "callers": "forced",
        "why": "baseline",
    }
    assert (routing["cost_usd"], routing["right"]) == pytest.approx((0.05 + 0.40, 2))
    assert [arm["cost_usd"] for arm in routing["single_arms"]] == pytest.approx([0.30 + 0.40, 0.05 + 0.01])
    assert [group["winner"] for group in summary["classes"].values()] == ["forced", "tie"]


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        ({}, None),
        ({"correct": True}, "All arms score the same"),
        ({"cost_usd": 0.05}, "Cost does not reconcile with tokens in 1 of 8 runs"),
        ({"cost_usd": 0}, "Cost does not reconcile"),
        ({"input_tokens": 0}, "Cost does not reconcile"),
        ({"cost_usd": None}, "Runs that reported no cost: 1"),
        ({"model": "other"}, "more than one model"),
        ({"tools": {"Read": 1}}, "Runs of the forced arm that called a tool outside it: 1"),
    ],
)
def test_each_doubt_has_its_warning(change, warning):
    rows = [*runs("baseline", [9], kind="empty"), *runs("forced", [9], kind="empty"), *runs("baseline", [900] * 3)]
    *rows, last = (replace(row, model="m", graph_calls=1) for row in [*rows, *runs("forced", [1000] * 3, right=2)])
    warnings = summarize_campaign(plan(), [*rows, replace(last, **change)])["warnings"]
    assert [warning in found for found in warnings] == ([True] if warning else [])


def test_markdown_and_chart_show_the_figures_and_keep_names_as_text():
    name = "<b>a|b</b> & @all"
    rows = [*runs("baseline", [1000, 2000, 3000], category=name), *runs("forced", [500] * 3, category=name)]
    summary = summarize_campaign(plan(classes=[name]), rows)
    markdown = as_markdown(summary)
    assert "| baseline | 3 | 100% | 0% | 0% | 2,000 (1,500 to 2,500) | unknown | 0.020 (0.015 to 0.025) |" in markdown
    assert "<code>&lt;b&gt;a" in cmarkgfm.github_flavored_markdown_to_html(markdown)
    chart = ElementTree.fromstring(draw_chart(summary))
    assert name in chart.itertext()
    _, baseline, forced, *_ = (float(bar.get("width")) for bar in chart.findall("{*}rect"))
    assert baseline == 4 * forced


def test_a_campaign_with_no_finished_run_has_a_report():
    summary = summarize_campaign(plan(), [])
    assert "unfinished: 0 of 6" in as_markdown(summary)
    assert len(ElementTree.fromstring(draw_chart(summary)).findall("{*}rect")) == 1


def test_a_folder_without_a_campaign_is_bad_input(tmp_path):
    result = kg("live", "report", tmp_path)
    assert (result.code, result.stderr.splitlines()[0]) == (2, f"error: no campaign in {tmp_path}")
