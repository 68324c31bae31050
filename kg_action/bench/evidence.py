"""Check an answer against the source text, and account for every line that grep finds."""

import re
from collections import defaultdict
from typing import NamedTuple

from kg_action.analysis.view import View
from kg_action.answers.answer import Answer, Row
from kg_action.bench.code_text import code_lines
from kg_action.bench.grep import FileHits, Hit
from kg_action.graph.model import CONSTRUCTOR, FIELD, Node
from kg_action.graph.references import CallViews, call_views
from kg_action.store.files import File

HIT_KINDS = ("this_symbol", "another_declaration", "external", "not_a_call", "unresolved")
_TYPE_ARGUMENTS = r"(?:<[^;(){}]*>\s*)?"


class Accounting(NamedTuple):
    counts: dict[str, int]  # Grep's hits, by kind.
    unresolved: list[tuple[str, Hit]]  # With the method references that the graph does not explain.
    unlisted: list[Row]  # Lines that may hold a call which the answer does not even mention.


class Evidence:
    """Remembers each file's code by content, for any number of snapshots."""

    def __init__(self) -> None:
        self._code: dict[tuple[str, str | None], list[str]] = {}

    def wrong_citation(self, view: View, answer: Answer, member: Node) -> str | None:
        """The first cited line that does not hold a call of the member's name."""
        name = re.escape(member.name)
        call = re.compile(rf"(?<![\w$]){name}\s*{_TYPE_ARGUMENTS}\(|::\s*{_TYPE_ARGUMENTS}{name}(?![\w$])")
        for section in answer.sections:
            for row in section.rows if section.target else ():
                code = self._lines(view, row.node.file)
                for line in row.lines:
                    text = " ".join(code[line - 1 : line])
                    # The bracket may open the next line, and `::` may close the one before.
                    around = "".join(code[line - 2 : line - 1]).rstrip()[-2:] + f" {text} "
                    around += "".join(code[line : line + 1]).lstrip()[:1]
                    if not (call.search(text) or (member.name in text and call.search(around))) and not (
                        member.kind == CONSTRUCTOR and _constructs(view, row.node, line, text, member)
                    ):
                        return f"{row.node.file}:{line} holds no call of {member.name}"
        return None

    def wrong_definition(self, view: View, member: Node) -> str | None:
        code = self._lines(view, member.file)
        text = " ".join(code[member.line - 1 : member.line])
        declares = rf"(?<![\w$.]){re.escape(member.name)}\s*(?:[({{]|$)"
        if member.implicit or not re.search(declares, text.rstrip()):
            return f"{member.file}:{member.line} holds no definition of {member.name}"
        return None

    def account(self, view: View, answer: Answer | None, name: str, found: dict[str, FileHits]) -> Accounting:
        """A hit that looks like a call and that the graph cannot explain is unresolved, never "not a call"."""
        sections = answer.sections if answer else []
        cited = {(row.node.file, line) for part in sections if part.target for row in part.rows for line in row.lines}
        call = re.compile(rf"(?<![\w$@]){re.escape(name)}\s*\(|::{re.escape(name)}(?![\w$])")
        accounting = Accounting(dict.fromkeys(HIT_KINDS, 0), [], [])
        for path, file_hits in found.items():
            file = view.store.whole_file(path)
            calls = call_views(dict(file.references.calls_named(name)))
            listed = {site.line for site in calls.unresolved}
            explained: dict[int, list[str]] | None = None
            for place, hit in enumerate(file_hits.hits + file_hits.references):
                if hit.line in listed:
                    kind = "unresolved"
                elif (path, hit.line) in cited:
                    kind = "this_symbol"
                else:
                    explained = _explained_lines(file, calls, name) if explained is None else explained
                    known = explained.get(hit.line, [])
                    # One explained call must not hide a missed one on the same line.
                    is_doubtful = self._holds_more_calls(view, path, hit, call, len(known))
                    kind = min(known, key=HIT_KINDS.index, default="unresolved" if is_doubtful else "not_a_call")
                    if is_doubtful:
                        accounting.unlisted.append(Row(_member_around(file, hit.line), (hit.line,), None))
                if place < len(file_hits.hits):
                    accounting.counts[kind] += 1
                if kind == "unresolved":
                    accounting.unresolved.append((path, hit))
        return accounting

    def _holds_more_calls(self, view: View, path: str, hit: Hit, call: re.Pattern[str], explained: int) -> bool:
        # The raw line settles most cases, which spares taking the comments out of its file.
        if len(call.findall(hit.text.decode(errors="replace"))) <= explained:
            return False
        return len(call.findall("".join(self._lines(view, path)[hit.line - 1 : hit.line]))) > explained

    def _lines(self, view: View, path: str) -> list[str]:
        sources = view.require_sources()
        key = sources.snapshot.sources[path], sources.snapshot.settings.encoding
        if key not in self._code:
            self._code[key] = code_lines(sources.text(path))
        return self._code[key]


def _explained_lines(file: File, calls: CallViews, name: str) -> dict[int, list[str]]:
    """What the graph knows of on each line that bears the name."""
    kinds = defaultdict(list)
    for node in file.named.get(name, ()):
        if node.kind != FIELD and not node.implicit:
            kinds[node.line].append("not_a_call")
    for line in calls.external.get(name, ()):
        kinds[line].append("external")
    for edge in calls.edges:
        for line in edge.lines:
            kinds[line].append("another_declaration")
    return kinds


def _constructs(view: View, caller: Node, line: int, text: str, constructor: Node) -> bool:
    """The ways to run a constructor other than `Name(...)`."""
    if re.search(rf"\b(?:this|super)\s*\(|::\s*new\b|\bnew\b.*\b{re.escape(constructor.name)}\b", text):
        return True
    is_implicit_super = caller.kind == CONSTRUCTOR and caller.first_line <= line <= caller.last_line
    is_enum_constant = view.store.node(constructor.owner).kind == "enum" and caller.file == constructor.file
    return is_implicit_super or is_enum_constant


def _member_around(file: File, line: int) -> Node:
    around = [node for node in file.outline.nodes if node.first_line <= line <= node.last_line]
    return max(around, key=lambda node: len(node.id), default=Node("?", "file", "?", file.path))
