"""Gather what the page shows. Its scripts draw that, and add up weights, but judge nothing.

Invariant: the same sources give the same bytes, wherever they are checked out.
"""

from collections.abc import Sequence

from kg_action.analysis.architecture.codebase import Codebase
from kg_action.analysis.architecture.layers import Pair
from kg_action.analysis.rules.judge import judge_all, judge_new
from kg_action.analysis.rules.model import Violation
from kg_action.analysis.rules.version import Version
from kg_action.analysis.rules.wording import REMEDIES, further_lines, sentence
from kg_action.answers.questions.overview import map_headline
from kg_action.map_page.additions import Additions
from kg_action.map_page.dependencies import dependencies_of
from kg_action.map_page.document import document
from kg_action.map_page.names import Names, visible
from kg_action.map_page.parts import Part, Parts
from kg_action.map_page.routes import routes_of


def map_page(head: Version, base: Version | None, paths: Sequence[str], by: str | None = None) -> str:
    code, names = head.code, Names()
    parts = Parts(code, paths, by)
    additions = Additions(code, base.code, parts, by) if base else None
    added = judge_new(head, [base]).violations if base else ()
    new = {each.identity for each in added}
    broken = [*added, *(each for each in judge_all(head).violations if each.identity not in new)]
    links, uses = dependencies_of(code, parts, broken, additions, names)
    routes, chains = routes_of(head.view, parts, names)
    outline = {
        "hasBase": base is not None,
        "parts": [_part(each, additions) for each in parts.all],
        "files": list(map(visible, parts.files)),
        "links": links,
        "routes": routes,
        "violations": [_violation(code, parts, each, each.identity in new) for each in broken],
    }
    return document(outline, {"names": names.in_order(), "uses": uses, "chains": chains})


def _part(part: Part, additions: Additions | None) -> dict[str, object]:
    def numbers(names: Sequence[str]) -> list[int]:
        return [part.children[name].number for name in names]

    def is_new(pair: Pair) -> bool:
        return additions is not None and additions.has_dependency(*(part.children[name] for name in pair))

    found: dict[str, object] = {
        "name": visible(part.name),
        "kind": part.kind,
        "start": part.files.start,
        "end": part.files.stop,
    }
    if additions and additions.has_part(part):
        found["isNew"] = True
    if inside := part.inside:
        found["level"] = {
            "root": visible(inside.division.root),
            "headline": visible(map_headline(inside)),
            "layers": [numbers(layer) for layer in inside.layering.layers],
            "cycles": [
                {"parts": numbers(each.parts), "breaks": [numbers(pair) for pair in each.breaks]}
                for each in inside.layering.tangles
            ],
            "added": [numbers(pair) for pair in sorted(inside.weights) if is_new(pair)],
        }
    return found


def _violation(code: Codebase, parts: Parts, violation: Violation, is_new: bool) -> dict[str, object]:
    """`file` and `target` are null for what is not on the map, such as a library or a deleted file."""
    if violation.contract:  # Its details may quote values and annotations, and the page holds only names.
        violation = violation._replace(contract=violation.contract._replace(details=()))
    used = (code.path_of(use.through) for use in violation.uses if use.path == violation.path)
    return {
        "rule": visible(violation.rule.title),
        "remedy": REMEDIES[violation.rule.kind],
        "sentence": visible(sentence(violation)),
        "further": list(map(visible, further_lines(violation))),
        "path": visible(violation.path),
        "line": violation.line,
        "file": parts.files.get(violation.path),
        "target": next((parts.files[path] for path in used if path in parts.files), None),
        "isCertain": violation.is_certain,
        "isNew": is_new,
    }
