"""Say what the bodies that Lombok generates for `toString`, `equals` and `hashCode` do."""

from collections.abc import Iterator

from kg_action.graph.flags import TRANSIENT
from kg_action.graph.model import CALLS
from kg_action.graph.references import READS
from kg_action.java.syntax import tree
from kg_action.java.syntax.draft import ClassDraft
from kg_action.java.syntax.lombok.options import Options


def effects_of_object_method(
    draft: ClassDraft, method: str, arity: int, annotation: str, options: Options, getters: dict[str, str]
) -> Iterator[tree.Effect]:
    """The method gets each included field, through its getter if it has one, and calls the same method on it."""
    if options.get("callSuper") == "true":
        yield tree.Effect(CALLS, method, arity, on=tree.ON_SUPER)
    named = options.get("of", "").split(",")
    only_named = "of" in options or options.get("onlyExplicitlyIncluded") == "true"
    excluded = set(options.get("exclude", "").split(","))
    for field in draft.instance_fields:
        marks = {each.type.name.rpartition(f"{annotation}.")[2] for each in field.annotations}
        is_included = "Include" in marks or field.name in named
        is_skipped = only_named or field.name.startswith("$") or (method != "toString" and field.flags & TRANSIENT)
        if "Exclude" in marks or field.name in excluded or (is_skipped and not is_included):
            continue
        getter = getters.get(field.name, "")
        uses_getter = draft.declares(getter, 0) and options.get("doNotUseGetters") != "true"
        yield tree.Effect(CALLS, getter) if uses_getter else tree.Effect(READS, field.name)
        yield tree.Effect(CALLS, method, arity, on=field.name)
