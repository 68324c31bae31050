import json

import cmarkgfm
import pytest

from kg_action.bench.tables import BIASED, PER_QUESTION_CAVEAT, SMALL_REPOSITORY
from kg_action.synth.repository import write_repository
from tests.answers.shop import FILES
from tests.support import kg, write_files


def test_the_hub_of_a_noisy_repository_has_its_known_callers_and_the_bytes_never_vary(tmp_path):
    outputs = []
    for seed in ("1", "2"):
        truth = write_repository(tmp_path / seed, 40, noise=True)
        result = kg("bench", tmp_path / seed, "--json", tmp_path / f"{seed}.json", env={"PYTHONHASHSEED": seed})
        assert (result.code, result.stderr) == (0, "")
        outputs.append((result.stdout, (tmp_path / f"{seed}.json").read_bytes()))
    assert outputs[0] == outputs[1]

    text, document = outputs[0][0], json.loads(outputs[0][1])
    rows, aggregate = document["callers"]["rows"], document["callers"]["aggregate"]
    assert (document["format"], len(rows), aggregate["correct"]) == (1, 8, 8)
    hub = next(row for row in rows if row["id"] == truth.hub)
    assert hub["direct_callers"] == truth.hub_callers
    assert hub["hits"]["not_a_call"] > 1
    for field in ("whole_file_tokens", "grep_line_tokens", "graph_tokens"):
        assert aggregate[field] == sum(row[field] for row in rows)
        assert f"{aggregate[field]:,}" in text
    assert SMALL_REPOSITORY in text
    assert PER_QUESTION_CAVEAT in text
    assert "BIASED" not in text
    assert max(map(len, text.splitlines())) <= 130


def test_a_biased_selection_is_labelled(tmp_path):
    write_files(tmp_path, FILES)
    assert kg("bench", tmp_path, "--select", "grep-cost").stdout.startswith(BIASED)
    assert json.loads(kg("bench", tmp_path, "--select", "grep-cost", "--json").stdout)["biased"]


def test_markdown_keeps_names_as_text(tmp_path):
    write_files(tmp_path, FILES)
    markdown = kg("bench", tmp_path, "--format", "markdown", "--symbols", "new Item(String),a|<b>`c").stdout
    html = cmarkgfm.github_flavored_markdown_to_html(markdown)
    assert html.count("<table>") == 4
    assert "<td><code>Item#&lt;init&gt;(String)</code></td>" in html
    assert "<td><code>a|&lt;b&gt;`c</code> [unresolvable]</td>" in html


def test_no_java_files(tmp_path):
    result = kg("bench", tmp_path)
    assert result.code == 0
    assert "nothing to ask" in result.stdout
    assert result.stderr.startswith("warning: no Java files")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--questions", "0"], "--questions asks for 0 questions"),
        (["--symbols", ","], "--symbols asks for 0 questions"),
        (["--json", "."], "--json needs a file"),
        (["nowhere"], "no such folder"),
    ],
)
def test_bad_usage(tmp_path, options, message):
    result = kg("bench", *options, cwd=tmp_path)
    assert result.code == 2
    assert result.stderr.startswith(f"error: {message}")
