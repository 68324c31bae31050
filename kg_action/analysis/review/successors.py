"""Pair each declaration that a change removed with the one that took its place, where the code shows that."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import groupby

from kg_action.analysis.changes import ADDED, REMOVED, Change
from kg_action.graph import ids
from kg_action.graph.model import CALLS, CONSTRUCTOR, FIELD, METHOD, Node
from kg_action.graph.references import READS, USES
from kg_action.store.files import grouped
from kg_action.store.store import Store

_MOST_RIVALS = 20  # What so many declarations share says nothing about any, and comparing them all would be slow.
_MOSTLY = 0.75


def find_successors(changes: Sequence[Change], *, base: Store, head: Store) -> dict[str, Node]:
    """Map ids of the base to nodes of the head. Types come first, since their members go where they go."""
    removed, added = (
        [node for node, status, _ in changes if status == wanted and (node.is_type or node.is_member)]
        for wanted in (REMOVED, ADDED)
    )
    pairing = _Pairing(base, head, [each for each in added if not each.is_local])
    named = [each for each in removed if not each.is_local]
    for _, level in groupby(sorted((each for each in named if each.is_type), key=pairing.depth), pairing.depth):
        pairing.pair_types(list(level))
    pairing.pair_members([each for each in named if each.is_member])
    return pairing.found | _following(removed, added, pairing.found)


def overrides(store: Store, node: Node) -> bool:
    """Any public method may override a library's, so only its annotation counts there."""
    return node.kind == METHOD and (bool(store.above(node.id)) or "java.lang.Override" in node.annotations)


def _following(removed: list[Node], added: list[Node], found: Mapping[str, Node]) -> dict[str, Node]:
    """The id of a local class starts with that of the member around it, so it goes where that member goes."""
    by_id, following = {each.id: each for each in added}, {}
    for old in (each for each in removed if each.is_local):
        around = ids.outermost_member(old.id)
        member = ids.field_of_initializer(around) or around
        if member in found and (new := by_id.get(found[member].id + old.id.removeprefix(member))):
            following[old.id] = new
    return following


