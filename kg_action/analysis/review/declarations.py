"""Describe each declaration that changed outside the tests once, with what differs in its head."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import partial
from typing import NamedTuple

from kg_action.analysis.changes import ADDED, DOCUMENTED, EDITED, MOVED, REBOUND, REMOVED, REWIRED, Change
from kg_action.analysis.documentation import LOGGERS, is_documenting
from kg_action.analysis.names import short_name
from kg_action.analysis.review.arguments import annotation_details
from kg_action.analysis.review.model import Aspect, Detail, Shape, differences
from kg_action.analysis.view import View
from kg_action.frameworks.data_nodes import PROPERTY
from kg_action.graph import ids
from kg_action.graph.description import Annotation
from kg_action.graph.flags import ABSTRACT, FINAL, PRIVATE, PROTECTED, PUBLIC, STATIC
from kg_action.graph.model import CONSTRUCTOR, FIELD, Node
from kg_action.store.store import Store

# What existed and now behaves otherwise is the likeliest to break something.
_ORDER = (EDITED, REWIRED, REMOVED, ADDED, REBOUND, MOVED, DOCUMENTED)
_VISIBILITIES = {PUBLIC: "public", PROTECTED: "protected", 0: "package-private", PRIVATE: "private"}
_MODIFIERS = {STATIC: "static", FINAL: "final", ABSTRACT: "abstract"}
_UNFLAGGED = ("volatile", "transient", "synchronized")
_QUALIFIER = re.compile(r"@[^<>,]*|\b(?:[a-z]\w*\.)+")


class Revised(NamedTuple):
    """A rename, a move or a new list of parameters is one of these, and not a removal with an addition."""

    change: Change  # This is the head's, unless the declaration was removed.
    before: Node | None
    details: list[Detail]
    is_part: bool  # It came or went with the declaration around it, or stands inside a member that changed.

    @property
    def node(self) -> Node:
        return self.change.node

    def is_of_lombok(self, detail: Detail) -> bool:
        marks = (*self.node.annotations, *(self.before.annotations if self.before else ()))
        name = (detail.before or detail.after).partition("(")[0]
        return any(each.startswith("lombok.") and name == f"@{ids.type_name(each)}" for each in marks)

    @property
    def status(self) -> str:
        if self.change.status != ADDED or not self.before:
            return self.change.status
        return MOVED if any(each.aspect in (Aspect.OWNER, Aspect.PACKAGE) for each in self.details) else EDITED


def find_revised(changes: Sequence[Change], successors: Mapping[str, Node], *, base: View, head: View) -> list[Revised]:
    """Of the members that the compiler or Lombok adds, only a constructor with new parameters is listed."""
    heads = _Heads(base, head, successors)
    predecessors = {new.id: base.store.node(old) for old, new in successors.items()}
    found = []
    for change in changes:
        node, status, _ = change
        is_kept = status not in (ADDED, REMOVED) and node.kind != PROPERTY
        before = base.store.node(node.id) if is_kept else predecessors.get(node.id) if status == ADDED else None
        if (status == REMOVED and node.id in successors) or head.is_test(node.file):
            continue
        details = heads.differences(before, node) if before and not change.is_in_body else []
        if node.implicit and not (node.kind == CONSTRUCTOR and before and before.parameters != node.parameters):
            continue
        if status != ADDED or not before or details or heads.has_new_body(before, node):
            found.append(Revised(change, before, details, False))
    whole = {each.node.id for each in found if each.status in (ADDED, REMOVED) or not each.node.is_type}
    whole |= {each for old, new in successors.items() if not new.is_type for each in (old, new.id)}

    def is_part(node: Node, store: Store) -> bool:
        """A member type is a part of its own, unless the type that declares it came or went whole."""
        goes_on = node.owner and (node.is_local or not node.is_type)
        return node.owner in whole or bool(goes_on and is_part(store.node(node.owner), store))

    def with_part(each: Revised) -> Revised:
        store = base.store if each.status == REMOVED else head.store
        return each._replace(is_part=each.status != MOVED and is_part(each.node, store))

    return sorted(map(with_part, found), key=lambda each: (_ORDER.index(each.status), each.is_part, _rank(each.node)))


def _rank(node: Node) -> int:
    return 0 if node.is_type else 2 if node.kind == FIELD or node.implicit else 1


def plain_type(spelt: str) -> str:
    return _QUALIFIER.sub("", spelt).replace(",", ", ")


class _Heads:
    def __init__(self, base: View, head: View, successors: Mapping[str, Node]) -> None:
        self._base = base.store
        self._head = head.store
        self._annotations = partial(annotation_details, is_wanted=_is_acting, base=base, head=head)
        self._successors = successors
        self._new_names = {ids.type_name(old): new.name for old, new in successors.items() if new.is_type}

    def has_new_body(self, old: Node, new: Node) -> bool:
        """A constructor's tokens hold the name of its class, so those of a renamed one say nothing."""
        is_renamed_along = old.kind == CONSTRUCTOR and old.name != new.name
        return not is_renamed_along and self._base.described(old.id).digest != self._head.described(new.id).digest

    def differences(self, old: Node, new: Node) -> list[Detail]:
        """A type's new name is said once, and not in each head that names the type."""
        before = {key: self._renamed(text) for key, text in _shape(self._base, old).items()}
        found = [*self._of_place(old, new), *self._of_parameters(old, new)]
        found += differences(before, _shape(self._head, new), _breaks)
        if old.implicit or new.implicit:  # The records take what is generated to be public, and a setter to chain.
            unsure = (Aspect.VISIBILITY, *[Aspect.RESULT] * bool(new.parameters))
            found = [each for each in found if each.aspect not in unsure]
        if old.kind != new.kind:  # A record, an enum and an interface have modifiers that nobody wrote.
            found = [each for each in found if each.aspect is not Aspect.MODIFIER]
        found += self._annotations(old, new)
        values = [self._base.described(old.id).values, self._head.described(new.id).values]
        is_literal = all(isinstance(each, str | int) for own in values for each in own)
        if old.is_constant and new.is_constant and is_literal and values[0] != values[1]:
            found.append(Detail(Aspect.NEW_VALUE))
        return list(dict.fromkeys(found))

    def _of_place(self, old: Node, new: Node) -> Iterator[Detail]:
        if old.name != new.name and new.kind != CONSTRUCTOR:
            yield Detail(Aspect.NAME, old.name, new.name, breaks=True)
        owner = self._successors[old.owner].id if old.owner in self._successors else old.owner
        packages = self._base.file(old.file).outline.package, self._head.file(new.file).outline.package
        if owner != new.owner and not new.is_local:
            yield Detail(Aspect.OWNER, short_name(old.owner), short_name(new.owner), breaks=True)
        elif not new.owner and packages[0] != packages[1]:
            yield Detail(Aspect.PACKAGE, *packages, breaks=True)
        modules = self._base.modules.module_of(old.file), self._head.modules.module_of(new.file)
        if not new.owner and modules[0].folder != modules[1].folder:
            # Whoever had the old module has the new one too, if that depends on it.
            breaks = not self._head.modules.can_see(old.file, new.file)
            yield Detail(Aspect.MODULE, modules[0].folder or ".", modules[1].folder or ".", breaks)

    def _of_parameters(self, old: Node, new: Node) -> Iterator[Detail]:
        before = [self._renamed(each) for each in _parameters(self._base, old)]
        after = _parameters(self._head, new)
        if before != after and sorted(before) == sorted(after):
            yield Detail(Aspect.REORDERS, breaks=True)
            return
        for tag, start, end, new_start, new_end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
            if tag != "equal":
                was, now = ", ".join(before[start:end]), ", ".join(after[new_start:new_end])
                yield Detail(Aspect.PARAMETER, was, now, breaks=was.replace("[]", "...") != now)

    def _renamed(self, text: str) -> str:
        return re.sub(r"\w+", lambda word: self._new_names.get(word[0], word[0]), text) if self._new_names else text


