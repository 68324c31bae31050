"""Repository text stays text, the comment fits, and templates are sandboxed and name their mistakes."""

import codecs
import dataclasses
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg_action.errors import printable
from kg_action.report import model
from kg_action.report.text import markdown
from kg_action.report.text.mermaid import to_mermaid
from kg_action.report.text.render import COMMENT_BYTES
from tests.report.page import Page
from tests.report.shop import LOG_SUM
from tests.support import PROJECT

MANUAL = (PROJECT / "docs/comment.md").read_text(encoding="utf-8")
SYNTAX = [*"`|\\[]()<>*_~&#\"'\n\r $;", "@team", "<b>", "-->", "&lt;", "www.example.invalid", "a", "\u202e", "```"]
awkward_text = st.lists(st.sampled_from(SYNTAX), min_size=1, max_size=8).map("".join)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(awkward_text)
def test_any_text_fills_exactly_one_table_cell(text):
    url = "https://git.example.invalid/acme/shop"
    page = Page(f"| a | b |\n|--|--|\n| {markdown.link(text, url, f'blob/{text}')} | {markdown.code(text)} |")
    assert [cell.strip() for cell in page.rows[1]] == [printable(text).strip()] * 2
    assert page.prose.split() == ["a", "b"]
    assert [link.startswith(f"{url}/blob/") for link in page.links] == [True]


@settings(derandomize=True, deadline=None, database=None)
@given(awkward_text)
def test_any_text_is_one_plain_diagram_label(text):
    box = to_mermaid(model.Diagram([model.Box(text, False, model.Role.ENTRY_POINT)], [])).split("\n")[2]
    assert re.fullmatch(r'  n0\(\["(?:[A-Za-z0-9.]|#\d+;)+"\]\)', box)


def test_awkward_names_from_real_sources(branch):
    source = "package shop;\nclass $_Odd_$ {\n    $_Odd_$() { __go__(); }\n    void __go__() { new $_Odd_$(); }\n}\n"
    branch.commit(files={"src/@team/[a](b) `#1/Odd.java": source, "src/@team `/Broken.java": "class Broken { ("})
    page = branch.report()
    assert "$_Odd_$#<init>()" in page.code
    assert not re.search(r"@team|Odd|go__", page.prose)
    assert any(link.endswith("/src/%40team/%5Ba%5D%28b%29%20%60%231/Odd.java#L3") for link in page.links)
    assert "Read only in part" in page.prose


def test_huge_change_fits_by_shortening_lists_and_says_so(branch):
    def sources(prefix):
        name = f"{prefix}{'VeryLongName' * 6}"
        body = f"void {name}() {{ shop.money.Money.add(1, 2); }}"
        return {f"src/{'é' * 40}/{name}{n}.java": f"package p{n}; class {name}{n} {{ {body} }}" for n in range(40)}

    base = branch.commit(files=sources("Old"))
    branch.repo.git("rm", "-q", *sources("Old"))
    branch.commit(files=sources("New"))
    page = branch.report(base=base)
    assert COMMENT_BYTES / 2 < len(branch.markdown.encode()) <= COMMENT_BYTES
    assert page.prose.strip().endswith(
        "Lists were shortened to fit GitHub's size limit. The job summary has longer ones."
    )
    assert re.search(r"Methods added:[, ]+and \d+ more", page.prose)
    assert page.row("Tokens for 4")


@pytest.fixture
def with_template(branch, tmp_path):
    def run(content):
        (tmp_path / "mine.j2").write_bytes(content if isinstance(content, bytes) else content.encode())
        return branch.run("--template", tmp_path / "mine.j2")

    return run


def test_template_in_the_manual(branch, with_template):
    branch.commit(LOG_SUM)
    code, output, _ = with_template(re.search(r"(?s)```jinja\n(.*?)```", MANUAL)[1])
    assert (code, "mermaid" in output, "Asking the graph" in output) == (0, False, True)
    assert "Please add tests for 1 method: [`Till#close(Cart)`](" in output


def test_template_as_editors_save_it(with_template):
    text = "Graph → {{ freshness.graph }}\r\n{% if changed %}\r\nchanged\r\n{% endif %}\r\nEnd\r\n"
    for content in (text.encode(), codecs.BOM_UTF8 + text.encode(), text.encode("utf-16")):
        assert with_template(content)[:2] == (0, "Graph → `graph.json`\nEnd\n")
    assert "is not UTF-8 text" in with_template("Café".encode("latin-1"))[2]


def test_mistake_in_a_template_names_its_line(with_template):
    for mistake, cause in [
        ("{% if %}", "Expected an expression"),
        ("{{ 1 | nope }}", "No filter named 'nope'"),
        ("{{ savings.nope }}", "has no attribute 'nope'"),
        ("{{ 1 / 0 }}", "division by zero"),
        ("{{ 'text' | multiple }}", "not supported"),
        ("{{ savings.__class__.__mro__ }}", "is unsafe"),
        ("{% include 'graph.json' %}", 'only "kg-action" can be loaded'),
    ]:
        code, output, errors = with_template(
            f'{{% extends "kg-action" %}}\n{{% block extra %}}\n{mistake}{{% endblock %}}'
        )
        assert (code, output) == (2, "")
        assert re.match(rf"error: template .*mine.j2, line 3: .*{cause}", errors)


def test_template_that_cannot_fit_is_cut(with_template):
    _, output, _ = with_template("```\n{% for _ in range(100000) %}é{% endfor %}")
    assert len(output.encode()) <= COMMENT_BYTES
    assert Page(output).prose.strip() == "The rest was cut to fit GitHub's size limit."


def test_cut_never_opens_a_code_span(with_template):
    _, output, _ = with_template("{% for _ in range(1000) %}`@team {{ 'x' * 200 }}`\n{% endfor %}")
    assert "@team" in Page(output).code
    assert "@team" not in Page(output).prose


def test_manual_lists_every_field_and_block():
    classes = [value for value in vars(model).values() if dataclasses.is_dataclass(value)]
    fields = {field.name for data_class in classes for field in dataclasses.fields(data_class)}
    blocks = set(re.findall(r"{% block (\w+)", (PROJECT / "templates/comment.md.j2").read_text(encoding="utf-8")))
    assert (fields | blocks) - set(re.findall(r"`(\w+)`", MANUAL)) == set()


def test_a_template_that_drops_the_savings_gets_no_token_table(branch, with_template):
    branch.commit(LOG_SUM)
    blocks = ("savings", "structure")
    outputs = [with_template(f'{{% extends "kg-action" %}}{{% block {name} %}}{{% endblock %}}')[1] for name in blocks]
    assert ["Who calls" in output for output in outputs] == [False, True]
