"""Give the rules their view of the project: annotations, classes, values and call sites."""

from collections.abc import Callable, Container, Iterator
from typing import TypeVar

from kg_action.frameworks.values.annotations import Annotations
from kg_action.frameworks.values.evaluation import Evaluation, Site, Term, class_named, constant_name
from kg_action.frameworks.values.texts import UNKNOWN, shown
from kg_action.graph import ids
from kg_action.graph.description import DescribedCall
from kg_action.graph.model import AMBIGUOUS, METHOD, Node
from kg_action.graph.references import Binding
from kg_action.settings import Settings
from kg_action.store.dispatch import OUTSIDE, Dispatch
from kg_action.store.hierarchy import Hierarchy, simple_name
from kg_action.store.store import Store

_T = TypeVar("_T")
_COLLECTIONS = ("java.util.Map", "java.util.Collection")
_MOST_WRAPPERS = 6
_MOST_ORIGINS = 20_000


class Code:
    def __init__(self, store: Store, settings: Settings) -> None:
        self.store = store
        self.settings = settings
        self.is_test = store.is_test
        self.hierarchy = Hierarchy(store)
        self.dispatch = Dispatch(store, self.hierarchy)
        self.annotations = Annotations(store, self.hierarchy)

    def module_of(self, path: str) -> str:
        return self.store.modules.module_of(path).folder

    def is_visible_from(self, source: str, target: str) -> bool:
        """Say whether a framework may lead from one file to another. A test's beans serve only the tests beside it."""
        if not self.is_test(target):
            return True
        one, other = (path.rpartition("/")[0] + "/" for path in (source, target))
        return self.is_test(source) and (one.startswith(other) or other.startswith(one))

    def evaluation(self) -> Evaluation:
        return Evaluation(self.store)

    def texts(self, term: Term) -> list[str]:
        return self.evaluation().texts(term)

    def spelt(self, element: Term) -> str:
        """Spell an annotation's argument for a reader. What has no text, such as an enum constant, goes by its name."""
        spelt = []
        for item in element.items():
            name = constant_name(item.value) or simple_name(class_named(item.value) or "")
            spelt += [name if text == UNKNOWN and name else shown(text) for text in self.texts(item)]
        return ",".join(spelt)

    def leaves(self, term: Term) -> list[Term]:
        return list(self.evaluation().leaves(term))

    def is_abstract(self, node_id: str) -> bool:
        node = self.store.node(node_id)
        return node.kind == "interface" or node.is_abstract

    def annotated_methods(self, wanted: tuple[str, ...]) -> list[Node]:
        """Return the methods that may bear one of these or inherit it, without abstract ones that are implemented."""
        bearers = (node for node in self.annotations.bearers(wanted) if node.kind == METHOD)
        methods = {each: self.store.node(each) for node in bearers for each in self.hierarchy.at_or_below(node.id)}
        return [node for node in methods.values() if not (self.store.below(node.id) and self.is_abstract(node.id))]

    def declarations_of(self, method: Node) -> list[str]:
        return self.hierarchy.declarations_of(method.id, method.owner)

    def overrides(self, classes: tuple[str, ...], name: str, arity: int) -> list[Node]:
        """Return the project's implementations of a framework's method."""
        named = (node for node in self.store.named(name) if node.kind == METHOD and not node.implicit)
        return [
            node
            for node in named
            if len(node.parameters) == arity
            and self.hierarchy.is_one_of(node.owner, classes)
            and not self.is_abstract(node.id)
            and not self._is_mere_overload(node)
        ]

    def sites_on(self, classes: tuple[str, ...], name: str) -> list[Site]:
        return self.sites(name, lambda binding: self.hierarchy.is_one_of(binding.receiver, classes))

    def sites(self, name: str, accepts: Callable[[Binding], bool], in_file: Callable[[str], bool] = bool) -> list[Site]:
        """Return the calls of a method of that name, or of the constructors of a class of that name."""
        calls = self.store.calls_named(name, accepts, in_file)
        return [site for file, binding, places in calls for site in self._sites_of(file.path, binding, set(places))]

    def calls_on_result_of(self, made: Site, names: Container[str]) -> list[Site]:
        """Return the calls of these names that a member makes on an object which it created, in their order."""
        description, evaluation = self.store.description_of(made.path), self.evaluation()
        numbers = description.call_numbers.items()
        calls = map(description.call, sorted(each for (name, _), found in numbers if name in names for each in found))
        sites = (Site(made.path, call, made.passed) for call in calls if call.source == made.call.source)
        return [
            site
            for site in sites
            if any(each and each.call is made.call for each in map(evaluation.site_of, self.leaves(site.receiver)))
        ]

    def origins(self, site: Site, evaluate: Callable[[Evaluation, Site], _T]) -> Iterator[tuple[Site, _T]]:
        """Evaluate what a call is given. Where that is a parameter, do so again for each call of the method around it.

        Yield the outermost call, which is the one that decides the value, with the result.
        """
        waiting = [(site, site)]
        for inner, outer in waiting:
            evaluation, member = self.evaluation(), outer.call.source
            result = evaluate(evaluation, inner)
            may_go_on = (
                len(inner.passed) < _MOST_WRAPPERS and len(waiting) < _MOST_ORIGINS and member not in inner.passed
            )
            callers = self._calls_of(member) if member in evaluation.open_members and may_go_on else []
            if not callers:
                yield outer, result
            waiting += [(inner._replace(passed={**inner.passed, member: caller}), caller) for caller in callers]

    def _is_mere_overload(self, method: Node) -> bool:
        """A library's signatures are unknown, so of several overloads the one that says @Override is taken for its."""

        def is_known_to_override(each: Node) -> bool:
            return any(
                edge.provenance != AMBIGUOUS
                for edge in (*self.store.above(each.id), *self.store.above_outside(each.id))
            )

        namesakes = self.hierarchy.methods(method.owner, [method.name])
        return not is_known_to_override(method) and any(map(is_known_to_override, namesakes))

    def _calls_of(self, member: str) -> list[Site]:
        """Whoever uses a collection may run one implementation's methods, and none means to send anything by that."""
        if self.store.above(member) and self.hierarchy.is_one_of(self.store.node(member).owner, _COLLECTIONS):
            return []
        ways = (calls for calls in self.dispatch.incoming(member) if calls.way != OUTSIDE)
        by_file: dict[tuple[str, Binding], set[tuple[str, int]]] = {}
        for binding, places in (each for calls in ways for each in calls.found):
            for place in places:
                by_file.setdefault((self.store.node(place[0]).file, binding), set()).add(place)
        return [site for (path, binding), places in by_file.items() for site in self._sites_of(path, binding, places)]

    def _sites_of(self, path: str, binding: Binding, places: set[tuple[str, int]]) -> list[Site]:
        """A method reference passes nothing that can be seen, so it is a call without arguments."""
        is_constructor = ids.member_key(binding.target).startswith(ids.CONSTRUCTOR_NAME)
        name = ids.CONSTRUCTOR_NAME if is_constructor else binding.name
        description = self.store.description_of(path)
        sites = []
        for source, line in sorted(places):
            calls = [call for call in description.calls_at(name, line) if call.source == source]
            reference = DescribedCall(source, line, name, binding.receiver, None, [], [], [binding.target])
            sites += [Site(path, call) for call in calls if binding.target in call.targets] or [Site(path, reference)]
        return sites
