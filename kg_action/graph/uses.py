"""Read a record as the uses that its code makes of types and members. Rules and maps are views of these."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from kg_action.graph import ids
from kg_action.graph.model import CALLS, EXTRACTED
from kg_action.graph.record import Outline
from kg_action.graph.references import ENTERS, LIBRARY, ON_THIS, UNKNOWN_CLASS, Binding, References

if TYPE_CHECKING:
    from kg_action.graph.description import PlainDescription

NO_CLASS = ""  # A call with nothing before its name goes through this, if only a library can have the method.


class Use(NamedTuple):
    path: str
    line: int
    source: str  # This is a type, a member of a named type, or the file.
    target: str  # This is the type or the member, where it is declared.
    through: str  # The code names the target through this type, as a class file would: `b.run()` names the type of b.
    is_certain: bool = True
    is_type_certain: bool = True  # The overload may be in doubt where the receiver's type is not.
    is_implicit: bool = False  # The compiler adds the call, as it does `iterator()` to a loop.


class TypesUsed(NamedTuple):
    """A file uses each of these top-level or member types on so many lines."""

    certain: dict[str, int]
    guessed: dict[str, int]


def uses_in(
    path: str, outline: Outline, references: References, describe: "Callable[[], PlainDescription]"
) -> list[Use]:
    """What Lombok or the compiler generates only repeats the fields and the class, apart from `super()`."""
    generated = {node.id for node in outline.nodes if node.implicit}

    @cache
    def known_receivers() -> set[tuple[int, str]]:
        return {(line, receiver) for _, line, _, receiver, _ in describe().load_bodies().calls}

    def written() -> Iterator[Use]:
        for binding, places in references.items():
            if binding.use == ENTERS:
                continue
            through, is_certain = _through(binding), binding.provenance == EXTRACTED
            # A guess gives the binding a receiver that the described call does not have.
            may_know_type = (
                binding.use == CALLS and through not in (UNKNOWN_CLASS, NO_CLASS) and not ids.is_copy(through)
            )
            is_inherited = binding.dispatch == ON_THIS and binding.target.startswith(UNKNOWN_CLASS)
            for source, line in places:
                if (around := ids.outermost_member(source)) in generated:
                    if all(ids.member_key(each).startswith(ids.CONSTRUCTOR_NAME) for each in (source, binding.target)):
                        yield Use(path, line, source, binding.target, through, is_certain, is_certain, is_implicit=True)
                else:
                    knows_type = (
                        is_certain or is_inherited or (may_know_type and (line, binding.receiver) in known_receivers())
                    )
                    member = ids.field_of_initializer(around) or around
                    yield Use(path, line, member, binding.target, through, is_certain, knows_type, binding.is_implicit)
        # Only a graph file lacks the names in a class's head. It has no lines either.
        unplaced = {node.id for node in outline.nodes if node.is_type and not node.line}
        for edge in (each for each in outline.inheritance if each.source in unplaced):
            yield Use(path, 0, ids.outermost_member(edge.source), edge.target, ids.named_type(edge.target))
        for source, interface, _, line, _ in outline.functions:
            if interface:
                around, named = ids.outermost_member(source), ids.named_type(interface)
                yield Use(path, line, ids.field_of_initializer(around) or around, interface, named)

    return sorted(written())


def types_used(uses: list[Use]) -> TypesUsed:
    certain = {(use.through, use.line) for use in uses if use.is_type_certain and not use.is_implicit}
    guessed = {(use.through, use.line) for use in uses if not use.is_type_certain and not use.is_implicit} - certain
    return TypesUsed(*(dict(Counter(cls for cls, _ in sorted(lines))) for lines in (certain, guessed)))


def _through(binding: Binding) -> str:
    receiver = ids.named_type(binding.receiver).partition("<")[0]
    if receiver in ("", UNKNOWN_CLASS) or "&" in receiver or binding.receiver.endswith("[]"):
        if not binding.target.startswith(UNKNOWN_CLASS):
            return ids.named_type(binding.target)
        return NO_CLASS if binding.origin == LIBRARY and not binding.receiver else UNKNOWN_CLASS
    return receiver
