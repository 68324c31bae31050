"""Work out the prefixes that a configuration puts before the routes of Spring's controllers.

The first prefix that fits wins. A lambda is understood if it is one expression that asks for the class's annotations,
supertypes, package or name. A request may leave a prefix out, as a test does that sets up one controller.
"""

from collections.abc import Iterator
from typing import NamedTuple

from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import Site, Term
from kg_action.frameworks.values.texts import NO, UNKNOWN, YES
from kg_action.frameworks.web.applications import Configurations
from kg_action.frameworks.web.class_predicates import ClassPredicates
from kg_action.graph import ids
from kg_action.graph.references import UNKNOWN_CLASS, Binding
from kg_action.store.files import grouped


class _Rule(NamedTuple):
    prefix: Term
    predicate: Term


class PathPrefixes:
    def __init__(self, code: Code) -> None:
        self._code = code
        added = (site for site in code.sites("addPathPrefix", _is_springs) if len(site.call.arguments) == 2)
        in_order = sorted(added, key=lambda site: (site.path, site.call.line))
        rules = [(site.path, _Rule(site.argument(0), site.argument(1))) for site in in_order]
        rules += [
            (site.path, rule) for site in code.sites("setPathPrefixes", _is_springs) for rule in self._in_map(site)
        ]
        self._rules = grouped(rules)
        self._configurations = Configurations(code, self._rules)

    def of(self, controller: str) -> list[str]:
        """Return a controller's prefixes. It has several if several applications serve it."""
        for paths in self._configurations.around(self._code.store.node(controller).file):
            by_module = grouped((self._code.module_of(path), rule) for path in paths for rule in self._rules[path])
            if prefixes := [each for rules in by_module.values() for each in self._first_that_fits(rules, controller)]:
                return list(dict.fromkeys(prefixes))
        return [""]

    def _first_that_fits(self, rules: list[_Rule], controller: str) -> list[str]:
        for prefix, predicate in rules:
            verdict = ClassPredicates(self._code, controller).judge(predicate)
            if verdict != NO:
                return self._code.texts(prefix) if verdict == YES else [UNKNOWN]
        return []

    def _in_map(self, site: Site) -> Iterator[_Rule]:
        """Read the pairs of `Map.of`, or those that the member puts into a new map."""
        evaluation, unknown = self._code.evaluation(), Term(site.path, None)
        for made in map(evaluation.site_of, evaluation.leaves(site.argument(0))):
            if made and made.call.name in ("of", "singletonMap"):
                places = range(0, len(made.call.arguments), 2)
                yield from (_Rule(made.argument(place), made.argument(place + 1)) for place in places)
            elif made and (puts := self._code.calls_on_result_of(made, ("put",))):
                yield from (_Rule(put.argument(0), put.argument(1)) for put in puts)
            else:
                yield _Rule(unknown, unknown)


def _is_springs(binding: Binding) -> bool:
    return ids.is_library_member(binding.target) or binding.target.startswith(UNKNOWN_CLASS)
