"""Find the declarations that use one, as lazily as will do: most are settled by their first user."""

from collections.abc import Iterator
from typing import NamedTuple

from kg_action.analysis.view import View
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, FIELD, METHOD, Node
from kg_action.store.dispatch import DISPATCH

TESTS = ""  # This stands for any user in the test sources, whose files need then not be read.


class User(NamedTuple):
    id: str  # This is a type or a member. Whatever stands in a local class counts for the member around that.
    is_certain: bool = True


_IN_TESTS = User(TESTS)


class Users:
    def __init__(self, view: View) -> None:
        self._view = view
        self._store = view.store

    def of(self, node: Node) -> Iterator[User]:
        """A declaration does not use itself, and nor does anything inside it."""
        for user in self._of_type(node) if node.is_type else self._of_member(node):
            if not is_inside(user.id, node):
                yield user

    def through_supertypes(self, method: Node) -> Iterator[User]:
        if method.kind == METHOD and self._store.overrides_anything(method):
            for calls in self._view.dispatch.through_overridden(method.id):
                for binding, places in calls.found if calls.way == DISPATCH else ():
                    for source, _ in places:
                        yield self._user(source, method, is_certain=binding.provenance != AMBIGUOUS)

    def parts_of(self, cls: Node) -> Iterator[Node]:
        """Yield a type, its members and fields, and likewise its member types."""
        file, types = self._store.file(cls.file), [cls]
        for each in types:
            yield each
            yield from file.members.get(each.id, ())
            yield from file.fields.get(each.id, ())
            types += file.member_types.get(each.id, ())

    def _of_type(self, cls: Node) -> Iterator[User]:
        for part in self.parts_of(cls):
            yield from self._naming(part)

    def _of_member(self, member: Node) -> Iterator[User]:
        yield from self._naming(member, with_generated=member.kind != FIELD)
        if member.kind == FIELD:
            yield from self._through_generated(member)
        elif member.kind == METHOD:
            yield from self.through_supertypes(member)
            # A method that only its overrides' callers or a lambda need still cannot go.
            for each in self._view.hierarchy.at_or_below(member.id):
                yield from self._naming(self._store.node(each), member) if each != member.id else ()
                yield from (
                    self._user(function.source, member) for function in self._store.functions_implementing(each)
                )

    def _through_generated(self, field: Node) -> Iterator[User]:
        """A call of `values()` names no constant, so it only leaves them in doubt."""
        references = self._store.references_of(field.file).to(field.id)
        for source in {source for binding, places in references if binding.is_implicit for source, _ in places}:
            member = self._store.node(source)
            if not member.implicit:
                yield self._user(source, field)
            elif not (member.is_static and member.name in ("values", "valueOf")):
                users = (*self._naming(member), *self.through_supertypes(member))
                yield from (each for each in users if each.id == TESTS or not self._store.node(each.id).implicit)

    def _naming(self, node: Node, judged: Node | None = None, *, with_generated: bool = True) -> Iterator[User]:
        store, paths = self._store, self._store.files_referring_to(node.id)
        if not store.is_test((judged or node).file):
            every, paths = len(paths), [path for path in paths if not store.is_test(path)]
            yield from [_IN_TESTS] * (len(paths) < every)
        for path in paths:
            for binding, places in store.references_of(path).to(node.id):
                if with_generated or not binding.is_implicit:
                    for source, _ in places:
                        yield User(_outermost(source), binding.provenance != AMBIGUOUS)

    def _user(self, source: str, used: Node, *, is_certain: bool = True) -> User:
        store = self._store
        is_of_tests = store.is_test(store.path_of_type(ids.named_type(source))) and not store.is_test(used.file)
        return _IN_TESTS if is_of_tests else User(_outermost(source), is_certain)


def is_inside(node_id: str, whole: Node) -> bool:
    if not whole.is_type:
        return node_id == whole.id or (whole.kind == FIELD and node_id == ids.initializer_of(whole.id))
    name, _, copy = ids.named_type(node_id).partition("@")
    own_name, _, own_copy = whole.id.partition("@")
    return copy == own_copy and f"{name}.".startswith(f"{own_name}.")


def _outermost(source: str) -> str:
    cls, mark, member = source.partition("#")
    return cls + mark + member.partition("/")[0]
