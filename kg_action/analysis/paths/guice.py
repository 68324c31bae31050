"""Read what Guice's modules bind: `bind(Pay.class).annotatedWith(named("fast")).to(CardPay.class)`."""

from collections.abc import Iterator
from typing import NamedTuple

from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import Site, class_named

NAMED = ("com.google.inject.name.Named",)
BINDING_ANNOTATION = ("com.google.inject.BindingAnnotation",)
_MODULES = ("AbstractModule", "PrivateModule", "Binder")
_LONGEST_CHAIN = 3


class Bound(NamedTuple):
    wanted: str
    qualifier: str  # This is a name, or the class of an annotation. It is empty if there is none.
    given: str


def bindings(code: Code) -> Iterator[Bound]:
    paths = {path for name in _MODULES for path in code.store.files_naming_outside(name) if not code.is_test(path)}
    for site in code.sites("to", bool, paths.__contains__) if paths else ():
        chain: dict[str, Site] = {"to": site}
        while len(chain) < _LONGEST_CHAIN and (before := code.evaluation().site_of(site.receiver)):
            if chain.setdefault(before.call.name, site := before) is not before:
                break
        wanted, given = (
            class_named(chain[each].argument(0).value) if each in chain else None for each in ("bind", "to")
        )
        if wanted and given:
            yield Bound(wanted, _qualifier(code, chain["annotatedWith"]) if "annotatedWith" in chain else "", given)


def _qualifier(code: Code, site: Site) -> str:
    named = code.evaluation().site_of(site.argument(0))
    return code.spelt(named.argument(0)) if named else class_named(site.argument(0).value) or "?"
