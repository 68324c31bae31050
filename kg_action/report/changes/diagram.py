"""The neighbourhood of the changed methods, while it is small enough to take in at a glance."""

import re
from collections.abc import Sequence

from kg_action.analysis.changes import Change
from kg_action.analysis.names import short_name, without_parameters
from kg_action.analysis.view import View
from kg_action.report.changes.blast import direct_callers
from kg_action.report.changes.structure import OnlyInOne
from kg_action.report.model import Arrow, Box, Diagram, Edit
from kg_action.report.text.markdown import shortened

_MOST_CHANGED = 8
_MOST_BOXES = 16
_MOST_ARROWS = 24
_CALLERS_PER_METHOD = 3
_LONGEST_LABEL = 200
_LINES = {None: "-->", Edit.ADDED: "==>", Edit.REMOVED: "-.->"}


def draw_neighbourhood(view: View, changes: Sequence[Change], added: OnlyInOne, removed: OnlyInOne) -> Diagram | None:
    changed = [change.node.id for change in changes]
    if len(changed) > _MOST_CHANGED:
        return None
    arrows: dict[tuple[str, str], Edit | None] = {}
    for edit, only in ((Edit.ADDED, added), (Edit.REMOVED, removed)):
        arrows |= {(edge.source, edge.target): edit for edge in only.calls if edge.source in changed}
    for change in changes:
        callers = direct_callers(view, change.node)
        callers.sort(key=lambda caller: (caller not in changed, view.is_test(added.store.node(caller).file)))
        new_callers = {edge.source for edge in added.calls if edge.target == change.node.id}
        for caller in callers[:_CALLERS_PER_METHOD]:
            arrows.setdefault((caller, change.node.id), Edit.ADDED if caller in new_callers else None)

    members = list(dict.fromkeys([*changed, *(end for pair in arrows for end in pair)]))
    if not 2 <= len(arrows) <= _MOST_ARROWS or len(members) > _MOST_BOXES:
        return None
    labels = [without_parameters(short_name(member)) for member in members]
    return Diagram(
        boxes=[
            Box(label if labels.count(label) == 1 else short_name(member).replace("#", "."), member in changed)
            for member, label in zip(members, labels, strict=True)
        ],
        arrows=[Arrow(members.index(source), members.index(target), edit) for (source, target), edit in arrows.items()],
    )


def to_mermaid(diagram: Diagram) -> str:
    lines = ["```mermaid", "flowchart LR"]
    for number, box in enumerate(diagram.boxes[:_MOST_BOXES]):
        lines.append(f'  n{number}["{_label(box.label)}"]' + (":::changed" if box.changed else ""))
    lines += [
        f"  n{arrow.source} {_LINES.get(arrow.edit, '-->')} n{arrow.target}" for arrow in diagram.arrows[:_MOST_ARROWS]
    ]
    return "\n".join([*lines, "  classDef changed fill:#fff1b8,stroke:#9a6700,color:#1f2328", "```"])


def _label(text: str) -> str:
    """Mermaid's own character codes leave a name no way to be read as syntax, HTML or Markdown."""
    return re.sub(r"[^A-Za-z0-9.]", lambda char: f"#{ord(char[0])};", shortened(text, _LONGEST_LABEL))
