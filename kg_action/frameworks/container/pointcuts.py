"""Read an AspectJ pointcut, and say whether it picks a method. A designator that is not known may pick any."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

from kg_action.frameworks.container.beans import component_names
from kg_action.frameworks.container.join_points import (
    JoinPoint,
    JoinPoints,
    Place,
    its_bean,
    its_declarers,
    its_method,
    its_owner,
    its_result,
    package_parts,
    plain_parameter,
)
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.texts import MAYBE, NO, YES, fits_pieces, sequence_fits
from kg_action.graph import ids
from kg_action.graph.flags import ACCESS, PROTECTED, PUBLIC
from kg_action.graph.model import Node
from kg_action.store.files import grouped
from kg_action.store.hierarchy import split_type

POINTCUT = ("org.aspectj.lang.annotation.Pointcut",)

_BALANCED = r"(?:[^()]|\((?:[^()]|\([^()]*\))*\))*+"
_TOKEN = re.compile(rf"\s*(?:(&&|\|\||[!()]|(?:and|or|not)\b)|(@?[\w.$]+)\s*\(({_BALANCED})\))")
_EXECUTION = re.compile(r"(?P<head>[^(]*)\((?P<parameters>[^()]*)\)\s*(?:throws.*)?", re.DOTALL)
_OPERATORS = {"and": "&&", "or": "||", "not": "!"}
_MODIFIERS = {"public": PUBLIC, "protected": PROTECTED}
_DEEPEST = 40
_FEW_METHODS = 32

# The groups are not joined, so that a wide part costs nothing where a narrow one is chosen instead.
_Groups = list[list[JoinPoint]]


class Pointcut(NamedTuple):
    """`test` says whether a method is picked. `narrow` returns groups that hold every method that may be."""

    test: Callable[[JoinPoint], int]
    narrow: Callable[[JoinPoints], _Groups] = lambda points: [points.all]


class UnreadPointcut(Exception):
    """The expression is not one that we can read. The message is the part at fault."""


class Pointcuts:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._bean_names = cache(lambda cls: component_names(code, cls))
        self._namesakes = cache(self._find_namesakes)
        self._named: dict[str, Pointcut] = {}
        self._depth = 0

    def read(self, expression: str, declared_on: Node) -> Pointcut:
        tokens, position = [], 0
        while position < len(expression.rstrip()):
            if not (found := _TOKEN.match(expression, position)):
                raise UnreadPointcut(expression[position:].strip())
            tokens.append((_OPERATORS.get(found[1], found[1] or found[2]), found[3]))
            position = found.end()
        tokens.reverse()
        pointcut = self._joined(tokens, declared_on, "||")
        if tokens:
            raise UnreadPointcut(tokens[-1][0])
        return pointcut

    def _joined(self, tokens: list[tuple[str, str]], owner: Node, operator: str) -> Pointcut:
        parts: list[Pointcut] = []
        while not parts or (tokens and tokens[-1][0] == operator and tokens.pop()):
            parts.append(self._joined(tokens, owner, "&&") if operator == "||" else self._single(tokens, owner))
        return _any_of(parts) if operator == "||" else _all_of(parts)

    def _single(self, tokens: list[tuple[str, str]], owner: Node) -> Pointcut:
        if not tokens or self._depth > _DEEPEST:
            raise UnreadPointcut("an unfinished or endless expression")
        name, argument = tokens.pop()
        self._depth += 1
        try:
            if name == "!":
                return _negated(self._single(tokens, owner))
            if name == "(":
                inner = self._joined(tokens, owner, "||")
                if tokens and tokens.pop()[0] == ")":
                    return inner
            if argument is None:
                raise UnreadPointcut(name)
            return self._designator(name, argument.strip(), owner)
        finally:
            self._depth -= 1

    def _designator(self, name: str, argument: str, owner: Node) -> Pointcut:
        code = self._code
        # An argument that is the name of a parameter stands for the parameter's type.
        bound = {each.name: split_type(each.type)[0] for each in code.store.described(owner.id).parameters}
        pattern = bound.get(argument, argument)
        match name:
            case "execution":
                return self._execution(argument)
            case "within":
                *annotations, cls = pattern.split() or [""]
                borne = (self._annotated(its_owner, each.removeprefix("@")) for each in annotations)
                return _all_of([self._typed(its_owner, cls), *borne])
            case "this" | "target":
                return self._typed(its_bean, f"{pattern}+")
            case "@annotation":
                return self._annotated(its_method, pattern)
            case "@within":
                return self._annotated(its_owner, pattern)
            case "@target":
                return self._annotated(its_bean, pattern)
            case "bean":
                return Pointcut(
                    lambda point: (
                        YES * any(fits_pieces(pattern.split("*"), each) for each in self._bean_names(point.bean))
                    ),
                    lambda points: [points.with_bean_name(pattern)],
                )
            case "args":
                listed = [bound.get(each.strip(), each.strip()) for each in argument.split(",") if each.strip()]
                # An argument may be of a subtype of its parameter's type, so only the number can rule a method out.
                counted = [each if each == ".." else "*" for each in listed]
                return Pointcut(
                    lambda point: (
                        _parameters_fit(listed, point.method) or min(MAYBE, _parameters_fit(counted, point.method))
                    ),
                    lambda points: [points.with_parameters(counted)],
                )
            case "@args" | "if" | "cflow" | "cflowbelow":
                return Pointcut(lambda _: MAYBE)
        return self._reference(name, owner)

    def _reference(self, name: str, owner: Node) -> Pointcut:
        code = self._code
        qualifier, _, method = name.rpartition(".")
        keys = [f".{qualifier}"] if qualifier else code.hierarchy.lineage(owner.owner)
        for node in sorted(node for key in keys for node in self._namesakes(method).get(key, ())):
            for use in code.annotations.on(node.id, POINTCUT):
                if node.id not in self._named:
                    # Named pointcuts may use each other many times over.
                    test, narrow = self.read("".join(code.texts(use.first("value"))[:1]), node)
                    self._named[node.id] = Pointcut(cache(test), cache(narrow))
                return self._named[node.id]
        raise UnreadPointcut(f"{name}(...)")

    def _find_namesakes(self, method: str) -> dict[str, list[Node]]:
        """Group the methods of a name under their class, and under each ending of its name that starts with a dot."""

        def keys(cls: str) -> list[str]:
            name = f".{ids.qualified_name(cls)}"
            return [cls, *(name[place:] for place, character in enumerate(name) if character == ".")]

        return grouped((key, node) for node in self._code.store.named(method) for key in keys(node.owner))

    def _execution(self, signature: str) -> Pointcut:
        found = _EXECUTION.fullmatch(signature)
        words = found["head"].split() if found else []
        if not found or len(words) < 2:
            raise UnreadPointcut(signature)
        *modifiers, returns, qualified = words
        cls, _, name = qualified.rpartition(".")
        cls = f"{cls}.*" if cls.endswith(".") else cls  # `shop..*` names any method of any class below the package.
        parameters = [each.strip() for each in found["parameters"].split(",") if each.strip()]
        parts = [
            Pointcut(
                lambda point: YES * fits_pieces(name.split("*"), point.method.name),
                lambda points: [points.with_name(name)],
            ),
            Pointcut(
                lambda point: _parameters_fit(parameters, point.method),
                lambda points: [points.with_parameters(list(map(_parameter_pattern, parameters)))],
            ),
            *([self._typed(its_declarers, cls)] if cls else []),
        ]
        if returns != "*":
            result = self._typed(its_result, returns.removeprefix("!").partition("<")[0])
            parts.append(_negated(result) if returns.startswith("!") else result)
        return _all_of([*parts, *map(self._modified, modifiers)])

    def _modified(self, word: str) -> Pointcut:
        if word.startswith("!"):
            return _negated(self._modified(word[1:]))
        if word.startswith("@"):
            return self._annotated(its_method, word[1:])
        # A proxy never sees a private, static or final method.
        return Pointcut(lambda point: YES * (point.method.flags & ACCESS == _MODIFIERS.get(word)))

    def _typed(self, place: Place, pattern: str) -> Pointcut:
        return Pointcut(
            lambda point: YES * any(self._has_type(each, pattern) for each in place(self._code, point)),
            lambda points: [points.with_type(place, pattern)],
        )

    def _annotated(self, place: Place, pattern: str) -> Pointcut:
        return Pointcut(
            lambda point: max(self._bears(each, pattern) for each in place(self._code, point)),
            lambda points: [points.with_annotation(place, pattern)],
        )

    def _has_type(self, class_id: str, pattern: str) -> bool:
        classes = self._code.hierarchy.ancestors_of(class_id) if pattern.endswith("+") else [class_id]
        return any(_name_fits(pattern.removesuffix("+"), ids.qualified_name(each)) for each in classes)

    def _bears(self, node_id: str, pattern: str) -> int:
        store = self._code.store
        written = store.node(node_id).annotations
        if not any(_name_fits(pattern, ids.qualified_name(each)) for each in written):
            return NO
        # The index also lists the annotations of a method's parameters.
        own = self._code.store.described(node_id).annotations
        return YES * any(_name_fits(pattern, ids.qualified_name(each.type)) for each in own)


def _negated(part: Pointcut) -> Pointcut:
    return Pointcut(lambda point: YES - part.test(point))


def _any_of(parts: list[Pointcut]) -> Pointcut:
    return Pointcut(
        lambda point: _until(YES, parts, point),
        lambda points: list({id(group): group for part in parts for group in part.narrow(points)}.values()),
    )


def _all_of(parts: list[Pointcut]) -> Pointcut:
    def narrow(points: JoinPoints) -> _Groups:
        """Take the narrowest part. Once few methods are left, they are cheaper to try than another index is to make."""
        fewest = [points.all]
        for part in parts:
            if _size(fewest) > _FEW_METHODS:
                fewest = min(fewest, part.narrow(points), key=_size)
        return fewest

    return Pointcut(lambda point: _until(NO, parts, point), narrow)


def _size(groups: _Groups) -> int:
    return sum(map(len, groups))


def _until(decisive: int, parts: list[Pointcut], point: JoinPoint) -> int:
    result = YES - decisive
    for part in parts:
        if (verdict := part.test(point)) == decisive:
            return decisive
        result = MAYBE if verdict == MAYBE else result
    return result


@lru_cache(maxsize=2**14)
def _name_fits(pattern: str, name: str) -> bool:
    """`*` stands for part of one name, and `..` for any number of packages. Either side may lack its package."""
    if "." not in pattern or "." not in name:
        return fits_pieces(pattern.rpartition(".")[2].split("*"), name.rpartition(".")[2])
    return sequence_fits(
        package_parts(pattern), name.split("."), "", lambda part, word: fits_pieces(part.split("*"), word)
    )


def _parameter_pattern(written: str) -> str:
    """Return the pattern for the simple name of a parameter's type. One that cannot be read fits any type."""
    plain = re.sub(r"<.*>", "", written).replace("...", "[]")
    if written == "..":
        return written
    return plain.rpartition(".")[2] if re.fullmatch(r"[\w.$*\[\]]+", plain) else "*"


def _parameters_fit(patterns: list[str], method: Node) -> int:
    def fits(pattern: str, parameter: str) -> bool:
        return fits_pieces(_parameter_pattern(pattern).split("*"), plain_parameter(parameter))

    if not sequence_fits(patterns, method.parameters, "..", fits):
        return NO
    return MAYBE if any(re.search("[+@!]", each) for each in patterns) else YES
