"""Put questions to a graph and to grep. The graph is charged for the very text that the server returns.

The graph must not gain by missing a caller. So for each unresolved hit it pays twice: for the entry that the answer
would have had, and for the grep line that an agent must read instead. That holds for an unresolved method reference
too, although this grep would not find one. If a line has more calls of the name than the graph explains, the graph pays
for one more entry. A row that is not correct is charged at least each baseline, so it saves nothing.
"""

import re
from collections import Counter
from collections.abc import Sequence

from kg_action.analysis.view import View
from kg_action.answers.answer import LISTED, Answer, Section, in_file_order
from kg_action.answers.ask import ask
from kg_action.answers.questions.source_slices import SLICE_LINES
from kg_action.answers.request import Request
from kg_action.answers.text.pages import all_pages
from kg_action.answers.tools import standing_bytes
from kg_action.bench.evidence import Accounting, Evidence
from kg_action.bench.grep import FileHits, Grep
from kg_action.bench.questions import Question
from kg_action.bench.results import (
    CORRECT,
    FAILED,
    UNRESOLVABLE,
    CallersRow,
    CallersTable,
    DefinitionRow,
    DefinitionsTable,
    Results,
    tokens,
)
from kg_action.garbage import without_garbage_collection
from kg_action.graph.model import TYPE_KINDS, Node


class Bench:
    """Use one for several views, such as a base and a head: files they share are searched once."""

    def __init__(self) -> None:
        self._grep = Grep()
        self._evidence = Evidence()

    def run(
        self, view: View, questions: Sequence[Question], sample: Sequence[Question] = (), selection: str = "callers"
    ) -> Results:
        self.prepare(view, [question.name for question in (*questions, *sample)])
        return Results(
            files=len(view.require_sources().snapshot.sources),
            selection=selection,
            standing_tokens=tokens(standing_bytes()),
            callers=self.callers(view, questions),
            definitions=self.definitions(view, questions),
            sample_callers=self.callers(view, sample),
            sample_definitions=self.definitions(view, sample),
        )

    def callers(self, view: View, questions: Sequence[Question], *, namesakes: bool = True) -> CallersTable:
        """`namesakes` also measures an answer about every declaration of each name, which takes much longer."""
        self.prepare(view, [question.name for question in questions])
        with without_garbage_collection():
            return CallersTable([self._callers_row(view, question, namesakes) for question in questions])

    def definitions(self, view: View, questions: Sequence[Question]) -> DefinitionsTable:
        self.prepare(view, [question.name for question in questions])
        with without_garbage_collection():
            return DefinitionsTable([self._definition_row(view, question) for question in questions])

    def bytes_by_file(self, view: View, questions: Sequence[Question]) -> Counter[str]:
        """Say what each file adds to the baseline of whole files. It is read once for each question that it matches."""
        sizes: Counter[str] = Counter()
        for question in questions:
            found = self._grep.search(view.require_sources(), question.name)
            sizes.update({path: file.size for path, file in found.items() if file.hits})
        return sizes

    def prepare(self, view: View, names: Sequence[str]) -> None:
        """One search serves all the names."""
        self._grep.prepare(view.require_sources(), names)

    def _callers_row(self, view: View, question: Question, with_namesakes: bool) -> CallersRow:
        found = self._grep.search(view.require_sources(), question.name)
        matched = [file for file in found.values() if file.hits]
        member = _member(view, question)
        answer = ask(view, Request("callers", member.id)) if member else None
        accounting = self._evidence.account(view, answer, question.name, found)
        row = CallersRow(
            question,
            UNRESOLVABLE,
            question.problem or "is not in the graph",
            files_matched=len(matched),
            whole_file_tokens=tokens(sum(file.size for file in matched)),
            grep_line_tokens=_grep_line_tokens(found),
            hits=accounting.counts,
            files_opened=len(matched),
        )
        if member is None or answer is None:
            return row

        problem = self._evidence.wrong_citation(view, answer, member)
        pages = list(all_pages(answer))
        sizes = [len(page.encode()) for page in pages]
        unresolved_tokens = _unresolved_charge(answer, sum(sizes), accounting)
        namesakes = [node for node in view.store.named(member.name) if node.kind not in TYPE_KINDS]
        return row._replace(
            status=FAILED if problem else CORRECT,
            problem=problem,
            callers=answer.totals["callers"],
            direct_callers=answer.totals["direct"],
            pages=len(sizes),
            answer_bytes=sum(sizes),
            answer_tokens=tokens(sum(sizes)),
            unresolved_tokens=unresolved_tokens,
            files_opened=len(matched) if problem else len({path for path, _ in accounting.unresolved}),
            declarations=len(namesakes),
            every_declaration_tokens=_every_declaration(view, namesakes, sum(sizes)) + unresolved_tokens
            if with_namesakes
            else 0,
            gist=hash((re.sub(r"\b\d+\b", "", "".join(pages)), len(accounting.unresolved))),
        )

    def _definition_row(self, view: View, question: Question) -> DefinitionRow:
        sources = view.require_sources()
        grep_line_tokens = _grep_line_tokens(self._grep.search(sources, question.name))
        member = _member(view, question)
        if member is None:
            return DefinitionRow(question, UNRESOLVABLE, question.problem or "is not in the graph", grep_line_tokens)
        answer = ask(view, Request("explore", member.id))
        problem = self._evidence.wrong_definition(view, member) or self._evidence.wrong_citation(view, answer, member)
        content = sources.content(member.file)
        first = max(member.first_line - 1, 0)
        return DefinitionRow(
            question,
            FAILED if problem else CORRECT,
            problem,
            grep_line_tokens,
            defining_file_tokens=tokens(len(content)),
            answer_tokens=tokens(sum(_page_sizes(answer))),
            slice_tokens=tokens(sum(map(len, content.splitlines(keepends=True)[first : first + SLICE_LINES]))),
        )


def _member(view: View, question: Question) -> Node | None:
    return view.store.node(question.id) if question.id and view.store.knows(question.id) else None


def _page_sizes(answer: Answer) -> list[int]:
    return [len(page.encode()) for page in all_pages(answer)]


def _grep_line_tokens(found: dict[str, FileHits]) -> int:
    return tokens(sum(len(hit.printed(path)) for path, file in found.items() for hit in file.hits))


def _unresolved_charge(answer: Answer, answer_bytes: int, accounting: Accounting) -> int:
    """A possible caller costs a place in the answer, as if it had been found; an unresolved hit, its grep line too."""
    size = sum(len(hit.printed(path)) for path, hit in accounting.unresolved)
    if accounting.unlisted:
        missing = Section("unresolved", "Unresolved calls of that name", in_file_order(accounting.unlisted), LISTED)
        size += sum(_page_sizes(answer._replace(sections=[*answer.sections, missing]))) - answer_bytes
    return tokens(size)


def _every_declaration(view: View, namesakes: list[Node], own_bytes: int) -> int:
    """All that grep's lines cover: the list of declarations, then the direct callers of each that has any."""
    if len(namesakes) <= 1:
        return tokens(own_bytes)
    requests = [Request("callers", namesakes[0].name)]
    requests += [Request("callers", node.id, direct=True) for node in namesakes if view.store.calls_to(node.id)]
    return tokens(sum(sum(_page_sizes(ask(view, request)._replace(parts=()))) for request in requests))
