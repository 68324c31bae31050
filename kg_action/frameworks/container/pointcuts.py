"""Read an AspectJ pointcut, and say whether it picks a method. A designator that is not known may pick any."""

import re
from collections.abc import Callable
from typing import NamedTuple

from kg_action.frameworks.values.classes import simple_name
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.texts import MAYBE, NO, YES, fits_pieces, sequence_fits
from kg_action.graph import ids
from kg_action.graph.model import Node
from kg_action.java.syntax.flags import ACCESS, PROTECTED, PUBLIC
from kg_action.store.receivers import split_type

POINTCUT = ("org.aspectj.lang.annotation.Pointcut",)

_BALANCED = r"(?:[^()]|\((?:[^()]|\([^()]*\))*\))*+"
_TOKEN = re.compile(rf"\s*(?:(&&|\|\||[!()]|(?:and|or|not)\b)|(@?[\w.$]+)\s*\(({_BALANCED})\))")
_EXECUTION = re.compile(r"(?P<head>[^(]*)\((?P<parameters>[^()]*)\)\s*(?:throws.*)?", re.DOTALL)
_OPERATORS = {"and": "&&", "or": "||", "not": "!"}
_MODIFIERS = {"public": PUBLIC, "protected": PROTECTED}
_DEEPEST = 40


class JoinPoint(NamedTuple):
    bean: str
    method: Node


Test = Callable[[JoinPoint], int]


class UnreadPointcut(Exception):
    """The expression is not one that we can read. The message is the part at fault."""


class Pointcuts:
    def __init__(self, code: Code, bean_names: Callable[[str], list[str]]) -> None:
        self._code = code
        self._bean_names = bean_names
        self._named: dict[str, Test] = {}
        self._depth = 0

    def read(self, expression: str, declared_on: Node) -> Test:
        tokens, position = [], 0
        while position < len(expression.rstrip()):
            if not (found := _TOKEN.match(expression, position)):
                raise UnreadPointcut(expression[position:].strip())
            tokens.append((_OPERATORS.get(found[1], found[1] or found[2]), found[3]))
            position = found.end()
        tokens.reverse()
        test = self._joined(tokens, declared_on, "||")
        if tokens:
            raise UnreadPointcut(tokens[-1][0])
        return test

    def _joined(self, tokens: list[tuple[str, str]], owner: Node, operator: str) -> Test:
        parts: list[Test] = []
        while not parts or (tokens and tokens[-1][0] == operator and tokens.pop()):
            parts.append(self._joined(tokens, owner, "&&") if operator == "||" else self._single(tokens, owner))
        return lambda point: _until(YES if operator == "||" else NO, parts, point)

    def _single(self, tokens: list[tuple[str, str]], owner: Node) -> Test:
        if not tokens or self._depth > _DEEPEST:
            raise UnreadPointcut("an unfinished or endless expression")
        name, argument = tokens.pop()
        self._depth += 1
        try:
            if name == "!":
                negated = self._single(tokens, owner)
                return lambda point: YES - negated(point)
            if name == "(":
                inner = self._joined(tokens, owner, "||")
                if tokens and tokens.pop()[0] == ")":
                    return inner
            if argument is None:
                raise UnreadPointcut(name)
            return self._designator(name, argument.strip(), owner)
        finally:
            self._depth -= 1

    def _designator(self, name: str, argument: str, owner: Node) -> Test:
        code = self._code
        # An argument that is the name of a parameter stands for the parameter's type.
        bound = {each.name: split_type(each.type)[0] for each in code.descriptions.declaration(owner.id).parameters}
        pattern = bound.get(argument, argument)
        match name:
            case "execution":
                return self._execution(argument)
            case "within":
                *annotations, cls = pattern.split() or [""]
                return lambda point: self._has_type(ids.owner_of(point.method.id), cls, annotations)
            case "this" | "target":
                return lambda point: self._has_type(point.bean, f"{pattern}+", [])
            case "@annotation":
                return lambda point: self._bears(point.method.id, pattern)
            case "@within":
                return lambda point: self._bears(ids.owner_of(point.method.id), pattern)
            case "@target":
                return lambda point: self._bears(point.bean, pattern)
            case "bean":
                return lambda point: (
                    YES * any(fits_pieces(pattern.split("*"), each) for each in self._bean_names(point.bean))
                )
            case "args":
                listed = [bound.get(each.strip(), each.strip()) for each in argument.split(",") if each.strip()]
                # An argument may be of a subtype of its parameter's type, so only the number can rule a method out.
                counted = [each if each == ".." else "*" for each in listed]
                return lambda point: (
                    _parameters_fit(listed, point.method) or min(MAYBE, _parameters_fit(counted, point.method))
                )
            case "@args" | "if" | "cflow" | "cflowbelow":
                return lambda _: MAYBE
        return self._reference(name, owner)

    def _reference(self, name: str, owner: Node) -> Test:
        code = self._code
        qualifier, _, method = name.rpartition(".")
        lineage = code.classes.lineage(ids.owner_of(owner.id))
        for node in sorted(code.index.named(method)):
            cls = ids.owner_of(node.id)
            is_meant = f".{ids.qualified_name(cls)}".endswith(f".{qualifier}") if qualifier else cls in lineage
            for use in code.annotations.on(node.id, POINTCUT) if is_meant else ():
                if node.id not in self._named:
                    self._named[node.id] = _remembering(self.read("".join(code.texts(use.first("value"))[:1]), node))
                return self._named[node.id]
        raise UnreadPointcut(f"{name}(...)")

    def _execution(self, signature: str) -> Test:
        found = _EXECUTION.fullmatch(signature)
        words = found["head"].split() if found else []
        if not found or len(words) < 2:
            raise UnreadPointcut(signature)
        *modifiers, returns, qualified = words
        cls, _, name = qualified.rpartition(".")
        cls = f"{cls}.*" if cls.endswith(".") else cls  # `shop..*` names any method of any class below the package.
        parameters = [each.strip() for each in found["parameters"].split(",") if each.strip()]
        code = self._code

        def test(point: JoinPoint) -> int:
            method = point.method
            if not fits_pieces(name.split("*"), method.name) or not (fit := _parameters_fit(parameters, method)):
                return NO
            owners = map(ids.owner_of, code.classes.declarations_of(method.id, point.bean))
            if cls and not any(self._has_type(owner, cls, []) for owner in owners):
                return NO
            if returns != "*":
                returned = split_type(code.descriptions.declaration(method.id).type)[0]
                if not (
                    self._has_type(returned, returns.removeprefix("!").partition("<")[0], []) == YES
                ) ^ returns.startswith("!"):
                    return NO
            return min([fit, *(self._has_modifier(method, each) for each in modifiers)])

        return test

    def _has_modifier(self, method: Node, word: str) -> int:
        if word.startswith("!"):
            return YES - self._has_modifier(method, word[1:])
        if word.startswith("@"):
            return self._bears(method.id, word[1:])
        # A proxy never sees a private, static or final method.
        return YES * (self._code.descriptions.declaration(method.id).flags & ACCESS == _MODIFIERS.get(word))

    def _has_type(self, class_id: str, pattern: str, annotations: list[str]) -> int:
        classes = self._code.classes.receivers.ancestors_of(class_id) if pattern.endswith("+") else [class_id]
        fits = any(_name_fits(pattern.removesuffix("+"), ids.qualified_name(each)) for each in classes)
        return min([YES * fits, *(self._bears(class_id, each.removeprefix("@")) for each in annotations)])

    def _bears(self, node_id: str, pattern: str) -> int:
        index = self._code.index
        written = index.annotations_of(index.node(node_id))
        if not any(_name_fits(pattern, ids.qualified_name(each)) for each in written):
            return NO
        # The index also lists the annotations of a method's parameters.
        own = self._code.descriptions.declaration(node_id).annotations
        return YES * any(_name_fits(pattern, ids.qualified_name(each.type)) for each in own)


