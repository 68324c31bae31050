"""Say what runs when a framework calls a value that it was handed: a lambda, a method reference, or an object."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from kg_action.frameworks.container.builders import files_naming
from kg_action.frameworks.container.injection import returned_by
from kg_action.frameworks.findings import EntryPoint, Finding, Taken
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import Evaluation, Term
from kg_action.frameworks.values.lookups import methods_by_name
from kg_action.graph import ids
from kg_action.graph.description import FunctionValue, Result, This
from kg_action.graph.model import EXTRACTED, INFERRED, METHOD
from kg_action.store.hierarchy import split_type


class Handler(NamedTuple):
    member: str
    function: int = 0  # If this is set, the handler is that lambda of the member.
    taken: Taken | None = None
    provenance: str = EXTRACTED

    def findings(self, kind: str, trigger: str, note: str = "") -> Iterator[Finding]:
        yield EntryPoint(self.member, kind, trigger, note, self.provenance, self.function)
        if self.taken:
            yield self.taken


class Handlers:
    """Each family makes its own, which lasts as long as its search."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._methods = methods_by_name(code)

    def of(self, evaluation: Evaluation, leaf: Term, names: Collection[str]) -> list[Handler]:
        """The value must be followed as far as it can be. Of an object, the methods with these names run."""
        code = self._code
        if type(leaf.value) is FunctionValue:
            return self._of_function(leaf.path, leaf.value.number)
        site = evaluation.site_of(leaf)
        if site and type(leaf.value) is Result and site.call.name == ids.CONSTRUCTOR_NAME:
            anonymous = code.store.flow_of(leaf.path).anonymous_classes.get(leaf.value.call)
            return self.of_class(anonymous or site.call.receiver, names)
        cls = leaf.value.cls if type(leaf.value) is This else split_type(leaf.type)[0]
        if not code.store.declares(cls):
            return []
        if not code.is_abstract(cls):
            return self.of_class(cls, names)
        below = (each for each in code.hierarchy.at_or_below(cls) if not code.is_abstract(each))
        visible = (each for each in below if code.is_visible_from(leaf.path, code.store.node(each).file))
        return [handler._replace(provenance=INFERRED) for each in visible for handler in self.of_class(each, names)]

    def of_class(self, spelt: str, names: Collection[str]) -> list[Handler]:
        cls = split_type(spelt)[0]
        methods = [each for name in names for each in self._methods(cls, name)] if cls else []
        return [Handler(each.id) for each in methods if not each.is_abstract and not each.is_static]

    def implementing(self, types: tuple[str, ...], names: Collection[str]) -> Iterator[Handler]:
        """Yield the classes below one of a library's types, and the lambdas that a method returns as one."""
        code = self._code
        for edge in (edge for name in types for edge in code.store.below(name)):
            for cls in code.hierarchy.at_or_below(edge.source):
                yield from self.of_class(cls, names)
        for path in files_naming(code, types):
            for method in (each for each in code.store.file(path).outline.nodes if each.kind == METHOD):
                if code.hierarchy.is_one_of(code.store.described(method.id).type, types):
                    leaves = (leaf for term in returned_by(code, method) for leaf in code.leaves(term))
                    for leaf in (each for each in leaves if type(each.value) is FunctionValue):
                        yield from self.of(code.evaluation(), leaf, names)

    def _of_function(self, path: str, number: int) -> list[Handler]:
        code, description = self._code, self._code.store.description_of(path)
        function = description.functions[number]
        taken = Taken(function.source, number)
        named = description.call_in(function).targets if function.name else []
        methods = [
            each
            for target in filter(code.store.declares, named)
            for each in code.hierarchy.at_or_below(target)
            if not code.store.node(each).is_abstract and code.is_visible_from(path, code.store.node(each).file)
            if code.hierarchy.may_be(function.receiver, code.store.node(each).owner)
        ]
        provenance = EXTRACTED if len(methods) == 1 else INFERRED
        return [Handler(each, 0, taken, provenance) for each in methods] or [Handler(function.source, number, taken)]
