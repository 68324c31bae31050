"""Quote the condition under which a member makes a call. Indentation shows it, so nothing is parsed."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from kg_action.analysis.chains import Hop
from kg_action.analysis.view import View
from kg_action.graph.description import LocalValue

_LINES_ABOVE = 60
_LONGEST = 70
_BRANCH = re.compile(r"(?:\} *)?(?:else +)?if *\((?P<test>.*?)(?:\) *\{? *)?|(?P<case>case .+?) *(?::|->).*")
_AFTER_BRACE = re.compile(r"(?<=\)) ?\{ *//.*")
_FLAG = re.compile(r"if (?P<not>!)?(?P<name>\w+)(?: && [^|?]*(?<!\.\.\.))?")
_OF_PRESENCE = re.compile(r"if (?:[\w.()]+ != null|[\w.()]+\.isPresent\(\)|![\w.()]+\.isEmpty\(\))")
_GUARD = re.compile(r'if \(![^"]*"\w+"[^{;]*\) \{? ?(?:throw|return)\b')
_OTHER_BRANCH = re.compile(r"(?:\} *)?(?:else|catch|default)\b")


def condition_of(view: View, hop: Hop, called: str) -> str:
    """A condition is quoted only if it is the innermost around every call of that name in the member."""
    innermost = {next(iter(each), "") for each in _around_calls(view, hop, called)}
    return innermost.pop() if len(innermost) == 1 else ""


def is_in_branch(view: View, hop: Hop, called: str) -> bool:
    """Say whether every call of that name in the member depends on more than that there is something to work on."""
    around = _around_calls(view, hop, called)
    return bool(around) and not any(all(map(_OF_PRESENCE.fullmatch, each)) for each in around)


def is_guarded(view: View, hop: Hop) -> bool:
    """Say whether the member first turns away all but some words, as in `if (!"a".equals(command)) throw`."""
    if not (view.sources and hop.node.file in view.store.paths):
        return False
    above = view.sources.lines(hop.node.file)[max(hop.node.line, hop.line - _LINES_ABOVE) : hop.line]
    tests = (f"{text.strip()[:1000]} {following.strip()[:10]}" for text, following in pairwise(above))
    return any(map(_GUARD.match, tests))


def is_case_label(view: View, hop: Hop, used: str) -> bool:
    """Say whether the step only compares with a constant, and so runs none of its code."""
    if not (view.sources and hop.node.file in view.store.paths and hop.line):
        return False
    return used in re.findall(r"\w+", _case_on(view.sources.lines(hop.node.file)[hop.line - 1]))


def unmet_flag(view: View, hops: Sequence[Hop]) -> str:
    """Say where a chain passes a constant for a flag under which its next step is not taken."""
    for caller, hop, called in zip(hops, hops[1:], hops[2:], strict=False):
        if "boolean" not in hop.node.parameters or caller.convention or caller.node.file not in view.store.paths:
            continue
        first, *others = _around_calls(view, hop, called.node.name) or [[]]
        names = [each.name for each in view.store.described(hop.node.id).parameters] if first else []
        for flag in (_FLAG.fullmatch(each) for each in first if all(each in other for other in others)):
            if flag and flag["name"] in names and not _is_assigned(view, hop, flag["name"]):
                unwanted = "true" if flag["not"] else "false"
                if _always_passes(view, caller, hop, names.index(flag["name"]), unwanted):
                    reason = f"{caller.node.name} passes {unwanted} for {flag['name']}"
                    return f"not by this chain, as {reason}; a longer one may do"
    return ""


def _always_passes(view: View, caller: Hop, called: Hop, position: int, constant: str) -> bool:
    flow = view.judges.program.flow(caller.node.file)
    calls = (each for each in map(flow.call, flow.calls_of(caller.node.id)) if each.name == called.node.name)
    given = (each.arguments[position] for each in calls if len(each.arguments) == len(called.node.parameters))
    held = [flow.description.values_of(each) if type(each) is LocalValue else [each] for each in given]
    return bool(held) and all(each == [constant] for each in held)


def _is_assigned(view: View, hop: Hop, name: str) -> bool:
    body = view.require_sources().lines(hop.node.file)[hop.node.line - 1 : hop.node.last_line]
    return any(re.search(rf"(?<![\w.]){re.escape(name)} *[|&^]?=(?!=)", each) for each in body)


def _around_calls(view: View, hop: Hop, called: str) -> list[list[str]]:
    """Give the conditions around each call of that name in the member."""
    if not (view.sources and hop.node.file in view.store.paths and hop.node.line < hop.line):
        return []
    body = view.sources.lines(hop.node.file)[hop.node.line : hop.node.last_line]
    call = re.compile(rf"\b{re.escape(called)} *\(|:: *{re.escape(called)}\b")
    ends = {hop.line - hop.node.line, *(end for end, text in enumerate(body, 1) if call.search(text))}
    return [list(_around_last(body[max(0, end - _LINES_ABOVE) : end])) for end in ends]


def _around_last(lines: Sequence[str]) -> Iterator[str]:
    """Yield each `if` or `case` around the last line, the innermost first. An `else` has nothing to quote."""
    depth = _indent(lines[-1]) if lines else 0
    if lines and (own := _case_on(lines[-1])):
        yield own[:_LONGEST]
    for place in reversed(range(len(lines) - 1)):
        if not (text := lines[place].strip()) or text.startswith(("//", "/*", "*")) or _indent(lines[place]) >= depth:
            continue
        depth, text = _indent(lines[place]), _AFTER_BRACE.sub(" {", text[:1000])
        if found := _BRANCH.fullmatch(text):
            if not found["case"] and _is_unclosed("".join(lines[place:-1])):
                continue  # The last line is a part of the condition itself.
            is_cut = _is_unclosed(text) or not text.rstrip("{ ").endswith(")")
            words = found["case"] or (f"if {text.partition('(')[2]} ..." if is_cut else f"if {found['test']}")
            yield words if len(words) <= _LONGEST else f"{words[:_LONGEST]}..."
        elif _OTHER_BRANCH.match(text):
            yield ""


def _case_on(line: str) -> str:
    found = _BRANCH.fullmatch(line.strip()[:1000])
    return (found and found["case"]) or ""


def _is_unclosed(code: str) -> bool:
    """Say whether the first bracket is still open at the end."""
    return 0 not in accumulate(1 if each == "(" else -1 for each in code if each in "()")


def _indent(line: str) -> int:
    return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
