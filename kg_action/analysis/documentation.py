"""Tell the annotations that only describe code, to a reader or a checker, from those that act on it."""

from collections import Counter
from collections.abc import Iterator

from kg_action.graph import ids
from kg_action.graph.description import Annotation, Declaration, fields_in
from kg_action.graph.references import READS
from kg_action.store.store import Store

_DOCUMENTING = ("io.swagger.", "org.eclipse.microprofile.openapi.", "springfox.", "java.lang.SuppressWarnings")
# A wildcard import leaves just the simple name.
_DOCUMENTING_NAMES = (
    *("Api", "ApiOperation", "ApiParam", "ApiModel", "ApiModelProperty", "ApiResponse", "ApiResponses"),
    *("ApiImplicitParam", "ApiImplicitParams", "Operation", "Schema"),
)
# One of these only adds a field, and changes nothing for the other members.
LOGGERS = ("lombok.extern.slf4j.", "lombok.extern.log4j.", "lombok.extern.java.", "lombok.extern.apachecommons.")


def is_documenting(annotation: Annotation) -> bool:
    return annotation.type.startswith(_DOCUMENTING) or annotation.type in _DOCUMENTING_NAMES


def written_annotations(declaration: Declaration) -> Iterator[tuple[int, Annotation]]:
    """Yield each annotation with the position of its parameter, counted from 1. The declaration's own have 0."""
    yield from ((0, each) for each in declaration.annotations)
    for position, parameter in enumerate(declaration.parameters, 1):
        yield from ((position, each) for each in parameter.annotations)


def names_in_annotations(declaration: Declaration) -> set[str]:
    """Return the types of the annotations that act on a declaration, and the fields that those read."""
    acting = (each for _, each in written_annotations(declaration) if not is_documenting(each))
    return {name for each in acting for name in (each.type, *fields_in(each))}


def is_only_documentation(store: Store, field_id: str) -> bool:
    """Say whether the value of a constant ends up in annotations that document, and nowhere else."""
    constants, is_read = [field_id], False
    for constant in constants:
        if not store.node(constant).is_constant:
            return False
        reads = Counter(source for _, places in store.references_to(constant, READS) for source, _ in places)
        for source, number in reads.items():
            annotations = (each for _, each in written_annotations(store.described(source)) if is_documenting(each))
            if number <= sum(field == constant for each in annotations for field in fields_in(each)):
                is_read = True
            elif not (following := ids.field_of_initializer(source)):
                return False
            elif following not in constants:
                constants.append(following)
    return is_read
