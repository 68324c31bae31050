"""Answer how one symbol comes to run another. Where none does, say where the trail ends on each side."""

import re
import textwrap
from collections.abc import Sequence
from functools import partial

from kg_action.analysis.between import Source, chains_between
from kg_action.analysis.chains import direct_user
from kg_action.analysis.downward import Run, run_of
from kg_action.analysis.effects import remoteness
from kg_action.analysis.meant import meant_by
from kg_action.analysis.trails import Step, Trail
from kg_action.analysis.view import View
from kg_action.answers.answer import CHAINS, FOUND, NOT_FOUND, Answer, Brief, Row, Section
from kg_action.answers.lookup.patterns import fitting
from kg_action.answers.lookup.spelling import parse_place
from kg_action.answers.lookup.symbols import bare, look_up
from kg_action.answers.questions.choices import answer_miss
from kg_action.answers.questions.completeness import NO_SOURCES
from kg_action.answers.questions.entry_points import answer_no_handler, find_handlers
from kg_action.answers.questions.trail_ends import trail_ends
from kg_action.answers.request import Request, RowFilter
from kg_action.frameworks.data_nodes import PROPERTY, TABLE
from kg_action.frameworks.values.evaluation import Term
from kg_action.frameworks.values.texts import UNKNOWN
from kg_action.frameworks.web.url_patterns import parse_request
from kg_action.graph import ids
from kg_action.graph.description import DescribedCall
from kg_action.graph.model import CONSTRUCTOR, FIELD, METHOD, Node
from kg_action.graph.references import READS, WRITES
from kg_action.store.files import grouped
from kg_action.wording import count, listed

_CHAINS_SHOWN = 10
_CLASSES_NAMED = 8
_USES_NAMED = 6
_LONGEST_REASON = 110
_LINES_ABOVE, _LONGEST_GUARD = 4, 600
_GUARD = re.compile(r"\b((?:if|catch) \([^{};]{1,400}\)) ?(?:\{ ?)?(?:throw|return)\b[^{};]*(?:;|\Z)[^{};]*\Z")


def answer_path(view: View, request: Request) -> Answer:
    source, target = (_resolved(view, request._replace(symbol=each)) for each in (request.symbol, request.target))
    if isinstance(source, Answer):
        return source
    if isinstance(target, Answer):
        return target
    targets = [run.node for run in target.runs]
    found = chains_between(view, source, targets, is_quick=request.is_first_page)
    rows = RowFilter(view, request)
    shown = [each for each in found.trails if rows.shows(Step(view, direct_user(each)).node.file)]
    rows.hidden = len(found.trails) - len(shown)
    chains = _rows(view, shown, targets)
    sections = [Section("chains", "", chains, CHAINS)]
    notes = rows.notes() + [NO_SOURCES] * (not view.sources)
    if found.trails:
        headline = f"{'At least ' * found.is_partial}{count(len(shown), 'chain')}, one for each member that uses it."
    else:
        headline = "No chain was found yet." if found.is_partial else "No chain of calls in the project leads there."
        sections += trail_ends(view, source, found.last_reach, partial(_onward, view, targets)) if view.sources else ()
    further = [row.step.path()[-2:] for row in chains[_CHAINS_SHOWN:] if row.step]
    # The targets say most about them, unless they are all of one class.
    sides = ([ids.type_name(ids.named_type(each[side].id)) for each in further] for side in (1, 0))
    names = listed(max(sides, key=lambda side: len(set(side)) > 1), most=_CLASSES_NAMED)
    summary = [f"The others end in: {names}."] * bool(further)
    brief = Brief(sum(len(each.rows) for each in sections), "", summary, most=_CHAINS_SHOWN * bool(further))
    key = next((each for each in targets if each.kind == PROPERTY), None)  # Its value must be kept out of the answer.
    answer = Answer(FOUND, key, headline, notes, {"chains": len(shown)}, sections)
    return answer._replace(brief=brief, is_partial=found.is_partial)


def _resolved(view: View, request: Request) -> Source | Answer:
    """A name of several declarations means them all, since a chain says which one it found."""
    symbol = bare(request.symbol or "")
    if route := None if parse_place(symbol) else parse_request(symbol):
        if not (matches := find_handlers(view, route, request._replace(path=None))):
            return answer_no_handler(view, symbol, route, request)
        routes = [match.route for match in matches]
        entries = frozenset(each.entry_point for each in routes if not view.is_test(view.store.node(each.member).file))
        return Source([run_of(view, each) for each in routes], entries)
    found = fitting(view, symbol) if "*" in symbol else look_up(view, request.symbol or "")
    if not found and "*" in symbol:
        return Answer(NOT_FOUND, None, f"No type or method that the project has or calls fits {symbol}.", [], {}, [])
    members = _members(view, found)
    if "*" in symbol and symbol.endswith(("Exception", "Error")):  # Whoever asks so wants to know what is thrown.
        members = [each for each in members if each.kind == CONSTRUCTOR] or members
    return Source([Run(each, 0) for each in members]) if found else answer_miss(view, request)


