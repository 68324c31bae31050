"""Answer what nothing uses in some types, packages or folders, and what only tests use."""

import re
from collections.abc import Iterator

from kg_action.analysis.doubts import not_searched
from kg_action.analysis.gaps import not_read
from kg_action.analysis.names import unique_name
from kg_action.analysis.unused import DOUBTFUL, ONLY_TESTS, ONLY_UNUSED, UNUSED, Verdict, types_in, verdicts_on
from kg_action.analysis.view import View
from kg_action.answers.answer import FOUND, LISTED, PACKED, Answer, Row, Section, declaration_row, in_file_order
from kg_action.answers.lookup.scopes import files_meant
from kg_action.answers.lookup.symbols import bare, look_up
from kg_action.answers.questions.choices import answer_miss
from kg_action.answers.request import Request, RowFilter
from kg_action.graph.flags import ACCESS, PRIVATE, PROTECTED, PUBLIC
from kg_action.graph.model import CONSTRUCTOR, INITIALIZER, METHOD, Node
from kg_action.store.files import grouped
from kg_action.wording import count

# Each kind of section has its title, and its words in the headline.
_KINDS = {
    UNUSED: ("Unused", "unused"),
    ONLY_TESTS: ("Only tests use", "used only by tests"),
    ONLY_UNUSED: ("Only unused code uses", "used only by unused code"),
}
_VISIBILITY = {PUBLIC: "", PROTECTED: "protected", PRIVATE: "private", 0: "package-private"}
_WORD = re.compile(r"(?:new +)?(?:[^\s,(]|\([^()]*\)?)+")
_TYPES_NAMED = 6
_MOST_WORDS_IN_A_FOLDER = 8


def answer_unused(view: View, request: Request) -> Answer:
    if view.sources is None:
        headline = "A graph file cannot show what is unused: it has no fields, annotations or uses of types."
        return Answer(FOUND, None, headline, ["Give --repo with the folder of the Java sources."], {}, [])
    nodes: list[Node] = []
    for name, found in _scopes(view, (request.symbol or "").strip(", \t\r\n") or "."):
        if not found:
            return answer_miss(view, request._replace(symbol=name))
        # Tests are judged only where they are what is asked about.
        production = [node for node in found if not view.is_test(node.file)]
        nodes += production if production and request.tests != "only" else found
    shows = RowFilter(view, request).shows
    if not (nodes := [node for node in dict.fromkeys(nodes) if shows(node.file)]):
        return Answer(FOUND, None, "The filter leaves nothing to judge.", [], {}, [])

    rows = grouped((each.kind, _row(view, each)) for each in set(verdicts_on(view, nodes)))
    totals = {kind: len(rows.get(kind, ())) for kind in (*_KINDS, DOUBTFUL)}
    sections = [Section(kind, title, in_file_order(rows.get(kind, ())), PACKED) for kind, (title, _) in _KINDS.items()]
    if request.all:
        sections.append(Section(DOUBTFUL, "In doubt", in_file_order(rows.get(DOUBTFUL, ())), LISTED))
    headline = _headline(totals, request, any(view.is_test(node.file) for node in nodes))
    return Answer(
        FOUND, None, headline, [*_judged(view, nodes), *not_read(view), *not_searched(view)], totals, sections
    )


def _judged(view: View, nodes: list[Node]) -> list[str]:
    """A reader who gets no row for a class must see that it was looked at."""
    if len(nodes) > _TYPES_NAMED or not all(node.is_type for node in nodes):
        return []
    written = (
        [each for each in view.store.members(node.id) if each.kind == METHOD and not each.implicit] for node in nodes
    )
    sizes = (
        f"{unique_name(view.store, node.id)} with its {count(len(own), 'method')}"
        for node, own in zip(nodes, written, strict=True)
    )
    return [f"Judged: {', '.join(sizes)}."]


def _headline(totals: dict[str, int], request: Request, are_tests: bool) -> str:
    parts = ", ".join(f"{totals[kind]:,} {words}" for kind, (_, words) in _KINDS.items() if totals[kind])
    used = "is used" if are_tests else "is used by production code"
    if not totals[DOUBTFUL]:
        return f"{parts} (public unless marked). All else {used}." if parts else f"Everything in it {used}."
    hint = "" if request.all else " (the option `all` says why)"
    doubtful = f"{count(totals[DOUBTFUL], 'declaration')} in doubt{hint}"
    return f"{f'{parts} (public unless marked)' if parts else 'Nothing is surely unused'}; {doubtful}. All else {used}."


def _row(view: View, verdict: Verdict) -> Row:
    node = verdict.node
    marks = " ".join(
        filter(None, (_VISIBILITY[node.flags & ACCESS], node.kind * (node.kind not in (METHOD, CONSTRUCTOR))))
    )
    namesakes = view.store.file(node.file).named.get(node.name, ())
    is_overloaded = sum((each.owner, each.kind) == (node.owner, node.kind) for each in namesakes) > 1
    overload = f"({','.join(node.parameters)})" * is_overloaded
    return declaration_row(node, " ".join(filter(None, (overload, marks and f"({marks})", verdict.doubt))))


def _scopes(view: View, text: str) -> Iterator[tuple[str, list[Node]]]:
    """Yield each scope with its declarations. Spaces and commas part them, unless they are in a folder's name."""
    words, start = list(_WORD.finditer(text)), 0
    while start < len(words):
        ends = range(min(len(words), start + _MOST_WORDS_IN_A_FOLDER) - 1, start, -1)
        names = ((end, text[words[start].start() : words[end].end()]) for end in ends)
        end, name = next((each for each in names if files_meant(view, bare(each[1]))[1]), (start, words[start][0]))
        yield name, _declarations(view, name, is_folder=end > start)
        start = end + 1


def _declarations(view: View, name: str, *, is_folder: bool) -> list[Node]:
    """A type comes before a package or a folder of that name, and those before a member."""
    named = [] if is_folder or name == "." else look_up(view, name)
    named = [node for node in named if view.store.declares(node.id) and not node.is_local and node.kind != INITIALIZER]
    return [node for node in named if node.is_type] or types_in(view, files_meant(view, bare(name))[1]) or named
