"""Find the methods of beans that may fit a part of a pointcut, without trying the others."""

from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import NamedTuple

from kg_action.frameworks.container.beans import component_names
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.texts import ANY_WORDS, UNKNOWN, TextIndex, Words
from kg_action.graph import ids
from kg_action.graph.model import Node
from kg_action.store.hierarchy import simple_name, split_type


class JoinPoint(NamedTuple):
    bean: str
    method: Node


# A place gives the classes or methods that stand there for a join point, such as its bean or what it returns.
Place = Callable[[Code, JoinPoint], Iterable[str]]
# A reading gives the keys of what stands in a place, such as its name or the names of its annotations.
_Reading = Callable[[Code, str], Iterable[Words]]


def its_method(code: Code, point: JoinPoint) -> list[str]:
    return [point.method.id]


def its_bean(code: Code, point: JoinPoint) -> list[str]:
    return [point.bean]


def its_owner(code: Code, point: JoinPoint) -> list[str]:
    return [point.method.owner]


def its_declarers(code: Code, point: JoinPoint) -> Iterable[str]:
    return map(ids.owner_of, code.hierarchy.declarations_of(point.method.id, point.bean))


def its_result(code: Code, point: JoinPoint) -> list[str]:
    return [split_type(code.store.described(point.method.id).type)[0]]


class JoinPoints:
    """Each look-up returns all the methods that fit a pattern, and perhaps a few that do not."""

    def __init__(self, code: Code, beans: list[str]) -> None:
        self._code = code
        self._beans = beans
        self._index = cache(self._make_index)
        self._look_up = cache(self._find)

    @cached_property
    def all(self) -> list[JoinPoint]:
        methods = ((bean, each) for bean in self._beans for each in self._code.hierarchy.methods(bean))
        return [JoinPoint(bean, each) for bean, each in methods if not each.is_static and not each.implicit]

    def with_name(self, pattern: str) -> list[JoinPoint]:
        return self.all if pattern == "*" else self._look_up(its_method, _method_name, _words([pattern]))

    def with_parameters(self, patterns: list[str]) -> list[JoinPoint]:
        return self.all if patterns == [".."] else self._look_up(its_method, _parameters, _words(patterns, ".."))

    def with_bean_name(self, pattern: str) -> list[JoinPoint]:
        return self._look_up(its_bean, _bean_names, _words([pattern]))

    def with_type(self, place: Place, pattern: str) -> list[JoinPoint]:
        reading = _ancestors if pattern.endswith("+") else _class_name
        return self._look_up(place, reading, *_keys_of_pattern(pattern.removesuffix("+")))

    def with_annotation(self, place: Place, pattern: str) -> list[JoinPoint]:
        return self._look_up(place, _annotations, *_keys_of_pattern(pattern))

    def _find(self, place: Place, reading: _Reading, *keys: Words) -> list[JoinPoint]:
        return self._index(place, reading).find(*keys)

    def _make_index(self, place: Place, reading: _Reading) -> TextIndex[JoinPoint]:
        code = self._code
        keys_of = cache(lambda node_id: list(reading(code, node_id)))
        return TextIndex((key, point) for point in self.all for each in place(code, point) for key in keys_of(each))


def package_parts(pattern: str) -> list[str]:
    """Split the pattern of a qualified name. An empty part stands for any number of packages."""
    return ["" if each == "~" else each for each in pattern.replace("$", ".").replace("..", ".~.").split(".")]


def plain_parameter(spelt: str) -> str:
    return simple_name(spelt.replace("...", "[]"))


def _words(patterns: Iterable[str], any_number: str | None = None) -> Words:
    return tuple(ANY_WORDS if each == any_number else each.replace("*", UNKNOWN) for each in patterns)


def _keys_of_pattern(pattern: str) -> tuple[Words, Words]:
    """Where the pattern or the name lacks its package, only their last parts are compared."""
    parts = _words(package_parts(pattern), "") if "." in pattern else (ANY_WORDS, *_words([pattern]))
    return ("qualified", *parts), ("simple", *_words([pattern.rpartition(".")[2]]))


def _class_name(code: Code, class_id: str) -> list[Words]:
    name = ids.qualified_name(class_id)
    return [("qualified" if "." in name else "simple", *name.split("."))]


def _ancestors(code: Code, class_id: str) -> list[Words]:
    return [key for each in code.hierarchy.ancestors_of(class_id) for key in _class_name(code, each)]


def _annotations(code: Code, node_id: str) -> list[Words]:
    return [key for each in code.store.node(node_id).annotations for key in _class_name(code, each)]


def _method_name(code: Code, method_id: str) -> list[Words]:
    return [(code.store.node(method_id).name,)]


def _parameters(code: Code, method_id: str) -> list[Words]:
    return [tuple(map(plain_parameter, ids.parameter_types(method_id)))]


def _bean_names(code: Code, class_id: str) -> list[Words]:
    return [(name,) for name in component_names(code, class_id)]
