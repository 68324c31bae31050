"""Inputs and outputs do what action.yml says, and a bad input is refused by name."""

import json
import os

import pytest

from kg_action.action.runner import Runner
from tests.report.shop import CART, ROUND_TOTAL, extract
from tests.support import kg


@pytest.fixture
def manual_run(local_hub):
    return lambda **inputs: local_hub.run("workflow_dispatch", {}, local_hub.sha("main"), inputs)


def test_bad_inputs_are_refused_by_name(local_hub):
    workspace = local_hub.checkout(local_hub.first)
    for name, value in [
        ("path", "nowhere"),
        ("path", ".."),
        ("graph", "../graph.json"),
        ("token", "two\nlines"),
        ("mode", "chek"),
        ("questions", "many"),
        ("questions", "0"),
        ("questions", "101"),
        ("symbols", "a," * 101),
        ("budget", "-1"),
        ("budget", "nan"),
        ("budget", "some"),
        ("comment", "true"),
        ("comment-key", "k" * 201),
        ("template", "../outside.j2"),
        ("cache", "graph.json"),
        ("cache", "../cache"),
        ("artifact", "report.json"),
    ]:
        step = local_hub.run("workflow_dispatch", {}, local_hub.first, {name: value}, workspace)
        assert (step.code, step.outputs) == (2, {}), name
        assert f"input `{name}`" in step.annotations("error")[0]
        assert "\nhint: " in step.log


def test_bad_input_is_annotated(hub):
    step = hub.run("schedule", {}, hub.first, {"mode": "updat"})
    assert step.code == 2
    assert step.annotations("error") == ["::error title=kg-action::input `mode` is 'updat'%0Adid you mean `update`?"]


def test_outside_a_workflow_the_error_names_the_alternative(tmp_path):
    result = kg("action", cwd=tmp_path)
    assert result.code == 2
    assert result.stderr.startswith("error: GITHUB_WORKSPACE is not set\nhint: ")


def test_outputs_are_the_figures_of_bench(manual_run, tmp_path):
    step = manual_run(questions="2")
    assert kg("bench", "--questions", "2", "--json", tmp_path / "bench.json", cwd=step.workspace).code == 0
    aggregate = json.loads((tmp_path / "bench.json").read_text())["callers"]["aggregate"]
    for name in ("graph-tokens", "whole-file-tokens", "grep-line-tokens"):
        assert step.outputs[name] == str(aggregate[name.replace("-", "_")])
    assert step.outputs["grep-line-multiple"] == f"{aggregate['grep_line_tokens'] / aggregate['graph_tokens']:.2f}"
    assert (step.workspace / step.outputs["report"]).read_text(encoding="utf-8") == step.summary


def test_symbols_choose_the_questions(manual_run):
    rows = manual_run(symbols="Money#add(long, long), tax\nnowhere").report["savings"]["questions"]["shown"]
    assert [(row["symbol"]["name"], row["mark"]) for row in rows] == [
        ("Money#add(long,long)", None),
        ("Cart#tax()", None),
        ("nowhere", "not one method"),
    ]


def test_graph_input_gives_a_command_that_writes_that_file(local_hub, manual_run):
    extract(local_hub.origin.root, "docs/call graph.json")
    local_hub.commit("main", ROUND_TOTAL)
    step = manual_run(graph="docs/call graph.json")
    assert step.code == 1
    assert "kg-action extract --out 'docs/call graph.json' && git add 'docs/call graph.json'" in step.summary
    assert kg("extract", "--out", "docs/call graph.json", cwd=local_hub.origin.root).code == 0
    local_hub.commit("main")
    assert manual_run(graph="docs/call graph.json").code == 0


def test_template_input(hub):
    template = '{% extends "kg-action" %}{% block extra %}Ask the {{ 2 | count("owner") }}.{% endblock %}'
    hub.commit("topic", ROUND_TOTAL, files={".github/comment.j2": template})
    hub.pull_request(inputs={"template": ".github/comment.j2"})
    assert "Asking the graph" in hub.github.comments[0]["body"]
    assert hub.github.comments[0]["body"].endswith("Ask the 2 owners.")


def test_restored_cache_changes_nothing_but_the_work(hub):
    hub.commit("topic", ROUND_TOTAL)
    inputs = {"cache": ".git/kg-action"}
    saved = hub.push("refs/heads/main", "0" * 40, inputs).workspace / ".git/kg-action"
    merged = hub.merge("topic")
    workspace = hub.checkout(merged)
    assert any(saved.iterdir())
    saved.rename(workspace / ".git/kg-action")
    warm = hub.run("pull_request", hub.pull_request_payload(), merged, inputs, workspace)
    assert warm.report == hub.run("pull_request", hub.pull_request_payload(), merged).report


def test_no_java_gives_a_warning_and_no_figures(local_hub, manual_run):
    local_hub.commit("main", files={"site/index.html": ""})
    step = manual_run(path="site", mode="update")
    assert step.code == 0
    assert "no Java files in site" in step.annotations("warning")[0]
    assert "graph-tokens" not in step.outputs


@pytest.mark.skipif(os.name == "nt", reason="Windows needs a privilege for symbolic links")
def test_committed_links_lead_nowhere(local_hub, manual_run, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "notes.txt").write_text("private")
    (local_hub.origin.root / "link").symlink_to(outside)
    local_hub.commit("main")
    for inputs in ({"template": "link/notes.txt"}, {"cache": "link/cache"}, {"graph": "link/g.json", "mode": "update"}):
        step = manual_run(**inputs)
        assert step.code == 2
        assert "private" not in step.summary + step.log
    assert [path.name for path in outside.iterdir()] == ["notes.txt"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such file names")
def test_file_names_start_no_runner_command(local_hub):
    name = "src/##[warning]a,b:50%\n::notice::c/Odd.java"
    local_hub.commit("topic", (CART, "add(1, 2)", "add(2, 1)"), files={name: "class Odd {}"}, extract=False)
    step = local_hub.pull_request()
    assert "##[" not in step.log
    assert {line.split()[0] for line in step.log.splitlines() if line.lstrip().startswith("::")} == {"::error"}
    assert "file=src/##\\[warning]a%2Cb%3A50%25\\n%3A%3Anotice%3A%3Ac/Odd.java,line=1::" in step.log


def test_output_value_cannot_set_another_output(tmp_path):
    Runner({"GITHUB_OUTPUT": str(tmp_path / "output")}).set_outputs({"graph": "a\nEOF\nfresh=true"})
    opening, *value, closing = (tmp_path / "output").read_text().splitlines()
    assert (opening, value) == (f"graph<<{closing}", ["a", "EOF", "fresh=true"])
    assert len(closing) == 32
