"""Divide some files into modules, packages or types, and weigh the dependencies between those parts."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from kg_action.analysis.architecture.codebase import Codebase, common_package, package_below
from kg_action.analysis.architecture.layers import Layering, Pair, layered
from kg_action.graph.uses import Use

MODULE, PACKAGE, CLASS = "module", "package", "class"
DEFAULT_PACKAGE = "(default)"


class Division(NamedTuple):
    kind: str
    root: str  # This package holds all the parts, unless they are modules.
    part_of: Mapping[str, str]  # A file that declares no type is in no part.


class Map(NamedTuple):
    division: Division
    sizes: Counter[str]  # Each part has so many files.
    weights: Counter[Pair]  # A weight counts each type once on each line that uses it. Guesses do not count.
    layering: Layering


def divide(code: Codebase, paths: Sequence[str], by: str | None = None) -> Division:
    """Without `by`, take the largest units of which there are several: modules, the top packages, or else types."""
    packages = {path: code.package_of(path) for path in paths if declares_type(code, path)}
    modules, root = {path: code.module_of(path) for path in packages}, common_package(packages.values())
    if by == MODULE or (by is None and len(set(modules.values())) > 1):
        return Division(MODULE, "", modules)
    if by == CLASS or (by is None and len(set(packages.values())) < 2):
        return Division(CLASS, root, {path: main_type(code, path) for path in packages})
    parts = {path: package if by else package_below(root, package) for path, package in packages.items()}
    return Division(PACKAGE, root, {path: part or DEFAULT_PACKAGE for path, part in parts.items()})


def divide_like(code: Codebase, paths: Sequence[str], model: Division) -> Division:
    """Divide another version's files so that its parts have the same names."""
    division = divide(code, paths, model.kind)
    if model.kind != PACKAGE:
        return division
    names = set(model.part_of.values())
    parts = {
        path: part if part in names else package_below(model.root, part) for path, part in division.part_of.items()
    }
    return model._replace(part_of=parts)


def map_of(code: Codebase, division: Division) -> Map:
    part_of, weights = division.part_of, Counter[Pair]()
    for path, used in code.types_used(list(part_of)):
        for cls, lines in used.certain.items():
            if (target := part_of.get(code.path_of(cls), part_of[path])) != part_of[path]:
                weights[part_of[path], target] += lines
    sizes = Counter(part_of.values())
    return Map(division, sizes, weights, layered(sizes, weights))


def uses_behind(code: Codebase, part_of: Mapping[str, str], pair: Pair) -> Iterator[Use]:
    """Yield the uses that a dependency's weight counts."""
    source, target = pair
    for path, used in code.types_used([path for path, part in part_of.items() if part == source]):
        if any(part_of.get(code.path_of(cls)) == target for cls in used.certain):
            yield from (use for use in weighed_uses(code, path) if part_of.get(code.path_of(use.through)) == target)


def weighed_uses(code: Codebase, path: str) -> list[Use]:
    """Keep one certain use for each type on each line. A member says more than its type, and sorts after it."""
    certain = (use for use in code.uses_in(path) if use.is_type_certain and not use.is_implicit)
    return list({(use.line, use.through): use for use in certain}.values())


def declares_type(code: Codebase, path: str) -> bool:
    return any(" " not in name for name in code.records.classes[path])


def main_type(code: Codebase, path: str) -> str:
    """The type that gives a file its name stands for all in it."""
    names, stem = code.records.classes[path], path.rpartition("/")[2].removesuffix(".java")
    return next((name for name in names if name.rpartition(".")[2] == stem), names[0])
