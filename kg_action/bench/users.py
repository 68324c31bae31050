"""Measure what it costs to find the users of some declarations of any kind, by graph and by grep."""

from collections.abc import Sequence
from typing import NamedTuple

from kg_action.analysis.view import View
from kg_action.answers.questions.callers import answer_callers
from kg_action.answers.request import Request
from kg_action.answers.text.pages import all_pages
from kg_action.bench.grep import search_words
from kg_action.bench.measure import Bench
from kg_action.bench.questions import question_about
from kg_action.bench.results import Saving, tokens
from kg_action.graph.model import CONSTRUCTOR, METHOD, Node


class Search(NamedTuple):
    """One grep serves all the declarations that share a name, and the graph is asked about each."""

    declarations: list[Node]
    grep_lines: Saving
    whole_files: Saving


def measure_searches(bench: Bench, view: View, declarations: Sequence[Node]) -> list[Search]:
    called = [node for node in declarations if node.kind in (METHOD, CONSTRUCTOR)]
    named = [node for node in declarations if node.kind not in (METHOD, CONSTRUCTOR)]
    rows = dict(
        zip(
            called,
            bench.callers(view, [question_about(view.store, node) for node in called], namesakes=False).rows,
            strict=True,
        )
    )
    searches = []
    for group in _by_name(called).values():
        lines = Saving(rows[group[0]].grep_line_tokens, sum(rows[node].vs_grep_lines.graph for node in group))
        files = Saving(rows[group[0]].whole_file_tokens, sum(rows[node].vs_whole_files.graph for node in group))
        searches.append(Search(group, lines, files))
    # A field or a type is used without a bracket, so grep looks for the word.
    groups = _by_name(named)
    for name, found in search_words(view.require_sources(), groups).items():
        graph = sum(_answer_tokens(view, node) for node in groups[name])
        searches.append(
            Search(groups[name], Saving(tokens(found.line_bytes), graph), Saving(tokens(found.file_bytes), graph))
        )
    return searches


def _answer_tokens(view: View, node: Node) -> int:
    answer = answer_callers(view, node, Request("callers", node.id))
    return tokens(sum(len(page.encode()) for page in all_pages(answer)))


def _by_name(nodes: Sequence[Node]) -> dict[str, list[Node]]:
    groups: dict[str, list[Node]] = {}
    for node in nodes:
        groups.setdefault(node.name, []).append(node)
    return groups
