"""Show the sources of several declarations at once, and nothing else, for a reader who is following a chain."""

import re

from kg_action.analysis.names import plain_name
from kg_action.analysis.view import View
from kg_action.answers.answer import FOUND, Answer, Slice
from kg_action.answers.lookup.symbols import line_in, look_up, several_symbols
from kg_action.answers.questions.source_slices import constants_read_by, read_declaration, tidied
from kg_action.graph.model import CONSTRUCTOR, METHOD, Node
from kg_action.store.files import grouped
from kg_action.wording import listed

_MOST_SHOWN = 16
_LINES_OF_EACH = 90
_LINES_BEFORE, _LINES_AFTER, _WORTH_LEAVING_OUT = 12, 8, 10
_IDLE = re.compile(
    r"\s*(?:(?i:log(?:ger)?)\.(?:trace|debug|info|warn|error)\(.*\);|@Override|@ResponseBody"
    r"|@(?:Parameter|ApiParam)\([^@]*\)|[})]+[;,]?)"
)


def answer_several_sources(view: View, text: str) -> Answer | None:
    """Return None unless the text is a list of symbols. Names of types alone may be words to search for."""
    words = several_symbols(view, text)
    if not (view.sources and any("." in each or "#" in each for each in words)):
        return None
    found = {word: [node for node in look_up(view, word) if node.line] for word in words[:_MOST_SHOWN]}
    nodes = list(dict.fromkeys(node for own in found.values() for node in own))
    if not nodes:
        return None
    missing = [word for word, own in found.items() if not own]
    left = [*words[_MOST_SHOWN:], *(plain_name(each.id) for each in nodes[_MOST_SHOWN:])]
    headline = "Sources, without logging and closing braces." + f" Nothing is named {listed(missing)}." * bool(missing)
    headline += f" Ask again for {listed(left)}." * bool(left)
    by_file = grouped((node.file, node) for node in nodes[:_MOST_SHOWN]).values()
    cited = grouped((node, line_in(word)) for word, own in found.items() for node in own)
    parts = [_source(view, node, cited[node], names_file=node is own[0]) for own in by_file for node in own]
    return Answer(FOUND, None, headline, [], {"declarations": len(parts)}, [], parts=parts)


def _source(view: View, node: Node, cited: list[int], *, names_file: bool) -> Answer:
    source, signature = read_declaration(view, node, _LINES_OF_EACH)
    is_inside = node.kind in (METHOD, CONSTRUCTOR) and all(node.line < each <= node.last_line for each in cited)
    first, last = max(node.line, min(cited) - _LINES_BEFORE), min(node.last_line, max(cited) + _LINES_AFTER)
    if is_inside and node.last_line - node.line - (last - first) >= _WORTH_LEAVING_OUT:
        source = Slice(first, tidied(view.require_sources().lines(node.file)[first - 1 : last]), 0)
        extent = f"lines {first} to {last} of {node.name}, which has {node.line} to {node.last_line}:"
        return Answer(FOUND, node, f"{node.file.rpartition('/')[2]}, {extent}", [], {}, [], _dense(source), signature)
    notes = constants_read_by(view, node) if node.kind in (METHOD, CONSTRUCTOR) else []
    return Answer(
        FOUND,
        node,
        f"{node.file.rpartition('/')[2]}:" * names_file,
        notes,
        {},
        [],
        source and _dense(source),
        signature,
    )


def _dense(source: Slice) -> Slice:
    """Indentation says what the closing braces would."""
    idle = (n for n, text in enumerate(source.lines, source.first_line) if _IDLE.fullmatch(text))
    return source._replace(skipped=source.skipped.union(idle), is_numbered=False)
