import json

import pytest

from kg_action.errors import UserError
from kg_action.live.inputs import Question, read_questions, read_suite
from kg_action.live.transcript import read_transcript
from tests.live.conftest import question
from tests.support import kg


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_questions_are_read_as_windows_saves_them(tmp_path, encoding):
    text = json.dumps([question(7, "Wer ruft zählen?")], indent=1, ensure_ascii=False).replace("\n", "\r\n")
    (tmp_path / "q.json").write_bytes(text.encode(encoding))
    assert read_questions(tmp_path / "q.json") == [Question("7", "callers", "Wer ruft zählen?", ("checkout",))]


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({"questions": []}, "is not a list"),
        ([], "at least one entry"),
        (["Who calls total?"], "entry 1: `id` is missing"),
        ([question("a"), {"id": "b", "class": "why", "prompt": "Why?"}], "entry 2: `expect` is missing"),
        ([{**question("a"), "expect": "checkout"}], "`expect` is not a list"),
        ([{**question("a"), "expect": []}], "`expect` is not a list of one or more"),
        ([question("a", expect=" ")], "non-empty strings"),
        ([question("a", prompt=None)], "`prompt` is not a non-empty string"),
        ([question("a"), question("a")], "the id 'a' 2 times"),
    ],
)
def test_malformed_questions_are_named(tmp_path, document, message):
    (tmp_path / "q.json").write_text(json.dumps(document))
    with pytest.raises(UserError, match=message):
        read_questions(tmp_path / "q.json")


def test_a_suite_must_pin_its_refs(tmp_path):
    (tmp_path / "suite.json").write_text(json.dumps([{"name": "a", "repo": ".", "questions": "q.json"}]))
    with pytest.raises(UserError, match="`ref` is missing"):
        read_suite(tmp_path / "suite.json")


def test_an_answer_must_hold_every_expected_string():
    asked = Question("q", "callers", "Who?", ("Till.close", "Cart.total"))
    assert asked.is_answered_by("`Till#close()` and cart::total")
    assert not asked.is_answered_by("Till.close")


def test_the_default_agent_is_claude(lab, tmp_path):
    result = kg("live", "run", "--suite", _suite(lab), "--out", lab.out, env={"PATH": str(tmp_path / "nothing")})
    assert (result.code, result.stderr.splitlines()[0]) == (2, "error: agent command not found: claude")


def _suite(lab):
    path = lab.folder / "suite.json"
    path.write_text(json.dumps([{"name": "shop", "repo": "shop", "ref": "main", "questions": "questions.json"}]))
    return path


def events(*documents):
    return read_transcript(json.dumps(document).encode() for document in documents)


def test_tokens_include_every_model_and_fall_back_to_usage():
    usage = {"input_tokens": 1, "output_tokens": 2, "cache_creation_input_tokens": 3, "cache_read_input_tokens": 4}
    by_model = {"big": {"inputTokens": 1, "outputTokens": 2}, "small": {"inputTokens": 10, "cacheReadInputTokens": 5}}
    assert events({"type": "result", "usage": usage, "modelUsage": by_model}).tokens == [11, 2, 0, 5]
    assert events({"type": "result", "usage": usage}).tokens == [1, 2, 3, 4]


def test_a_pending_server_counts_as_connected_once_it_answers():
    init = {"type": "system", "subtype": "init", "mcp_servers": [{"name": "kg-action", "status": "pending"}]}
    call = {"message": {"content": [{"type": "tool_use", "id": "1", "name": "mcp__kg-action__explore"}]}}
    for is_error in (False, True):
        reply = {"message": {"content": [{"type": "tool_result", "tool_use_id": "1", "is_error": is_error}]}}
        assert events(init, call, reply).graph_connected is not is_error


def test_events_of_the_wrong_shape_give_no_figures():
    transcript = events(
        {"type": "system", "subtype": "init", "model": 5, "mcp_servers": [None]},
        {"type": "assistant", "message": {"content": "text", "usage": []}},
        {"type": "result", "result": {}, "total_cost_usd": float("nan"), "modelUsage": {"m": {"inputTokens": "9"}}},
    )
    assert (transcript.model, transcript.answer, transcript.cost, transcript.tokens) == (None, None, None, [0] * 4)
