"""Answer how one symbol comes to run another. Where none does, say where the trail ends on each side."""

from collections.abc import Sequence
from functools import partial

from kg_action.analysis.between import Source, chains_between
from kg_action.analysis.chains import direct_user
from kg_action.analysis.downward import Run, run_of
from kg_action.analysis.meant import meant_by
from kg_action.analysis.throwing import throwing_helpers
from kg_action.analysis.trails import Step
from kg_action.analysis.view import View
from kg_action.answers.answer import CHAINS, FOUND, NOT_FOUND, Answer, Brief, Row, Section
from kg_action.answers.lookup.patterns import fitting
from kg_action.answers.lookup.spelling import parse_place
from kg_action.answers.lookup.symbols import bare, look_up
from kg_action.answers.questions.choices import answer_miss
from kg_action.answers.questions.completeness import NO_SOURCES
from kg_action.answers.questions.entry_points import answer_no_handler, find_handlers
from kg_action.answers.questions.path_rows import CHAINS_SHOWN, chain_rows, first_page_size
from kg_action.answers.questions.refusals import other_refusals
from kg_action.answers.questions.trail_ends import trail_ends
from kg_action.answers.request import Request, RowFilter
from kg_action.frameworks.data_nodes import PROPERTY, TABLE, is_data
from kg_action.frameworks.web.url_patterns import parse_request
from kg_action.graph import ids
from kg_action.graph.model import CONSTRUCTOR, FIELD, METHOD, Node
from kg_action.graph.references import WRITES
from kg_action.wording import count, listed

_CLASSES_NAMED = 8


def answer_path(view: View, request: Request) -> Answer:
    source, target = (_resolved(view, request._replace(symbol=each)) for each in (request.symbol, request.target))
    if isinstance(source, Answer):
        return source
    if isinstance(target, Answer):
        return target
    targets = [run.node for run in target.runs]
    if not source.entries:
        source = Source([*source.runs, *(Run(each, 0) for each in _implementations(view, source))])
    found = chains_between(view, source, targets, is_quick=request.is_first_page)
    rows = RowFilter(view, request)
    shown = [each for each in found.trails if rows.shows(Step(view, direct_user(each)).node.file)]
    rows.hidden = len(found.trails) - len(shown)
    chains = chain_rows(view, shown, targets)
    sections = [Section("chains", "", chains, CHAINS)]
    notes = rows.notes() + [NO_SOURCES] * (not view.sources)
    is_thrown = _asks_what_is_thrown(request.target or "")
    notes += _other_refusals(view, request) if source.entries and is_thrown else []
    if found.trails:
        headline = f"{'At least ' * found.is_partial}{count(len(shown), 'chain')}, one for each member that uses it."
    else:
        headline = "No chain was found yet." if found.is_partial else "No chain of calls in the project leads there."
        if view.sources:
            onward = partial(_onward, view, targets)
            ends, remarks = trail_ends(view, source, found.last_reach, onward, is_quick=request.is_first_page)
            sections, notes = sections + ends, notes + remarks
    first_page = first_page_size(chains) if is_thrown else CHAINS_SHOWN
    further = [row.step.path()[-2:] for row in chains[first_page:] if row.step]
    # The targets say most about them, unless they are all of one class.
    sides = ([ids.type_name(ids.named_type(each[side].id)) for each in further] for side in (1, 0))
    names = listed(max(sides, key=lambda side: len(set(side)) > 1), most=_CLASSES_NAMED)
    summary = [f"The others end in: {names}."] * bool(further)
    brief = Brief(sum(len(each.rows) for each in sections), "", summary, most=first_page * bool(further))
    key = next(
        (each for each in (*targets, source.runs[0].node) if each.kind == PROPERTY), None
    )  # Its value must be kept out of the answer.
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
    is_pattern = "*" in symbol and not is_data(symbol)
    found = fitting(view, symbol) if is_pattern else look_up(view, request.symbol or "")
    if not found and is_pattern:
        return Answer(NOT_FOUND, None, f"No type or method that the project has or calls fits {symbol}.", [], {}, [])
    members = _members(view, found)
    if _asks_what_is_thrown(symbol):
        members = [each for each in members if each.kind == CONSTRUCTOR] or members
        members += throwing_helpers(view, members)
    return Source([Run(each, 0) for each in members]) if found else answer_miss(view, request)


def _asks_what_is_thrown(symbol: str) -> bool:
    return "*" in symbol and bare(symbol).endswith(("Exception", "Error"))


def _other_refusals(view: View, request: Request) -> list[str]:
    route = parse_request(bare(request.symbol or ""))
    matches = find_handlers(view, route, request._replace(path=None)) if route else []
    return list(dict.fromkeys(line for match in matches for line in other_refusals(view, match.route)))


def _implementations(view: View, source: Source) -> list[Node]:
    """An abstract method runs nothing but these."""
    abstract = (run.node for run in source.runs if run.node.kind == METHOD and run.node.is_abstract)
    below = (view.store.node(each) for method in abstract for each in view.hierarchy.at_or_below(method.id)[1:])
    known = {run.node for run in source.runs}
    return [each for each in dict.fromkeys(below) if not (view.is_test(each.file) or each in known)]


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


def _onward(view: View, targets: Sequence[Node], member: Node) -> list[Row]:
    """Give the chains that write a table, where the shortest may only read it."""
    if targets[0].kind != TABLE:
        return []
    found = chains_between(view, Source([Run(member, 0)]), targets, is_quick=True)
    return [row for row in chain_rows(view, found.trails, targets) if row.note.startswith(WRITES)]
