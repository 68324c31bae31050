"""Quote the condition under which a member makes a call. Indentation shows it, so nothing is parsed."""

import re
from collections.abc import Sequence

from kg_action.analysis.chains import Hop
from kg_action.analysis.view import View

_LINES_ABOVE = 60
_LONGEST = 70
_BRANCH = re.compile(r"(?:\} *)?(?:else +)?if *\((?P<test>.*?)(?:\) *\{? *)?|(?P<case>case .+?) *(?::|->).*")
_FLAG = re.compile(r"if (?P<not>!)?(?P<name>\w+)(?: && [^|?]*(?<!\.\.\.))?")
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


def unmet_flag(view: View, hops: Sequence[Hop]) -> str:
    """Say where a chain passes a constant for a flag under which its next step is not taken."""
    for caller, hop, called in zip(hops, hops[1:], hops[2:], strict=False):
        is_called = not caller.convention and all(each.node.file in view.store.paths for each in (caller, hop))
        if "boolean" not in hop.node.parameters or not is_called:
            continue
        names = [each.name for each in view.store.described(hop.node.id).parameters]
        flag = _FLAG.fullmatch(condition_of(view, hop, called.node.name))
        if not flag or flag["name"] not in names or _is_assigned(view, hop, flag["name"]):
            continue
        position, unwanted = names.index(flag["name"]), "true" if flag["not"] else "false"
        flow = view.judges.program.flow(caller.node.file)
        calls = (each for each in map(flow.call, flow.calls_of(caller.node.id)) if each.name == hop.node.name)
        passed = [each.arguments[position] for each in calls if len(each.arguments) == len(names)]
        if passed and all(each == unwanted for each in passed):
            return f"never by this chain, as {caller.node.name} passes {unwanted} for {flag['name']}"
    return ""


def _is_assigned(view: View, hop: Hop, name: str) -> bool:
    body = view.require_sources().lines(hop.node.file)[hop.node.line - 1 : hop.node.last_line]
    return any(re.search(rf"(?<![\w.]){re.escape(name)} *[|&^]?=(?!=)", each) for each in body)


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