def _parameters(store: Store, node: Node) -> list[str]:
    spelt = [plain_type(each.type) for each in store.described(node.id).parameters]
    is_variable = node.parameters and node.parameters[-1].endswith("...") and spelt
    return [*spelt[:-1], spelt[-1].removesuffix("[]") + "..."] if is_variable else spelt


def _shape(store: Store, node: Node) -> Shape:
    declared = store.described(node.id)
    shape = {(Aspect.MODIFIER, word): word for flag, word in _MODIFIERS.items() if node.flags & flag}
    shape[Aspect.VISIBILITY, ""] = _VISIBILITIES.get(node.flags & (PUBLIC | PROTECTED | PRIVATE), "")
    signature = " ".join(declared.signature.split())
    if node.is_type:
        shape[Aspect.TYPE, ""] = node.kind
        shape |= {(Aspect.MODIFIER, "sealed"): "sealed"} if "sealed" in signature.split() else {}
        clauses = re.search(r"\b(?:extends|implements) .*", _outside_brackets(signature))
        return shape | ({(Aspect.SUPERTYPES, ""): clauses[0].partition(" permits ")[0]} if clauses else {})
    if node.kind != CONSTRUCTOR and declared.type:
        shape[Aspect.TYPE if node.kind == FIELD else Aspect.RESULT, ""] = plain_type(declared.type)
    words = signature.partition("(")[0].split()
    shape |= {(Aspect.MODIFIER, each): each for each in _UNFLAGGED if each in words}
    thrown = re.findall(r"(\w+)\s*(?:,|;|$)", signature.rpartition(")")[2].partition("throws")[2])
    return shape | {(Aspect.EXCEPTION, each): each for each in thrown}


def _outside_brackets(signature: str) -> str:
    while (shorter := re.sub(r" ?(?:<[^<>]*>|\([^()]*\))", "", signature)) != signature:
        signature = shorter
    return signature


def _is_acting(annotation: Annotation) -> bool:
    return not (is_documenting(annotation) or annotation.type.startswith(LOGGERS))


def _breaks(detail: Detail) -> bool:
    aspect, before, after, _ = detail
    if aspect is Aspect.VISIBILITY:
        order = list(_VISIBILITIES.values())
        return before in order and after in order and order.index(after) > order.index(before)
    if aspect is Aspect.MODIFIER:
        return before == "static" or after in ("final", "abstract", "sealed")
    if aspect is Aspect.SUPERTYPES:
        return bool(before)
    return bool(after) and before != "void"
