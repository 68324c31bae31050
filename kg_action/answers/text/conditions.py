"""Quote the condition under which a member makes a call. Indentation shows it, so nothing is parsed."""

import re
from collections.abc import Sequence

from kg_action.analysis.chains import Hop
from kg_action.analysis.view import View

_LINES_ABOVE = 60
_LONGEST = 70
_BRANCH = re.compile(r"(?:\} *)?(?:else +)?if *\((?P<test>.*?)(?:\) *\{? *)?|(?P<case>case .+?) *(?::|->).*")
_OTHER_BRANCH = re.compile(r"(?:\} *)?(?:else|catch|default)\b")


def condition_of(view: View, hop: Hop, called: str) -> str:
    """A condition is quoted only if it stands around every call of that name in the member."""
    if not (view.sources and hop.node.file in view.store.paths and hop.node.line < hop.line):
        return ""
    body = view.sources.lines(hop.node.file)[hop.node.line : hop.node.last_line]
    call = re.compile(rf"\b{re.escape(called)} *\(|:: *{re.escape(called)}\b")
    ends = {hop.line - hop.node.line, *(end for end, text in enumerate(body, 1) if call.search(text))}
    first, *others = {_around_last(body[max(0, end - _LINES_ABOVE) : end]) for end in ends}
    return "" if others else first


def _around_last(lines: Sequence[str]) -> str:
    """Give the innermost `if` or `case` around the last line. What stands in an `else` has none to quote."""
    depth = _indent(lines[-1]) if lines else 0
    for place in reversed(range(len(lines) - 1)):
        if not (text := lines[place].strip()) or text.startswith(("//", "/*", "*")) or _indent(lines[place]) >= depth:
            continue
        depth = _indent(lines[place])
        if found := _BRANCH.fullmatch(text[:1000]):
            is_cut = not found["case"] and not text.rstrip("{ ").endswith(")")
            words = found["case"] or f"if {found['test']}{' ...' * is_cut}"
            return words if len(words) <= _LONGEST else f"{words[:_LONGEST]}..."
        if _OTHER_BRANCH.match(text):
            return ""
    return ""


def _indent(line: str) -> int:
    return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
