"""List what each file uses in each other file. The page adds these up for any two parts.

Invariant: a weight is the number of uses listed behind it.
"""

from collections.abc import Sequence
from typing import NamedTuple

from kg_action.analysis.architecture.codebase import Codebase
from kg_action.analysis.architecture.maps import weighed_uses
from kg_action.analysis.rules.model import Violation
from kg_action.analysis.rules.wording import name_of, target_of
from kg_action.map_page.additions import Additions
from kg_action.map_page.names import Names
from kg_action.map_page.parts import Parts
from kg_action.store.files import grouped

_FORBIDDEN, _ADDED = 1, 2


class Dependencies(NamedTuple):
    """Each list has an entry for each file. They are flat, since Spring has a few hundred thousand uses."""

    links: list[list[int]]  # Four numbers make a link: the file used, and the uses: all, forbidden and added.
    uses: list[list[int]]  # Four make a use: the line, the member's name, the target's, and flags. They go by link.


def dependencies_of(
    code: Codebase, parts: Parts, violations: Sequence[Violation], additions: Additions | None, names: Names
) -> Dependencies:
    forbidden = {(use.path, use.line, use.through) for each in violations if each.is_certain for use in each.uses}
    found = Dependencies([], [])
    for path, own in parts.type_in.items():
        links, uses = list[int](), list[int]()
        by_file = grouped((code.path_of(use.through), use) for use in weighed_uses(code, path))
        for other in sorted(each for each in by_file if parts.type_in.get(each, own) is not own):
            used, forbidden_uses, added_uses = parts.type_in[other].name, 0, 0
            for use in by_file[other]:
                is_forbidden = (path, use.line, use.through) in forbidden
                is_added = additions is not None and additions.has_use(use)
                member = _within(own.name, name_of(use.source))
                target = _within(used, target_of(use).removeprefix(f"{code.package_of(other)}."))
                flags = _FORBIDDEN * is_forbidden | _ADDED * is_added
                uses += (use.line, names.number_of(member), names.number_of(target), flags)
                forbidden_uses, added_uses = forbidden_uses + is_forbidden, added_uses + is_added
            links += (parts.files[other], len(by_file[other]), forbidden_uses, added_uses)
        found.links.append(links)
        found.uses.append(uses)
    return found


def _within(type_name: str, name: str) -> str:
    """Leave out the file's own type, so that many members share a name. The page puts it back before a `#`."""
    owner, mark, member = name.partition("#")
    return mark + member if owner == type_name.rpartition(".")[2] else name
