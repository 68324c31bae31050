"""Compare all that other code can name of a type: also what it inherits, and what Lombok or the compiler adds."""

import re
from collections.abc import Iterator

from kg_action.analysis.review.api import is_api, is_own_api
from kg_action.analysis.review.model import Aspect, Detail
from kg_action.analysis.view import View
from kg_action.graph.flags import PROTECTED, PUBLIC
from kg_action.graph.model import CONSTRUCTOR, FIELD, METHOD, Node

_NAME = re.compile(r"([\w$.]+)")


def _members_of(view: View, cls: Node) -> list[Node]:
    """The nearest of several with one signature comes first."""
    store = view.store
    above = [each for each in view.hierarchy.all_above(cls.id) if store.declares(each)]
    parts = (each for owner in (cls.id, *above) for each in (*store.members(owner), *store.fields(owner)))
    own = (each for each in parts if store.declares(each.id) and (each.owner == cls.id or each.kind in (METHOD, FIELD)))
    return [each for each in own if each.flags & (PUBLIC | PROTECTED) and is_api(store, each._replace(owner=cls.id))]


def altered_parts(cls: Node, *, base: View, head: View) -> Iterator[tuple[Node, list[Detail] | None]]:
    """Yield the base's type and members that changed, each with how. One that is gone has None."""
    now = head.store.node(cls.id)
    is_there = (
        head.store.declares(cls.id) and is_api(head.store, now) and head.is_test(now.file) <= base.is_test(cls.file)
    )
    if not is_there:
        yield cls, None
    elif details := list(_type_differences(cls, base, head)):
        yield cls, details
    offered: dict[object, Node] = {}
    for member in _members_of(head, now) if is_there else ():
        offered.setdefault(_signature(member), member)
    before = {_signature(each): each for each in reversed(_members_of(base, cls))}
    for signature, member in before.items():
        if signature not in offered:
            yield from [(member, None)] * is_own_api(base, member)
        elif details := list(_member_differences(member, offered[signature], base, head)):
            yield from [(member, details)] * is_own_api(base, member)


def _signature(member: Node) -> object:
    return member.kind, "" if member.kind == CONSTRUCTOR else member.name, member.parameters


def _type_differences(cls: Node, base: View, head: View) -> Iterator[Detail]:
    (old, old_shape), (new, new_shape) = (_type_parameters(view, cls) for view in (base, head))
    if old and old_shape != new_shape:  # The first parameters of a plain type leave its users as they were.
        yield Detail(Aspect.DECLARED_AS, after=cls.name + new)
    if cls.kind == "record":
        before, after = (
            [each.name for each in view.store.fields(cls.id) if not each.is_static] for view in (base, head)
        )
        if before != after and sorted(before) == sorted(after):
            yield Detail(Aspect.REORDERS)


def _type_parameters(view: View, cls: Node) -> tuple[str, list[str]]:
    """Give them as they are written, and with the variables numbered."""
    rest = view.store.described(cls.id).signature.partition(f" {cls.name}")[2].lstrip()
    depth, variables, tokens = 0, dict[str, str](), list[str]()
    for token in re.findall(r"[\w$.]+|\S", rest) if rest.startswith("<") else ():
        if depth == 1 and tokens[-1] in "<,":
            variables[token] = str(len(variables))
        depth += (token == "<") - (token == ">")
        tokens.append(token)
        if not depth:
            break
    written = re.sub(r" (?=[<>,])|(?<=<) ", "", " ".join(tokens))
    return written, [variables.get(each, each.rpartition(".")[2]) for each in tokens]


def _member_differences(old: Node, new: Node, base: View, head: View) -> Iterator[Detail]:
    before, after = base.store.described(old.id), head.store.described(new.id)
    if old.is_static != new.is_static:
        yield Detail(Aspect.MODIFIER, "static" * old.is_static, "static" * new.is_static)
    if _differ(before.type, after.type):
        yield Detail(Aspect.TYPE if old.kind == FIELD else Aspect.RESULT, before.type, after.type)
    for one, other in zip(before.parameters, after.parameters, strict=False):
        yield from [Detail(Aspect.PARAMETER, one.type, other.type)] * _differ(one.type, other.type)
    if base.store.node(old.owner).kind == "annotation" and old.kind == METHOD and before.values and not after.values:
        yield Detail(Aspect.VALUE, "default")


def _differ(one: str, other: str) -> bool:
    """A wildcard import hides a library's package, and a generated member has no written type."""
    old, new = _NAME.split(one), _NAME.split(other)
    is_alike = len(old) == len(new) and all(
        a == b or a.endswith(f".{b}") or b.endswith(f".{a}") for a, b in zip(old, new, strict=True)
    )
    return bool(one and other) and not is_alike
