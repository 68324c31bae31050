"""One comment per pull request and key, whatever the API does, and no API failure changes the verdict."""

from unittest import mock

import pytest

from kg_action.action import api
from kg_action.action.comments import StickyComment, marker
from kg_action.action.event import Event
from tests.action.fake_github import BOT, REPOSITORY, TOKEN, FakeGitHub, Fault
from tests.report.shop import CART, LOG_SUM, ROUND_TOTAL

README = {"README.md": "Shop\n"}


def test_comment_is_created_then_updated(hub):
    hub.commit("topic", ROUND_TOTAL, extract=False)
    assert "Comment: created." in hub.pull_request().log
    [comment] = hub.github.comments
    assert comment["body"].startswith("<!-- kg-action: . -->\n### ❌")

    hub.commit("topic")
    step = hub.pull_request()
    assert "Comment: updated." in step.log
    assert hub.github.comments == [comment]
    assert comment["body"] == f"<!-- kg-action: . -->\n{step.summary.strip()}"
    assert "### ✅ `graph.json` is fresh" in step.summary

    assert "Comment: already up to date." in hub.pull_request().log
    assert hub.github.writes() == ["POST", "PATCH"]


def test_comment_is_found_by_marker_and_author_among_250(hub):
    hub.commit("topic", ROUND_TOTAL)
    hub.github.add_comment(f"{marker('.')}\nA copy", "someone")
    hub.github.add_comment(f"> {marker('.')}\nA quotation", BOT)
    hub.github.add_comment(f"{marker('other')}\nAnother job's", BOT)
    hub.github.add_comment("By a deleted account", "ghost")["user"] = None
    for number in range(246):
        hub.github.add_comment(f"Remark {number}", "someone")
    others = [dict(comment) for comment in hub.github.comments]
    ours = hub.github.add_comment(f"{marker('.')}\nOld", BOT)
    hub.pull_request()
    assert hub.github.comments == [*others, ours]
    assert "is fresh" in ours["body"]


def test_each_key_has_its_own_comment(local_hub):
    local_hub.commit("topic", ROUND_TOTAL)
    for key in ("jdk-17", "jdk-17 --> <b>", "jdk-17"):
        local_hub.pull_request(inputs={"comment-key": key})
    markers = [comment["body"].partition("\n")[0] for comment in local_hub.github.comments]
    assert markers == ["<!-- kg-action: jdk%2D17 -->", "<!-- kg-action: jdk%2D17%20%2D%2D%3E%20%3Cb%3E -->"]


@pytest.mark.parametrize(
    ("policy", "edits", "comments"),
    [
        ("on-change", [], 0),
        ("on-change", [(CART, "add(1, 2)", "add(2, 1)")], 1),
        ("always", [], 1),
        ("never", [ROUND_TOTAL], 0),
    ],
)
def test_comment_policy(local_hub, policy, edits, comments):
    local_hub.commit("topic", *edits, files=README)
    step = local_hub.pull_request(inputs={"comment": policy})
    assert len(local_hub.github.comments) == comments
    assert "Asking the graph" in step.summary


def test_earlier_comment_is_corrected_when_the_change_is_taken_back(local_hub):
    local_hub.commit("topic", ROUND_TOTAL, extract=False)
    local_hub.pull_request()
    local_hub.commit("topic", (CART, ROUND_TOTAL[2], ROUND_TOTAL[1]), files=README)
    local_hub.pull_request()
    assert ["is fresh" in comment["body"] for comment in local_hub.github.comments] == [True]


@pytest.mark.parametrize(
    ("fault", "writes"),
    [
        pytest.param(Fault("POST", 502, stored=True), ["POST"], id="502 after storing"),
        pytest.param(Fault("POST", 502), ["POST", "POST"], id="502 before storing"),
        pytest.param(Fault("POST", 504, stored_late=True), ["POST", "POST", "DELETE"], id="504 and stored late"),
        pytest.param(Fault("POST", stored=True, hangs=True), ["POST"], id="time-out after storing"),
        pytest.param(Fault("POST", 429, headers={"Retry-After": "1"}), ["POST", "POST"], id="429"),
        pytest.param(Fault("GET", 503), ["POST"], id="503 on listing"),
    ],
)
def test_passing_fault_ends_in_exactly_one_comment(hub, fault, writes):
    hub.commit("topic", ROUND_TOTAL)
    hub.github.faults = [Fault(**vars(fault))]
    step = hub.pull_request()
    assert (step.code, step.annotations("warning")) == (0, [])
    assert (len(hub.github.comments), hub.github.writes()) == (1, writes)


