"""List the entry points of a kind, with those that only a library's calls explain.

Those are no part of the wiring, since every file must be read for them, and no row rests on them.
"""

import hashlib
from collections.abc import Iterator
from functools import cache, partial
from weakref import WeakKeyDictionary

from kg_action.analysis.paths.callbacks import Callbacks
from kg_action.analysis.paths.origins import Origins
from kg_action.analysis.paths.program import Program
from kg_action.frameworks.container.beans import bean_methods
from kg_action.frameworks.container.callbacks import callback_at, lambda_callback
from kg_action.frameworks.findings import EntryPoint, Family, Finding
from kg_action.frameworks.saving import findings_of
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.wiring import Wiring
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS
from kg_action.settings import CALLBACK
from kg_action.store.files import grouped

_ByFile = dict[str, list[EntryPoint]]
_KNOWN: "WeakKeyDictionary[Wiring, dict[str, _ByFile]]" = WeakKeyDictionary()


def entry_points_by_file(wiring: Wiring, kind: str) -> _ByFile:
    """A project may have thousands, so their files are found without being read."""
    known = _KNOWN.setdefault(wiring, {})
    if kind not in known:
        entries = [each for each in wiring.entry_points() if each.kind == kind]
        entries += find_callbacks(wiring) if kind == CALLBACK else ()
        path_of = cache(wiring.code.store.path_of_type)
        known[kind] = grouped((path_of(ids.named_type(each.member)), each) for each in entries)
    return known[kind]


def find_callbacks(wiring: Wiring) -> list[EntryPoint]:
    paths = hashlib.sha1(ascii(list(wiring.code.store.paths)).encode()).hexdigest()
    found = findings_of(wiring.code, Family("callbacks", partial(_find, wiring)), wiring.surroundings + paths)
    explained = {(entry.member, entry.function) for entry in wiring.entry_points()}
    return [
        each for own in found.entry_points.values() for each in own if (each.member, each.function) not in explained
    ]


def _find(wiring: Wiring, code: Code) -> Iterator[Finding]:
    store = code.store
    for file in (store.file(path) for path in store.paths if not store.is_test(path)):
        methods = (each for each in file.outline.nodes if each.id in file.with_edges_up and not each.is_local)
        yield from (each for method in methods if (each := callback_at(code, method)) and each.provenance != AMBIGUOUS)
    # Of all lambdas and anonymous classes, only those of @Bean methods are looked at.
    program = Program(wiring)
    callbacks = Callbacks(program, Origins(program).container)
    for maker in (each for each in bean_methods(code) if not store.is_test(each.file)):
        flow = program.flow(maker.file)
        for number in flow.functions_of(maker.id):
            if callbacks.of_function(maker.file, number).is_registered:
                yield lambda_callback(flow.description.functions[number], number)
        for cls in filter(None, map(flow.anonymous_classes.get, flow.calls_of(maker.id))):
            for entry in filter(None, (callback_at(code, each) for each in store.members(cls))):
                runners = callbacks.of_method(entry.member)
                yield from [entry] * (runners.is_registered or runners.is_bean)