class _Pairing:
    def __init__(self, base: Store, head: Store, added: Iterable[Node]) -> None:
        self._base = base
        self._head = head
        self._free = dict.fromkeys(added)
        self.found: dict[str, Node] = {}

    def depth(self, node: Node) -> int:
        return 1 + self.depth(self._base.node(node.owner)) if node.owner else 0

    def pair_types(self, removed: list[Node]) -> None:
        self._pair(removed, lambda _, node: (node.file, ids.without_file(node.id)))
        self._pair(removed, lambda store, node: node.owner and (self._owner(store, node), node.name))
        self._pair(removed, lambda _, node: node.name, self._shared_names, 0.5)
        by_digest = grouped((each, new) for new in self._free if new.is_type for each in _digests(self._head, new))
        for old in (each for each in removed if each.id not in self.found):
            digests = _digests(self._base, old)
            groups = (by_digest.get(each, []) for each in digests)
            votes = Counter(new for group in groups if len(group) <= _MOST_RIVALS for new in group if new in self._free)
            for new, shared in votes.most_common(1):
                if old.kind == new.kind and 2 * shared > max(len(digests), len(_digests(self._head, new))):
                    self._take(old, new)

    def pair_members(self, removed: list[Node]) -> None:
        def named(store: Store, node: Node) -> Hashable:
            return self._owner(store, node), "" if node.kind == CONSTRUCTOR else node.name

        self._pair(removed, lambda store, node: (named(store, node), node.parameters))
        self._pair(removed, named, lambda old, new: SequenceMatcher(None, old.parameters, new.parameters).ratio())
        # Only what was written can have been moved or renamed by itself.
        written = [each for each in removed if not each.implicit and each.kind != CONSTRUCTOR]
        self._pair(written, lambda store, node: (node.name, node.parameters, _content(store, node)), self._is_moved, 1)
        self._pair(written, self._all_but_the_name, self._is_renamed, 1)
        tests = [each for each in written if each.kind == METHOD and self._base.is_test(each.file)]
        self._pair(
            tests,
            lambda store, node: not node.implicit and self._place_and_head(store, node),
            self._shared_uses,
            _MOSTLY,
        )

    def _pair(
        self,
        removed: list[Node],
        key: Callable[[Store, Node], Hashable],
        likeness: Callable[[Node, Node], float] = lambda _old, _new: 1,
        least: float = 0,
    ) -> None:
        """Pair those of equal keys, the most alike first."""
        olds = grouped(((old.kind, key(self._base, old)), old) for old in removed if old.id not in self.found)
        kinds = {kind for kind, _ in olds}
        news = grouped(((new.kind, key(self._head, new)), new) for new in self._free if new.kind in kinds)
        for shared, group in olds.items():
            if shared[1] and max(len(group), len(rivals := news.get(shared, []))) <= _MOST_RIVALS:
                for score, old, new in sorted((-likeness(old, new), old, new) for old in group for new in rivals):
                    if -score >= least and old.id not in self.found and new in self._free:
                        self._take(old, new)

    def _take(self, old: Node, new: Node) -> None:
        self.found[old.id] = new
        del self._free[new]

    def _owner(self, store: Store, node: Node) -> str:
        """Spell it as the head does."""
        return self.found[node.owner].id if store is self._base and node.owner in self.found else node.owner

    def _shared_names(self, old: Node, new: Node) -> float:
        before, after = ({each.name for each in _written(*side)} for side in ((self._base, old), (self._head, new)))
        is_near = not old.owner or not new.owner or bool(before)
        return len(before & after) / min(len(before), len(after)) if before and after else is_near and before == after

    def _is_moved(self, old: Node, new: Node) -> bool:
        """An override stands where its class needs it, and a field with no value may be any class's own."""
        if old.kind == FIELD:
            return old.is_static and new.is_static and any(self._base.described(old.id).values)
        is_override = overrides(self._base, old) or overrides(self._head, new)
        return not new.implicit and not is_override and (old.is_abstract or any(_content(self._base, old)))

    def _all_but_the_name(self, store: Store, node: Node) -> Hashable:
        return self._owner(store, node), node.parameters, store.described(node.id).type, _content(store, node)

    def _place_and_head(self, store: Store, node: Node) -> Hashable:
        return self._owner(store, node), node.parameters, node.annotations, _position(store, node)

    def _shared_uses(self, old: Node, new: Node) -> float:
        """A test's name says what it checks, so the two often change together."""
        (before, _), (after, _) = _content(self._base, old), _content(self._head, new)
        return len(before & after) / max(len(before | after), 1)

    def _is_renamed(self, old: Node, new: Node) -> bool:
        """With no body to go by, it must keep its users, or else stand in the same place."""
        if new.implicit or old.is_static != new.is_static:
            return False
        if old.kind != FIELD and any(_content(self._base, old)):
            return True
        before, after = _users(self._base, old), _users(self._head, new)
        return bool(before & after) or _position(self._base, old) == _position(self._head, new)


def _written(store: Store, cls: Node) -> list[Node]:
    members = (*store.members(cls.id), *store.fields(cls.id), *store.member_types(cls.id))
    return [each for each in members if not each.implicit and each.kind != CONSTRUCTOR]


def _digests(store: Store, cls: Node) -> set[int]:
    return {store.described(each.id).digest for each in _written(store, cls)} - {0}


def _content(store: Store, node: Node) -> tuple[frozenset[str], tuple[str | int, ...]]:
    """Give the names that a body uses and the literals that it yields, which a new name or owner leaves alone."""
    own = store.node(ids.initializer_of(node.id)) if node.kind == FIELD else node
    names = frozenset(each.name for each in store.bindings_in(own) if each.use != USES) - {node.name}
    literals = tuple(each for each in store.described(node.id).values if isinstance(each, str | int))
    if node.kind == FIELD and not literals and names:  # Many constants are made by one call, from different texts.
        lines = range(node.line, node.last_line + 1)
        strings = store.whole_file(node.file).string_lines.items()
        literals = tuple(sorted(text for text, places in strings if any(each in lines for each in places)))
    return names, literals


def _users(store: Store, node: Node) -> set[str]:
    found = (each for use in (CALLS, READS) for each in store.references_to(node.id, use))
    return {source for binding, places in found if not binding.is_implicit for source, _ in places}


def _position(store: Store, node: Node) -> tuple[int, int]:
    """Count from both ends, so that nothing else was added or removed beside it."""
    siblings = [each for each in _written(store, store.node(node.owner)) if each.kind == node.kind]
    return siblings.index(node), len(siblings)