@pytest.mark.parametrize(
    ("fault", "stale", "said", "posts"),
    [
        (Fault("POST", 403, "Resource not accessible by integration"), False, "`pull-requests: write`", 1),
        (Fault("GET", 404, "Not Found"), True, "GitHub answered 404", 0),
        (Fault("POST", 422, "Validation Failed"), False, "GitHub answered 422 Validation Failed", 1),
        (Fault("POST", 429, headers={"Retry-After": "3600"}), True, "GitHub answered 429", 1),
        (Fault("POST", 500, f"Echo of {TOKEN}"), False, "GitHub answered 500 Echo of ***", api.ATTEMPTS),
    ],
    ids=["403", "404", "422", "429", "500"],
)
def test_lasting_fault_warns_and_leaves_the_verdict(hub, fault, stale, said, posts):
    hub.commit("topic", LOG_SUM, extract=not stale)
    hub.github.faults = [Fault(**vars(fault) | {"times": 100})]
    step = hub.pull_request()
    assert (step.code, len(hub.github.writes())) == (int(stale), posts)
    [warning] = step.annotations("warning")
    assert said in warning
    assert "Asking the graph" in step.summary


@pytest.mark.parametrize("sender", [{"head_repository": "stranger/shop"}, {"sender": "dependabot[bot]"}])
def test_read_only_token_is_no_failure(hub, sender):
    hub.commit("topic", ROUND_TOTAL)
    hub.github.can_comment = False
    step = hub.pull_request(**sender)
    assert (step.code, step.annotations("warning"), step.annotations("error")) == (0, [], [])
    [notice] = step.annotations("notice")
    assert "read-only token" in notice
    assert ("`pull-requests: write`" in notice) == ("sender" in sender)  # It helps Dependabot, but no fork.
    assert "Asking the graph" in step.summary


def test_empty_token_is_no_failure(local_hub):
    local_hub.commit("topic", ROUND_TOTAL)
    step = local_hub.pull_request(inputs={"token": ""})
    assert step.code == 0
    assert "input `token` is empty" in step.annotations("warning")[0]


@pytest.fixture
def github():
    server = FakeGitHub(origin=None)
    yield server
    server.close()


def publish(github, text):
    client = api.Api(Event("pull_request", REPOSITORY, github.url, github.api_url, None, {}), TOKEN)
    return StickyComment(client, 7, ".").publish(text, create=True)


@pytest.mark.parametrize(("login", "has_graphql"), [("a-person", True), ("an-app[bot]", True), (BOT, False)])
def test_every_kind_of_token_finds_its_own_comment(github, login, has_graphql):
    github.login, github.has_graphql = login, has_graphql
    assert [publish(github, "First"), publish(github, "Second")] == ["created", "updated"]


def test_duplicates_left_by_simultaneous_runs_are_removed(github):
    oldest, _ = (github.add_comment(f"{marker('.')}\nOld", BOT) for _ in range(2))
    publish(github, "New")
    assert github.comments == [oldest]


def test_comment_deleted_during_the_update_is_posted_again(github):
    github.add_comment(f"{marker('.')}\nOld", BOT)
    github.faults = [Fault("PATCH", 502)]
    with mock.patch.object(api, "sleep", lambda _: github.comments.clear()):
        assert publish(github, "New") == "created"


@pytest.mark.parametrize(
    ("status", "message", "headers", "seconds"),
    [
        (429, "Slow down", {"Retry-After": "7"}, 7),
        (429, "Slow down", {}, 60),
        (403, "You have exceeded a secondary rate limit", {}, 60),
        (403, "API rate limit exceeded", {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1030"}, 31),
    ],
)
def test_rate_limits_are_obeyed(github, status, message, headers, seconds):
    github.faults = [Fault("POST", status, message, headers)]
    with mock.patch.object(api, "sleep") as sleep, mock.patch.object(api, "time", lambda: 1000):
        assert publish(github, "New") == "created"
    sleep.assert_called_once_with(seconds)


def test_waiting_is_bounded(github):
    github.faults = [Fault("POST", 429, times=100)]
    waits = []
    with (
        mock.patch.object(api, "sleep", waits.append),
        mock.patch.object(api, "monotonic", lambda: sum(waits)),
        pytest.raises(api.ApiFailure),
    ):
        publish(github, "New")
    assert waits == [60]


@pytest.mark.parametrize("fault", [Fault("GET", 200, drips=True), Fault("GET", 202, times=100)], ids=["drip", "202"])
def test_an_answer_that_never_ends_meets_the_deadline_and_leaves_the_verdict(local_hub, fault, monkeypatch):
    monkeypatch.setattr(api, "DEADLINE_SECONDS", 0.5)
    local_hub.commit("topic", LOG_SUM, extract=False)
    local_hub.github.faults = [Fault(**vars(fault))]
    step = local_hub.pull_request()
    assert (step.code, local_hub.github.comments) == (1, [])
    assert "in 0.5 seconds" in step.annotations("warning")[0]