def _members(view: View, nodes: Sequence[Node]) -> list[Node]:
    """To name a type is not to run it."""
    found: list[Node] = []
    for node in nodes:
        parts = map(view.store.node, meant_by(view, node)[1:])
        found += (
            [each for each in (*parts, *_inherited_alone(view, node)) if each.kind != FIELD]
            if node.is_type
            else [node, *parts]
        )
    return list(dict.fromkeys(found)) or list(nodes)


def _inherited_alone(view: View, cls: Node) -> list[Node]:
    """Return the methods of those supertypes that have no objects but the type's."""
    hierarchy = view.hierarchy
    above = hierarchy.all_above(cls.id) if cls.is_type else []
    family = {*above, *hierarchy.at_or_below(cls.id)} if above else set()
    own = (
        each for each in above if view.wiring.code.is_abstract(each) and family.issuperset(hierarchy.at_or_below(each))
    )
    return [member for each in own for member in view.store.members(each) if member.kind == METHOD]


def _rows(view: View, trails: list[Trail], targets: Sequence[Node]) -> list[Row]:
    """Of many chains, those most particular to the source come first. So do those that write a table."""
    target_ids = {node.id for node in targets}
    if len(trails) > _CHAINS_SHOWN:
        trails = sorted(trails, key=lambda trail: remoteness(Step(view, trail)))
    return sorted((_row(view, each, target_ids) for each in trails), key=lambda row: not row.note.startswith(WRITES))


def _onward(view: View, targets: Sequence[Node], member: Node) -> list[Row]:
    """Give the chains that write a table, where the shortest may only read it."""
    if targets[0].kind != TABLE:
        return []
    found = chains_between(view, Source([Run(member, 0)]), targets, is_quick=True)
    return [row for row in _rows(view, found.trails, targets) if row.note.startswith(WRITES)]


def _row(view: View, trail: Trail, target_ids: set[str]) -> Row:
    """The member at the end may use other targets, or this one again."""
    step, last = Step(view, trail), Step(view, direct_user(trail))
    user, end = last.node, last.path()[-1]
    notes, others = list[str](), list[tuple[tuple[str, str], int]]()
    if end.kind == TABLE:
        uses_of_table = {each.use for each in view.wiring.tables_touched_by(user) if each.table == end.name}
        notes.append(" and ".join(use for use in (WRITES, READS) if use in uses_of_table))
    flow = view.judges.program.flow(user.file) if view.sources and user.file in view.store.paths else None
    for call in map(flow.call, flow.calls_of(user.id)) if flow else ():
        if target := next((each for each in call.targets if each in target_ids), None):
            is_made = call.name == ids.CONSTRUCTOR_NAME
            message = _reason(view, user, call) if is_made else ""
            if target == end.id and (call.line,) == last.first_line()[:1]:
                notes.append(message)
            else:
                others.append(((f"new {ids.member_name(target)}" if is_made else call.name, message), call.line))
    uses = [
        f"{name}:{','.join(map(str, sorted(set(lines))))} {said}".rstrip()
        for (name, said), lines in grouped(others).items()
    ]
    notes += [f"also {listed(uses, most=_USES_NAMED)}"] * bool(uses)
    return Row(step.node, step.first_line(), step.provenance, "; ".join(filter(None, notes)), step)


def _reason(view: View, member: Node, call: DescribedCall) -> str:
    """Give the first sentence that a new object is given, or else the condition just above it."""
    texts = (text for each in call.arguments for text in view.wiring.code.texts(Term(member.file, each))[:1])
    if words := next((text.replace(UNKNOWN, "*") for text in texts if " " in text.strip(f"{UNKNOWN} ")), ""):
        return f'"{textwrap.shorten(words, _LONGEST_REASON, placeholder="...")}"'
    lines = view.require_sources().lines(member.file)[max(member.line, call.line - _LINES_ABOVE) - 1 : call.line]
    guard = _GUARD.search(" ".join(map(str.strip, lines))[-_LONGEST_GUARD:])
    return textwrap.shorten(guard[1], _LONGEST_REASON, placeholder="...") if guard else ""
