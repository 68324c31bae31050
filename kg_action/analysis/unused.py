"""Say which declarations nothing uses, which only tests use, and which only unused code uses.

This is the safe reading: a declaration with a doubt is never called unused, and nor is anything that it uses.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple
from weakref import WeakKeyDictionary, proxy

from kg_action.analysis.doubts import Doubts
from kg_action.analysis.gaps import in_missing_code, unresolved_namesakes
from kg_action.analysis.names import short_name
from kg_action.analysis.reflection import SERIALIZATION, is_launched
from kg_action.analysis.unkeyed import WiringAnswers
from kg_action.analysis.unused_notes import Notes, Standing
from kg_action.analysis.users import TESTS, Users, is_inside
from kg_action.analysis.view import View
from kg_action.cancellation import stop_if_cancelled
from kg_action.graph import ids
from kg_action.graph.flags import PRIVATE
from kg_action.graph.model import AMBIGUOUS, CONSTRUCTOR, FILE, INITIALIZER, METHOD, Node
from kg_action.wording import listed

UNUSED = "unused"
ONLY_TESTS = "only_tests"
ONLY_UNUSED = "only_unused"  # It has users, and all of them are unused in turn.
DOUBTFUL = "doubtful"
# These two are standings, and no verdicts.
_IN_USE = "in_use"
_HAS_USERS = "has_users"  # It is in use if one of them is needed.
_LARGE_PART = 0.2  # A question is large if it names this many declarations for each production file.
_WORTH_AN_INDEX = 1000  # A question about this many declarations searches for very many names.


class Verdict(NamedTuple):
    node: Node
    kind: str
    doubt: str = ""


class Usage:
    """Judge the declarations of one view. Each is judged when it is first asked about."""

    def __init__(self, view: View, *, is_kept: bool) -> None:
        self._view = view
        self._store = view.store
        self._users = Users(view)
        self._wired = WiringAnswers(view)
        self.notes = Notes(view, self._wired, are_kept=is_kept)
        self._anywhere = Doubts(view, self._wired)
        self._in_production = Doubts(view, self._wired, self._is_production)
        self.searched = view.require_sources().in_resources_and_scripts
        self._is_needed: dict[str, bool] = {TESTS: True}
        self._verdict = cache(self._judge)
        # This is only asked for the sake of the node's own file, whose notes then have its keys.
        self._is_run = cache(self._decide_run)

    def verdicts(self, nodes: Iterable[Node]) -> Iterator[Verdict]:
        """Judge some declarations and all inside them, and leave out what is in use. A type stands for its parts."""
        waiting: list[tuple[Node, str | None]] = [(node, None) for node in nodes]
        for node, around in waiting:
            stop_if_cancelled()
            verdict = self._verdict(node)
            if verdict and not (around == ONLY_TESTS and verdict.kind in (ONLY_TESTS, DOUBTFUL)):
                yield verdict
            if node.is_type and not (verdict and verdict.kind in (UNUSED, ONLY_UNUSED)):
                file = self._store.file(node.file)
                parts = (
                    each for group in (file.members, file.fields, file.member_types) for each in group.get(node.id, ())
                )
                kind = around if around == ONLY_TESTS else verdict and verdict.kind
                waiting += [(each, kind) for each in parts if not each.implicit and each.kind != INITIALIZER]

    def _judge(self, node: Node) -> Verdict | None:
        kind, doubt = self.notes.standing(node, self._standing)
        if kind == _IN_USE:
            return None
        if kind == _HAS_USERS:
            return None if self._needs(node.id) else Verdict(node, ONLY_UNUSED)
        doubt = doubt or self._obligation(node, kind == ONLY_TESTS)
        return Verdict(node, DOUBTFUL if doubt else kind, doubt)

    def _standing(self, node: Node) -> Standing:
        if self._overrides_outside(node):
            return _IN_USE, ""
        has_tests = has_guesses = False
        for user in self._users.of(node):
            if user.id == TESTS:
                has_tests = True
            elif not user.is_certain:
                has_guesses = True
            else:
                return _IN_USE if has_tests else _HAS_USERS, ""
        if self._is_run(node):
            return _IN_USE, ""
        if has_guesses:
            return DOUBTFUL, "An ambiguous use of its name may be of this one."
        return ONLY_TESTS if has_tests else UNUSED, self._doubt(node, has_tests)

    def _obligation(self, node: Node, has_tests: bool) -> str:
        """An override cannot go, or be left to the tests, while the method above it is in use."""
        for parent in reversed(self._view.hierarchy.all_above(node.id)) if node.kind == METHOD else ():
            verdict = self._verdict(self._store.node(parent))
            if not verdict or verdict.kind == DOUBTFUL or (verdict.kind == ONLY_TESTS and not has_tests):
                return f"It overrides {short_name(parent)}, which may be in use."
        return ""

    def _needs(self, start: str) -> bool:
        """Search back through the users for a test, or for something that a framework may run."""
        known = self._is_needed
        if start in known:
            return known[start]
        trail, seen = [(start, self.notes.supports(start, self._supports))], {start}
        while trail:
            following = next(trail[-1][1], None)
            if following is None:
                trail.pop()
            elif known.get(following):
                known.update((each, True) for each, _ in trail)
                return True
            elif following not in seen and following not in known:
                seen.add(following)
                trail.append((following, self.notes.supports(following, self._supports)))
        known.update(dict.fromkeys(seen, False))
        return False

    def _supports(self, node_id: str) -> Iterator[str]:
        """Yield the declarations of which any one, if it is needed, makes this one needed."""
        node = self._store.node(node_id)
        if node.kind == FILE or not self._store.declares(node_id):
            yield TESTS
            return
        if node.kind == INITIALIZER:
            field = ids.field_of_initializer(node_id)
            yield field if field and self._store.node(field).is_constant else node.owner
            return
        if node.is_member and (node.implicit or self._overrides_outside(node)):
            yield node.owner
            return
        yield from (user.id for user in self._users.of(node))
        if node.is_type:
            yield from [TESTS] * bool(self._is_run(node) or self._doubt(node, False))
        elif self._is_run(node) or self._doubt(node, False):
            yield node.owner  # Nothing can run a member of a class that is never loaded.
        elif node.kind == METHOD:
            yield from self._view.hierarchy.all_above(node_id)

    def _overrides_outside(self, node: Node) -> bool:
        """The JDK or a library may call such a method on any object that it is given."""
        if node.kind != METHOD or not self._store.overrides_anything(node):
            return False
        return any(each != AMBIGUOUS for each in self._view.hierarchy.overridden_outside(node.id).values())

    def _decide_run(self, node: Node) -> bool:
        """Say whether the JVM, a framework or the language's habits are known to need a declaration."""
        view, roles = self._view, self._anywhere.roles
        if node.is_type:
            # A container injects a bean wherever one of its supertypes is asked for.
            is_injected = roles.is_bean(node) and len(view.hierarchy.ancestors_of(node.id)) > 1
            return is_injected or roles.is_configuration(node) or any(map(self._is_started, self._users.parts_of(node)))
        if node.name in SERIALIZATION or roles.is_used_by_framework(node) or self._is_started(node):
            return True
        if node.kind != CONSTRUCTOR or sum(each.kind == CONSTRUCTOR for each in self._store.members(node.owner)) > 1:
            return False
        # A private constructor is there to keep others from making objects.
        return bool(node.flags & PRIVATE and not node.parameters) or roles.is_bean(self._store.node(node.owner))

    def _is_started(self, node: Node) -> bool:
        is_called, _ = self._wired.about(node)
        if is_called or is_launched(node):
            return True
        return node.kind == METHOD and self._store.is_test(node.file) and self._view.suites.is_test(node)

    def _doubt(self, node: Node, only_production: bool) -> str:
        return self.notes.doubt(node, only_production, self._find_doubt)

    def _find_doubt(self, node: Node, only_production: bool) -> str:
        """What tests may do is no doubt about a declaration that they are known to use."""
        doubts = self._in_production if only_production else self._anywhere
        found = chain(doubts.about(node), self._gaps(node, only_production), self._from_parts(node, only_production))
        return next(found, "")

    def _gaps(self, node: Node, only_production: bool) -> Iterator[str]:
        """Yield the doubts that every answer about a symbol names, whether or not it has users."""
        store, counts = self._store, self._is_production if only_production else bool
        unresolved = ((store.node(call.caller).file, call.line) for call in unresolved_namesakes(store, node))
        if places := [f"{path}:{line}" for path, line in sorted(unresolved) if counts(path)]:
            yield f"Unresolved uses of its name may be of this one: {listed(places)}."
        _, doubts = self._wired.about(node)
        yield from doubts
        yield from in_missing_code(self._view, [node], counts, with_lines=False)

    def _from_parts(self, cls: Node, only_production: bool) -> Iterator[str]:
        for part in self._users.parts_of(cls) if cls.is_type else ():
            if part.is_type and part != cls and not part.implicit and (doubt := self._doubt(part, only_production)):
                yield f"It holds {part.name}. {doubt}"
            users = (each.id for each in self._users.through_supertypes(part) if not is_inside(each.id, cls))
            if any(each != TESTS or not only_production for each in users):
                yield f"Calls through a supertype run {part.name}, if anything creates the class by reflection."

    def _is_production(self, path: str) -> bool:
        return not self._store.is_test(path)


_KNOWN: "WeakKeyDictionary[View, Usage]" = WeakKeyDictionary()


def verdicts_on(view: View, nodes: Sequence[Node]) -> list[Verdict]:
    """A view's verdicts hold until a resource changes. A server is not told when one does."""
    known, texts = _KNOWN.get(view), view.require_sources().in_resources_and_scripts
    is_large = len(nodes) >= _LARGE_PART * sum(not view.is_test(path) for path in view.store.paths)
    if not known or known.searched.contents != texts.contents or (is_large and not known.notes.are_kept):
        known = _KNOWN[view] = Usage(proxy(view), is_kept=is_large)
    if len(nodes) >= _WORTH_AN_INDEX:
        for search in (known.searched, view.require_sources().in_other_code, view.store.strings):
            search.use_index()
    with known.notes.taking():
        return list(known.verdicts(nodes))


def types_in(view: View, paths: Iterable[str]) -> list[Node]:
    """Return the top-level types of some files."""
    return [node for path in paths for node in view.store.file(path).member_types.get("", ())]
