"""Roll the lists of an answer up by class, package or module, with counts."""

from collections.abc import Sequence
from itertools import takewhile

from kg_action.analysis.chains import direct_user
from kg_action.analysis.module_names import module_name
from kg_action.analysis.names import plain_name, unique_name
from kg_action.analysis.trails import Step
from kg_action.analysis.view import View
from kg_action.answers.answer import CHAINS, FLAT, FOUND, Answer, Row, Section
from kg_action.answers.questions.callers import GENERATED, IMPLICIT, USER_KINDS
from kg_action.answers.questions.completeness import LISTED_LAST, UNRESOLVED
from kg_action.graph import ids
from kg_action.graph.model import Node
from kg_action.graph.references import USES
from kg_action.store.dispatch import DISPATCH
from kg_action.store.files import grouped
from kg_action.wording import count

_USERS = "users"
_MOST_NAMED = 60  # A list of so few types keeps their names.
_FEW_USERS = 16  # So few classes that use a type are named in their packages.
_UNNAMED = " (uses its members, and never names it)"
_LEAST_SAVING = 80


def rolled_up(view: View, answer: Answer, by: str) -> Answer:
    if answer.parts or answer.status != FOUND:
        return answer._replace(parts=[rolled_up(view, part, by) for part in answer.parts])
    is_type = bool(answer.subject and answer.subject.is_type)
    # Any class may call a supertype's method on an object of the type, without knowing of it.
    indirect = [each for each in answer.sections if is_type and each.kind in (DISPATCH, IMPLICIT, GENERATED)]
    own = (each for each in answer.sections if each.rows and each not in indirect)
    kinds = grouped((_USERS if each.kind in USER_KINDS else each.kind, each) for each in own)
    if not (is_type and _USERS in kinds):
        sections = [_section(view, kind, own, by, is_type) for kind, own in kinds.items()]
        return answer._replace(sections=sections, source=None, brief=None, gist=None)
    users, *others = (_section(view, kind, kinds[kind], by, True) for kind in sorted(kinds, key=_USERS.__ne__))
    # An unresolved use adds nothing to a group that uses the type anyway.
    known = {row.node for row in users.rows}
    others = [
        each._replace(rows=[row for row in each.rows if row.node not in known]) if each.kind == UNRESOLVED else each
        for each in others
    ]
    is_unsure = any(each.rows for each in others if each.kind == UNRESOLVED)
    notes = [each for each in answer.notes if is_unsure or not each.endswith(LISTED_LAST)]
    how = "named, or its members are used," if any(row.note.endswith(_UNNAMED) for row in users.rows) else "named"
    headline = f"It is {how} in {_extent([row.node.id for row in users.rows], by)}."
    return answer._replace(
        headline=headline, notes=notes, sections=[users, *others], source=None, brief=None, gist=None
    )


def _section(view: View, kind: str, sections: Sequence[Section], by: str, is_of_type: bool) -> Section:
    if kind == "external":  # These are bare names, which stand in the caller's file.
        return sections[0]
    rows = {(_counted(view, each, row), row.trigger): row for each in sections for row in each.rows}
    groups = grouped((_group_of(view, node, by), row) for (node, _), row in rows.items())
    naming = {_group_of(view, row.node, by) for each in sections if each.kind == USES for row in each.rows}
    columns = zip(*(each.split(".")[:-1] for each in groups if by == "package"), strict=False)
    shared = ".".join(column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns))
    shared = shared if len(shared) * (len(groups) - 1) >= _LEAST_SAVING else ""
    is_few = sum(not node.is_anonymous for node, _ in rows) <= _MOST_NAMED
    is_named = by != "class" and kind != _USERS and is_few and all(node.is_type for node, _ in rows)
    users = {
        group: _classes_of(own) for group, own in groups.items() if is_of_type and (kind, by) == (_USERS, "package")
    }
    users = users if sum(map(len, users.values())) <= _FEW_USERS else {}
    rolled = []
    for group, own in sorted(groups.items(), key=lambda item: (-len(item[1]), item[0])):
        name = plain_name(group) if by == "class" else group.removeprefix(f"{shared}.") if shared else group
        names = f": {_type_names(view, own)}" if is_named else ""
        names = f" in {', '.join(users[group])}" if users.get(group) else names
        unnamed = _UNNAMED * (is_of_type and kind == _USERS and group not in naming)
        rolled.append(Row(Node(group, by, name, ""), (), None, f"{name} {len(own):,}{names}{unnamed}", size=len(own)))
    title = f"{kind.replace('_', ' ').capitalize()}, in {_extent(list(groups), by)}{f' under {shared}' * bool(shared)}"
    title += ", direct unless marked" * (is_named and any(row.note.startswith("via ") for row in rows.values()))
    return Section(kind, title, rolled, FLAT, omitted=sum(each.omitted for each in sections), rest=sections[0].rest)


def _extent(groups: list[str], by: str) -> str:
    """What stands in XML has no class or package, and goes by its file."""
    files = 0 if by == "module" else sum("/" in each or each.endswith(".xml") for each in groups)
    return count(len(groups) - files, by) + f" and {count(files, 'other file')}" * bool(files)


def _classes_of(rows: list[Row]) -> list[str]:
    files = (row.node.file.rpartition("/")[2] for row in rows)
    return sorted({each.removesuffix(".java") for each in files if each.endswith(".java")})


def _type_names(view: View, rows: list[Row]) -> str:
    names = [_type_text(view, each) for each in rows if not each.node.is_anonymous]
    return ", ".join(names + [f"{len(rows) - len(names):,} anonymous"] * (len(names) < len(rows)))


def _type_text(view: View, row: Row) -> str:
    marks = ", ".join(filter(None, (row.note, "test" * view.is_test(row.node.file))))
    return unique_name(view.store, row.node.id) + f" ({marks})" * bool(marks)


def _counted(view: View, section: Section, row: Row) -> Node:
    """The chains from one start all begin alike, so each counts for the member at its far end."""
    is_from_start = section.layout == CHAINS and not row.trigger
    return Step(view, direct_user(row.step.trail)).node if is_from_start and row.step else row.node


def _group_of(view: View, node: Node, by: str) -> str:
    if not node.file:
        return "(outside the project)" if by == "module" else ids.package_of(node.id) if by == "package" else node.id
    if by == "module":
        return module_name(view.store.modules, node.file)
    if node.file not in view.store.paths or ids.is_place(node.id):
        return node.file
    return ids.named_type(node.id) if by == "class" else view.store.file(node.file).outline.package or "(default)"
