"""Write a diagram as Mermaid, in which repository text does nothing but show itself."""

import re

from kg_action.report.model import Arrow, Diagram, Edit, Role
from kg_action.report.text.markdown import shortened
from kg_action.wording import count

_MOST_BOXES, _MOST_ARROWS = 16, 32  # A fork's report may hold any number.
_LONGEST_LABEL = 120
_SHAPES = {Role.ENTRY_POINT: '(["{}"])', Role.CODE: '["{}"]', Role.TABLE: '[("{}")]'}


def to_mermaid(diagram: Diagram) -> str:
    lines = ["```mermaid", "flowchart LR"]
    for number, box in enumerate(diagram.boxes[:_MOST_BOXES]):
        parts = box.label.rsplit(".", 1) if box.role is Role.CODE else [box.label]  # Two lines keep the picture narrow.
        lines.append(
            f"  n{number}{_SHAPES[box.role].format('<br>.'.join(map(_label, parts)))}" + ":::changed" * box.changed
        )
    lines += [f"  n{arrow.source} {_line(arrow)} n{arrow.target}" for arrow in diagram.arrows[:_MOST_ARROWS]]
    return "\n".join([*lines, "  classDef changed fill:#fff1b8,stroke:#9a6700,color:#1f2328", "```"])


def _line(arrow: Arrow) -> str:
    words = [arrow.access.value] if arrow.access else []
    words += [f"via {count(arrow.skipped, 'method')}"] * bool(arrow.skipped)
    words += ["removed"] * (arrow.edit is Edit.REMOVED)
    line = "==>" if arrow.edit is Edit.ADDED else "-.->" if arrow.skipped or arrow.edit else "-->"
    return f'{line}|"{" ".join(words)}"|' if words else line


def _label(text: str) -> str:
    """Mermaid's own character codes leave a name no way to be read as syntax, HTML or Markdown."""
    return re.sub(r"[^A-Za-z0-9.]", lambda char: f"#{ord(char[0])};", shortened(text, _LONGEST_LABEL))
