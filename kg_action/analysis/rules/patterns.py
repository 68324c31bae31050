"""Match the names in a rule with packages, modules, types and members."""

import re
from collections.abc import Iterable
from functools import cache, cached_property

from kg_action.analysis.architecture.codebase import Codebase, package_below
from kg_action.graph import ids
from kg_action.rule_settings import Rule
from kg_action.settings import compile_globs


class Pattern:
    """A name covers all that is below it. One that starts with a type's name may stand in any package."""

    def __init__(self, text: str) -> None:
        self.text = text
        head, bracket, listed = text.partition("(")
        owner, mark, member = head.partition("#")
        names = [*owner.split("."), member] if mark else re.sub(r"(?:\.\*+)+\Z", "", owner).split(".")
        is_member = bool(mark or bracket) or (len(names) > 1 and names[-2][:1].isupper() and names[-1][:1].islower())
        if is_member and names[-1] in ("new", *names[-2:-1]):
            names[-1] = ids.CONSTRUCTOR_NAME
        elif bracket and not mark and names[-1][:1].isupper():
            names.append(ids.CONSTRUCTOR_NAME)
        self.names = names
        self.member = names[-1] if is_member else ""
        self.parameters = _erased(listed.removesuffix(")")) if bracket else None
        self.names_a_type = is_member or owner != owner.lower()
        self.is_floating = names[0] != names[0].lower() or (is_member and names[:-1] in ([], ["*"]))
        self._longest_word = max(re.split(r"[*/]", names[-1]), key=len)
        self.extent = cache(self._extent)

    def fits(self, node_id: str) -> bool:
        """A library's method is known without its parameters, so any may fit."""
        if self.parameters is None or ids.is_library_member(node_id):
            return bool(self.extent(dotted(node_id)))
        parameters = _erased(",".join(ids.parameter_types(node_id)))
        return "(" in node_id and parameters == self.parameters and bool(self.extent(dotted(node_id)))

    def among(self, names: Iterable[str]) -> list[str]:
        return [each for each in names if self._longest_word in each and self.extent(each)]

    @property
    def parent(self) -> "Pattern":
        return pattern_of(".".join(self.names[:-1]) or "**")

    @property
    def owner(self) -> "Pattern":
        """Give the pattern for a member's type."""
        return self.parent if self.member else self

    def _extent(self, name: str) -> str:
        """Return the start of a dotted name that this matches, or ""."""
        if self._longest_word not in name:  # This spares most of the matching, and often the compiling.
            return ""
        found = self._glob.match(name.replace(".", "/"))
        return name[: found.end()].rstrip(".") if found else ""

    @cached_property
    def _glob(self) -> re.Pattern[str]:
        return compile_globs(["/".join(["**" * self.is_floating, *self.names])])


class Name:
    """This is a pattern in one codebase. With `is_each`, `shop.*` means each package below `shop` by itself."""

    def __init__(self, text: str, code: Codebase, *, is_each: bool = False) -> None:
        self.pattern = pattern_of(text)
        self._is_each = is_each and text.endswith((".*", ".**")) and not self.pattern.names_a_type
        self._code = code
        self._module_in = cache(self._find_module)

    def around(self, node_id: str, path: str) -> str:
        """Return the package, module, type or member that this means and that holds a declaration, or ""."""
        if ids.is_place(node_id):
            node_id = self._code.package_of(path)
        if not self.pattern.fits(node_id):
            return self.module_around(path)
        extent = self.pattern.extent(dotted(node_id))
        return package_below(extent, ids.package_of(f"{dotted(node_id)}.X")) if self._is_each else extent

    def module_around(self, path: str) -> str:
        return self._module_in(path.rpartition("/")[0]) if path and self.may_be_module else ""

    def may_be_in(self, path: str) -> bool:
        pattern = self.pattern
        return pattern.names_a_type or bool(pattern.extent(self._code.package_of(path)) or self.module_around(path))

    @cached_property
    def packages(self) -> list[str]:
        return self.pattern.among(self._code.packages)

    @cached_property
    def types(self) -> list[str]:
        """List the project's top-level types that this means, or in which it names something."""
        names = self.pattern.names
        ends = (end for end, name in enumerate(names, 1) if name != name.lower())
        if not self.pattern.names_a_type:
            return []
        top = pattern_of(".".join(names[: next(ends, len(names) - 1)]) or "**")
        return top.among(self._code.top_level_types)

    @cached_property
    def may_be_module(self) -> bool:
        text = self.pattern.text
        is_plain = "." not in text or "/" in text or ":" in text
        return not self.pattern.member and (is_plain or text in self._code.module_names)

    def _find_module(self, folder: str) -> str:
        path, text = f"{folder}/_.java".lstrip("/"), self.pattern.text.rstrip("/")
        if "/" in text:
            return text if compile_globs([text]).match(path) else ""
        if "*" not in text and text not in folder and text not in self._code.module_names:
            return ""
        module, own = self._code.modules.module_of(path), self._code.module_of(path)
        if self.packages and not module.folder:  # A project is often named after its own top package.
            return ""
        names = (*own.split("/"), module.name, module.coordinates.partition(":")[2], module.gradle_path)
        is_meant = text in names or ("*" in text and any(map(compile_globs([text]).match, filter(None, names))))
        return (text if "*" not in text else own) * is_meant


class Scope:
    """Say which declarations of a codebase a rule looks at. With no names, it is all of them."""

    def __init__(self, rule: Rule, names: Iterable[str], code: Codebase) -> None:
        self.names = [Name(each, code) for each in names]
        self.exceptions = [Name(each, code) for each in rule.exceptions]
        self._has_tests = rule.has_tests
        self._code = code

    def files_among(self, paths: Iterable[str]) -> list[str]:
        names, code = self.names, self._code
        likely = (
            path for path in paths if path in code.paths and (not names or any(each.may_be_in(path) for each in names))
        )
        return [path for path in likely if self._has_tests or not code.is_test(path)]

    def holds(self, node_id: str, path: str) -> bool:
        return self.is_named(node_id, path) and not self.is_excepted(node_id, path)

    def is_named(self, node_id: str, path: str) -> bool:
        return not self.names or any(each.around(node_id, path) for each in self.names)

    def is_excepted(self, node_id: str, path: str) -> bool:
        return any(each.around(node_id, path) for each in self.exceptions)


pattern_of = cache(Pattern)


def dotted(node_id: str) -> str:
    """Spell a type, or a member of a named type, with dots alone and no parameters."""
    member = ids.outermost_member(node_id).partition("#")[2].partition("(")[0]
    return ids.qualified_name(node_id) + f".{member}" * bool(member)


def simple_type(spelt: str) -> str:
    """Leave out the package and the type arguments. Varargs are an array."""
    return _erased(spelt)[0] if spelt else ""


def _erased(listed: str) -> tuple[str, ...]:
    depth, plain = 0, ""
    for char in listed:
        depth += (char == "<") - (char == ">")
        plain += char * (depth == 0 and char != ">")
    # A copied signature has `final` and the names of the parameters.
    types = (re.sub(r" *(?:\.\.\.|\[ *\])", "[] ", each).replace("] [", "][").split() for each in plain.split(","))
    return tuple(words[words[0] == "final" and len(words) > 1].rpartition(".")[2] for words in types if words)
