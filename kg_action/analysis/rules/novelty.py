"""Tell the uses that a change added from those that it only moved, renamed or rewrote."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache

from kg_action.analysis.rules.patterns import dotted
from kg_action.analysis.rules.version import Version
from kg_action.graph import ids
from kg_action.graph.uses import Use

_NAME = re.compile(r"[\w$]+")
_RENAMED = "renamed"
_Key = Callable[["_Side", Use], Hashable]


def pair_uses(old: Sequence[Use], new: Sequence[Use], base: Version, head: Version) -> tuple[list[Use], list[Use]]:
    """Return the new uses that no old one accounts for, and then the others. Each old one accounts for one."""
    before, after = _Side(base, head, old), _Side(head, base, new)
    _pair(before, after, lambda _, use: (use.source, use.target), are_all_needed=True)
    # The name may mean another declaration now, as when that gained an override.
    _pair(before, after, lambda side, use: (use.source, side.text(use), _last_name(use.target)))
    for target, places in _EVIDENCE:
        for place, takes_implied in places:
            _pair(before, after, _keyed(place, target, takes_implied))
        if target is _Side.same_target:
            _pair_across_calls(before, after)
            _pair_across_calls(after, before)
    _pair_replaced(before, after)
    handed_on = _handed_on(after) if after.waiting else set()
    unpaired = [use for use in after.waiting if use not in after.implied and (use.source, use.target) not in handed_on]
    return unpaired, after.paired


def without_implied(uses: Iterable[Use]) -> list[Use]:
    uses = _distinct(uses)
    implied = _implied(uses)
    return [use for use in uses if use not in implied]


class _Side:
    def __init__(self, version: Version, other: Version, uses: Sequence[Use]) -> None:
        self.waiting = _distinct(uses)
        self.paired: list[Use] = []
        self.implied = _implied(self.waiting)
        self.version = version
        self._other = other
        self.is_only_here = cache(lambda node_id: version.code.declares(node_id) and not other.code.declares(node_id))

    def take(self, use: Use) -> None:
        self.waiting.remove(use)
        self.paired.append(use)

    def same_target(self, use: Use) -> Hashable:
        return ids.without_file(use.target)

    def renamed_target(self, use: Use) -> Hashable:
        """What vanished on one side may be what appeared on the other."""
        is_member = ids.is_member(use.target)
        return (_RENAMED, is_member, "(" in use.target) if self.is_only_here(use.target) else None

    def text(self, use: Use) -> str:
        return "".join("".join(self.version.lines(use.path)[use.line - 1 : use.line]).split())

    def shape(self, use: Use) -> str:
        return _NAME.sub("_", self.text(use))

    def lone_source(self, use: Use) -> Hashable:
        """Key a use whose member the other side lacks, as when that was moved or renamed."""
        return self.is_only_here(use.source) or None


# Each key is weaker evidence than the last that two uses are one. It comes with whether implied uses are paired by it.
_Places = Sequence[tuple[_Key, bool]]
_NEAR: _Places = (
    (lambda side, use: (use.source, side.text(use)), True),
    (lambda side, use: (use.path, side.text(use)), True),
    (lambda _, use: use.source, True),
    (lambda side, use: side.lone_source(use) and (_last_name(use.source), side.text(use)), True),
    (lambda side, use: side.text(use), True),
    (lambda side, use: side.lone_source(use) and use.path, True),
    (lambda _, use: use.path, False),
    (lambda side, use: side.lone_source(use) and _last_name(use.source), True),
    (lambda side, use: side.lone_source(use) and not ids.is_member(use.source) and side.shape(use), True),
)
_FAR: _Places = (
    (lambda side, use: side.lone_source(use) and side.shape(use), True),
    (lambda side, use: side.is_only_here(ids.named_type(use.source)) or None, False),
)
# Where nothing shows that the two users are one, a renamed target must have kept a part of its name.
_EVIDENCE: Sequence[tuple[_Key, _Places]] = (
    (_Side.same_target, (*_NEAR, *_FAR)),
    (_Side.renamed_target, _NEAR),
    (lambda side, use: side.renamed_target(use) and _last_name(use.target), _FAR),
    (lambda side, use: side.renamed_target(use) and (ids.type_name(use.through), ids.is_member(use.target)), _FAR),
)


def _last_name(node_id: str) -> str:
    return dotted(node_id).rpartition(".")[2]


def _pair_across_calls(callers: _Side, callees: _Side) -> None:
    """A use that is extracted or inlined stands in a member on one side, and in one that it calls on the other."""
    waiting = _grouped(callees, lambda _, use: (use.source, use.target))
    for use in list(callers.waiting) if waiting else ():
        own = (each.target for each in callees.version.code.uses_in(use.path) if each.source == use.source)
        if partners := next(filter(None, (waiting.get((callee, use.target)) for callee in own)), None):
            callers.take(use)
            callees.take(partners.pop(0))


def _pair_replaced(before: _Side, after: _Side) -> None:
    """A member that used a type may now use what that has newly gained in its place, such as a getter."""
    waiting = _grouped(before, lambda _, use: ids.is_member(use.target) and (use.source, use.through))
    for use in list(after.waiting) if waiting else ():
        if (partners := waiting.get((use.source, use.through))) and after.is_only_here(use.target):
            after.take(use)
            before.take(partners.pop(0))


def _handed_on(after: _Side) -> set[tuple[str, str]]:
    """A method that is extracted must name the types that the old one hands to it."""
    types: dict[str, set[str]] = {}
    for use in after.paired:
        types.setdefault(use.source, set()).add(use.through)
    calls = (use for path in {use.path for use in after.paired} for use in after.version.code.uses_in(path))
    extracted = (use for use in calls if use.source in types and "(" in use.target and after.is_only_here(use.target))
    return {(use.target, cls) for use in extracted for cls in types[use.source]}


def _keyed(place: _Key, target: _Key, takes_implied: bool) -> _Key:
    def key(side: _Side, use: Use) -> Hashable:
        if (takes_implied or use not in side.implied) and (what := target(side, use)) and (where := place(side, use)):
            return what, where
        return None

    return key


def _pair(before: _Side, after: _Side, key: _Key, *, are_all_needed: bool = False) -> None:
    """With `are_all_needed`, a group is paired only if it has as many on both sides. Then no source need be read."""
    if not (before.waiting and after.waiting):
        return
    old, new = _grouped(before, key), _grouped(after, key)
    for shared in (old.keys() & new.keys()) - {None}:
        number = min(len(old[shared]), len(new[shared]))
        if not are_all_needed or len(old[shared]) == len(new[shared]):
            after.paired += new[shared][:number]
            del old[shared][:number], new[shared][:number]
    before.waiting, after.waiting = (sorted(use for group in side.values() for use in group) for side in (old, new))
    if are_all_needed and before.waiting and after.waiting:
        for side in (before, after):
            side.version.preload({use.path for use in side.waiting})


def _grouped(side: _Side, key: _Key) -> dict[Hashable, list[Use]]:
    groups: dict[Hashable, list[Use]] = {}
    for use in sorted(side.waiting, key=lambda use: (use in side.implied, not use.is_certain)):
        groups.setdefault(key(side, use), []).append(use)
    return groups


def _distinct(uses: Iterable[Use]) -> list[Use]:
    """A member that names a type again adds nothing, while each call and each access counts."""

    def kept() -> Iterator[Use]:
        named = set()
        for use in sorted(uses):
            if ids.is_member(use.target) or (use.source, use.target) not in named:
                named.add((use.source, use.target))
                yield use

    return list(kept())


def _implied(uses: Sequence[Use]) -> set[Use]:
    """A member that calls `Page.show()` need not also be told that it names `Page`."""
    of_members = {(use.source, use.through) for use in uses if ids.is_member(use.target) and use.is_certain}
    return {use for use in uses if (use.source, use.target) in of_members}