def _until(decisive: int, parts: list[Test], point: JoinPoint) -> int:
    result = YES - decisive
    for part in parts:
        if (verdict := part(point)) == decisive:
            return decisive
        result = MAYBE if verdict == MAYBE else result
    return result


def _remembering(test: Test) -> Test:
    """Named pointcuts may use each other many times over."""
    verdicts: dict[JoinPoint, int] = {}
    return lambda point: verdicts[point] if point in verdicts else verdicts.setdefault(point, test(point))


def _name_fits(pattern: str, name: str) -> bool:
    """`*` stands for part of one name, and `..` for any number of packages. Either side may lack its package."""
    if "." not in pattern or "." not in name:
        return fits_pieces(pattern.rpartition(".")[2].split("*"), name.rpartition(".")[2])
    parts = ["" if each == "~" else each for each in pattern.replace("$", ".").replace("..", ".~.").split(".")]
    return sequence_fits(parts, name.split("."), "", lambda part, word: fits_pieces(part.split("*"), word))


def _parameters_fit(patterns: list[str], method: Node) -> int:
    def fits(pattern: str, parameter: str) -> bool:
        plain = re.sub(r"<.*>", "", pattern).replace("...", "[]")
        is_open = not re.fullmatch(r"[\w.$*\[\]]+", plain)
        return is_open or fits_pieces(plain.rpartition(".")[2].split("*"), simple_name(parameter.replace("...", "[]")))

    if not sequence_fits(patterns, ids.parameter_types(method.id), "..", fits):
        return NO
    return MAYBE if any(re.search("[+@!]", each) for each in patterns) else YES
