"""Say what the JDK declares, and what a use of a library may mean where its package, class or overload is unknown."""

from collections.abc import Iterator, Sequence
from functools import cache

from kg_action.analysis.architecture.codebase import Codebase
from kg_action.analysis.rules.patterns import Pattern, simple_type
from kg_action.graph import ids
from kg_action.graph.model import OVERRIDES
from kg_action.graph.references import UNKNOWN_CLASS
from kg_action.graph.uses import NO_CLASS, Use
from kg_action.java.model import jdk
from kg_action.java.syntax import tree

_NUMBERS = ["byte", "short", "char", "int", "long", "float", "double"]
_NUMBERS += ["Byte", "Short", "Character", "Integer", "Long", "Float", "Double"]
_FAMILIES = {"String": "text", "boolean": "truth", "Boolean": "truth", **dict.fromkeys(_NUMBERS, "number")}


class Libraries:
    def __init__(self, code: Codebase) -> None:
        self._code = code
        self._wildcards = cache(self._find_wildcards)
        self._description = cache(code.records.description)

    def spellings(self, use: Use) -> list[str]:
        """Return the ids that the file's wildcard imports may give a target that has no package, or no class."""
        if use.through == NO_CLASS:
            owners = [each for each in self._wildcards(use.path) if ids.type_name(each)[0].isupper()]
            return [f"{each}#{ids.member_key(use.target)}" for each in owners]
        if not use.target[0].isupper() or self._code.path_of(use.target):
            return []
        imported = self._wildcards(use.path)
        # Few classes are imported for their member types.
        packages = [each for each in imported if not ids.type_name(each)[0].isupper()]
        return [f"{each}.{use.target}" for each in packages or imported]

    def may_be_inherited(self, use: Use) -> bool:
        """A supertype may have a method that is called with no class, and would then go before any import."""
        outline = self._code.records.outline(use.path)
        above = (each.target for each in (*outline.inheritance, *outline.outside) if each.relation != OVERRIDES)
        return use.through == NO_CLASS and not all(each.startswith("java.") for each in above)

    def takes(self, use: Use, parameters: Sequence[str]) -> bool | None:
        """Say whether a call surely runs the overload with these parameters, or only may. None means that it cannot."""
        name = ids.member_key(use.target).partition("(")[0]
        calls = self._description(use.path).load_bodies().calls
        given = [
            tuple(map(simple_type, types)) for _, line, called, _, types in calls if (line, called) == (use.line, name)
        ]
        overloads = _jdk_overloads(ids.owner_of(use.target), name)
        if not given:  # It is a method reference.
            return overloads == [tuple(parameters)]
        possible = [
            each
            for each in given
            if _may_take(parameters, each) and (each == tuple(parameters) or each not in overloads)
        ]
        if not possible:
            return None
        return any(
            each == tuple(parameters) or [one for one in overloads if _may_take(one, each)] == [tuple(parameters)]
            for each in possible
        )

    def _find_wildcards(self, path: str) -> list[str]:
        code, imported = self._code, self._description(path).wildcard_imports
        unseen = (each for each in imported if each not in code.packages and not code.path_of(each))
        return [each for each in unseen if jdk.packages().isdisjoint((each, ids.package_of(each)))]


def is_in_jdk(pattern: Pattern) -> bool:

    whole = pattern.owner
    if not whole.names_a_type:
        return any(map(whole.extent, jdk.packages()))
    place = next(place for place, each in enumerate(whole.names) if each != each.lower())
    name, packages = (
        whole.names[place],
        sorted(jdk.packages()) if whole.is_floating else [".".join(whole.names[:place])],
    )
    classes = [f"{package}.{name}" for package in packages if name in jdk.names_in(package)]
    is_plain_member = pattern.member.isidentifier() and name == whole.names[-1]
    return any(pattern.member in _members_in_jdk(each) for each in classes) if is_plain_member else bool(classes)


def _members_in_jdk(cls: str) -> Iterator[str]:

    if declared := jdk.find_class(ids.package_of(cls), ids.type_name(cls)):
        yield from (each.name for each in declared.methods)
        yield from (each.name for each in declared.fields)
        yield from (member for each in supertypes_in_jdk(cls) for member in _members_in_jdk(each))


def supertypes_in_jdk(cls: str) -> list[str]:
    declared = jdk.find_class(ids.package_of(cls), ids.type_name(cls))
    above = (declared.superclass, *declared.interfaces) if declared else ()
    return [each.name for each in above if type(each) is tree.NamedType]


def _may_take(parameters: Sequence[str], arguments: Sequence[str]) -> bool:
    """Without a library's hierarchy, only the types that have no subtypes rule an argument out."""
    if parameters and parameters[-1].endswith("[]"):
        parameters, arguments = parameters[:-1], arguments[: len(parameters) - 1]
    return len(parameters) == len(arguments) and all(
        given in (UNKNOWN_CLASS, "null") or wanted not in _FAMILIES or _FAMILIES.get(given) == _FAMILIES[wanted]
        for wanted, given in zip(parameters, arguments, strict=True)
    )


def _jdk_overloads(cls: str, name: str) -> list[tuple[str, ...]]:
    declared = jdk.find_class(ids.package_of(cls), ids.type_name(cls))
    methods = (each for each in declared.methods if each.name == name) if declared else ()
    return [tuple(_spelt(each.type) for each in method.parameters) for method in methods]


def _spelt(written: tree.Type) -> str:
    if type(written) is tree.ArrayType:
        return _spelt(written.element) + "[]"
    return simple_type(written.name) if type(written) is tree.NamedType else UNKNOWN_CLASS
