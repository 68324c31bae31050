"""Find the uses of types and fields that are gone or out of reach. To the resolver, a missing type is a library's."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cached_property

from kg_action.analysis.changes import MOVED, REMOVED, Change
from kg_action.analysis.names import short_name
from kg_action.analysis.review.model import Broken
from kg_action.analysis.review.schemas import SCHEMAS
from kg_action.analysis.view import View
from kg_action.extract.mentions import IN_PACKAGE
from kg_action.frameworks.data.repositories import may_inherit
from kg_action.graph import ids
from kg_action.graph.flags import ACCESS, PRIVATE
from kg_action.graph.flaws import Cause
from kg_action.graph.model import CALLS, EXTRACTED, FIELD, OVERRIDES, Node
from kg_action.graph.references import JDK, LIBRARY, PROJECT, READS, USES, WRITES, Binding, Places
from kg_action.project.inputs import is_build_file
from kg_action.snapshot.differences import differing_paths
from kg_action.snapshot.inputs import is_code
from kg_action.store.text_search import TextSearch

_SCHEMAS = (*SCHEMAS, ".g4")  # Classes are generated from these.
_DOCUMENTS = (".yaml", ".yml", ".json")
_OPEN_API = re.compile(r"""(?:openapi|swagger)["']?\s*:\s*["']?\d""")


class Names:
    """`merged` gives the branch that was merged into the base, if any. A name may have had its meaning there."""

    def __init__(
        self,
        changes: Sequence[Change],
        successors: Container[str],
        merged: Callable[[], View | None],
        *,
        base: View,
        head: View,
    ) -> None:
        self._changes = changes
        self._successors = successors
        self._merged = merged
        self._base = base
        self._head = head

    def broken_in(self, paths: list[str]) -> Iterator[Broken]:
        store = self._head.store
        for path in paths:
            known = self._base.store.references_of(path).targets if path in self._base.store.paths else ()
            for binding, places in store.references_of(path).references().items():
                if binding.use == USES and binding.origin == LIBRARY:
                    if self._is_gone(path, binding, is_new=binding.target not in known):
                        yield from self._at(places, Cause.MISSING, binding.name)
                elif binding.origin == PROJECT and binding.use == CALLS and self._is_lost_query(binding):
                    yield from self._at(places, Cause.MISSING, short_name(binding.target).removesuffix("(?)"))
        for node, status, is_in_body in self._changes:
            if status != REMOVED and not is_in_body and (node.is_type or node.kind == FIELD):
                yield from self._out_of_reach(node, status)

    def _at(self, places: Places, cause: Cause, subject: str) -> Iterator[Broken]:
        return (Broken(self._head.store.node(source), line, cause, subject) for source, line in places)

    def _is_gone(self, path: str, binding: Binding, *, is_new: bool) -> bool:
        store, target = self._head.store, binding.target
        file = store.whole_file(path)
        is_qualified = target[:1].islower()
        if not is_qualified and store.wildcards_from_outside(file):
            return False
        # Its package may have gone with it, so this looks for the one above.
        around = ids.package_of(target).rpartition(".")[0] or ids.package_of(target)
        is_suspect = is_new and (not is_qualified or store.is_mentioned(IN_PACKAGE + around))
        for earlier in (lambda: self._base, self._merged if is_suspect else lambda: None):
            if (view := earlier()) and (meant := self._meaning(view, path, binding)):
                if meant.origin == PROJECT:
                    return not self.may_be_elsewhere(meant.target)
                # A member class of a library's needs no import where it is inherited.
                return not any(
                    edge.relation != OVERRIDES and not edge.target.startswith("java.") for edge in file.outline.outside
                )
        return False

    def _meaning(self, view: View, path: str, binding: Binding) -> Binding | None:
        """Return what the name meant in an earlier version, if that was more than it means now."""
        store, target = view.store, binding.target
        package = self._head.store.file(path).outline.package
        for each in (target, f"{package}.{target}", *(f"{each}.{target}" for each in self._wildcards(path))):
            if store.declares(each):
                return binding._replace(target=each, origin=PROJECT)
        bindings = store.references_of(path).references() if path in store.paths and not target[:1].islower() else ()
        known = (each for each in bindings if each.use == USES and each.target.endswith(f".{target}"))
        return next((each for each in known if each.origin in (PROJECT, JDK) or each.target[:1].islower()), None)

    def _wildcards(self, path: str) -> Sequence[str]:
        return self._head.store.description_of(path).wildcard_imports

    def may_be_elsewhere(self, type_id: str) -> bool:
        """The class may now be written in another language, generated, left out by the settings, or in a library."""
        head, name = self._head, ids.type_name(type_id)
        if head.store.declares(type_id) or type_id in self._successors:
            return False  # Only its import is gone, or it is known under another name.
        outer = ids.declaring_type(type_id)
        if head.store.declares(outer) and outer:
            return head.store.node(outer).file in head.store.problems
        sources = head.require_sources()
        unread = [path for path in (*head.store.problems, *sources.other_code) if is_code(path)]
        is_generated = self._is_in_a_schema(re.sub(r"(?:OrBuilder|Grpc|OuterClass|Api)\Z", "", name))
        return bool(sources.search_in(unread).holding([(name, name)])) or is_generated or self._has_new_build

    def _is_in_a_schema(self, word: str) -> bool:
        paths = self._schemas.with_text(word)
        return any(each.endswith(_SCHEMAS) or _OPEN_API.search(self._schemas.text_of(each)) for each in paths)

    @cached_property
    def _differing(self) -> list[str]:
        old, new = (view.require_sources().snapshot for view in (self._base, self._head))
        return [each.removeprefix(new.project.prefix) for each in differing_paths(old, new)]

    @cached_property
    def _schemas(self) -> TextSearch:
        paths = [each for each in self._differing if each.endswith(_SCHEMAS + _DOCUMENTS)]
        return self._head.require_sources().search_in(paths)

    @cached_property
    def _has_new_build(self) -> bool:
        return any(is_build_file(each) or each.endswith((".toml", "gradle.properties")) for each in self._differing)

    def _is_lost_query(self, binding: Binding) -> bool:
        """A call that fits nothing is taken for a library's if one is above its class. Spring Data's are known."""
        cls, name = ids.owner_of(binding.target), binding.name
        return (
            ids.is_library_member(binding.target)
            and not may_inherit(self._head.wiring.code, cls, name)
            and not self._base.store.references_to(binding.target, CALLS)
            and not any(
                self._head.store.node(each).file in self._head.store.problems
                for each in self._head.hierarchy.lineage(cls)
            )
        )

    def _out_of_reach(self, node: Node, status: str) -> Iterator[Broken]:
        store, before = self._head.store, self._base.store
        is_narrowed = before.declares(node.id) and node.flags & ACCESS in (0, PRIVATE) and not node.is_local
        found = (
            each for use in ((USES,) if node.is_type else (READS, WRITES)) for each in store.references_to(node.id, use)
        )
        for binding, places in found if status == MOVED or is_narrowed else ():
            path = store.node(places[0][0]).file
            if binding.provenance != EXTRACTED or binding.is_implicit or path == node.file:
                continue
            is_near = store.file(path).outline.package == store.file(node.file).outline.package
            if is_narrowed and (node.flags & PRIVATE or not is_near):
                yield from self._at(places, Cause.ACCESS, short_name(node.id))
            elif status == MOVED and before.modules.can_see(path, before.node(node.id).file):
                is_seen = store.modules.can_see(path, node.file)
                yield from () if is_seen else self._at(places, Cause.OUT_OF_SIGHT, short_name(node.id))
