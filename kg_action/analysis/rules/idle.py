"""Find the names in rules that match nothing, and what each was probably meant to be."""

from collections.abc import Iterator
from functools import cached_property

from kg_action.analysis.architecture.codebase import Codebase, package_below
from kg_action.analysis.rules.model import Idle, Idleness
from kg_action.analysis.rules.packages import Packages
from kg_action.analysis.rules.patterns import Name, Pattern, dotted
from kg_action.graph import ids
from kg_action.rule_settings import Rule, RuleKind


class Vocabulary:
    """Know the names that a codebase declares and uses."""

    def __init__(self, code: Codebase) -> None:
        self._code = code

    def idle_names(self, rule: Rule, base: Codebase | None) -> Iterator[Idle]:
        """With `base`, the rule is not new, and a library that nothing uses is taken for the rule's success."""
        for key, texts in (("from", rule.sources), (rule.kind.value, rule.names), ("except", rule.exceptions)):
            for name in (Name(text, self._code) for text in texts):
                if cause := self._cause(rule, key, name, base):
                    yield Idle(
                        rule, key, name.pattern.text, cause, self.nearest(name) if cause is Idleness.UNMATCHED else ""
                    )

    def _cause(self, rule: Rule, key: str, name: Name, base: Codebase | None) -> Idleness | None:
        if not self._is_declared(name):
            may_be_outside = rule.kind is RuleKind.FORBID and key != "from"
            return None if may_be_outside and self._is_outside(name, base) else Idleness.UNMATCHED
        if key == RuleKind.NO_CYCLES.value and not self._has_packages_below(rule, name):
            return Idleness.UNDIVIDED
        is_whole = (
            len(name.packages) == len(self._code.packages) and len(set(map(name.pattern.extent, name.packages))) == 1
        )
        return Idleness.EVERYTHING if key == RuleKind.FORBID.value and not rule.sources and is_whole else None

    def _is_outside(self, name: Name, base: Codebase | None) -> bool:
        pattern = name.pattern
        if name.types:
            return False
        if base and not (self._looks_like_ours(pattern) or Vocabulary(base)._is_declared(Name(pattern.text, base))):
            return True
        from kg_action.analysis.rules.libraries import is_in_jdk  # Reading the JDK's index would slow the hook.

        return is_in_jdk(pattern) if is_in_jdk(pattern.owner) else self._is_used(pattern)

    def _is_declared(self, name: Name) -> bool:
        code, pattern = self._code, name.pattern
        if name.packages or any(map(pattern.fits, name.types)):
            return True
        declared = (each for cls in name.types for each in code.declared_in(code.path_of(cls)))
        if any(map(pattern.fits, declared)):
            return True
        if name.types:  # The member may be inherited.
            return bool(pattern.member) and self._may_inherit(name)
        folders = sorted(code.files_by_folder, key=lambda each: pattern.text not in each) if name.may_be_module else ()
        return any(name.module_around(code.files_by_folder[each][0]) for each in folders)

    def _may_inherit(self, name: Name) -> bool:
        code, pattern = self._code, name.pattern
        users = (
            path for path, used in code.types_used(list(code.paths)) if not used.certain.keys().isdisjoint(name.types)
        )
        uses = (use for path in users for use in code.uses_in(path) if ids.is_member(use.target))
        return any(pattern.fits(f"{use.through}#{ids.member_key(use.target)}") for use in uses)

    def _has_packages_below(self, rule: Rule, name: Name) -> bool:
        if name.may_be_module:
            return len(Packages(rule, name.pattern.text, self._code).groups) > 1
        roots = {package: name.pattern.extent(package) for package in name.packages}
        below = {(root, package_below(root, package)) for package, root in roots.items() if package != root}
        return len(below) > len({root for root, _ in below})

    def _looks_like_ours(self, pattern: Pattern) -> bool:
        """Many libraries start with `com` or `org`, so two names must agree unless the first is a project's own."""
        first_two = ".".join(pattern.names[:2]) + "."
        is_plain = len(pattern.names[0]) > len("org") and pattern.names[0] not in ("java", "javax", "jakarta")
        start = f"{pattern.names[0]}." if is_plain else first_two
        return any(f"{each}.".startswith(start) for each in self._code.packages)

    def _is_used(self, pattern: Pattern) -> bool:
        """A library's members are not known, so it is enough that the class is used."""
        whole, code = pattern.owner, self._code
        if any(map(whole.extent, self._outside_types)):
            return True
        imported = {each for path in code.paths for each in code.records.description(path).wildcard_imports}
        last = f".{whole.names[-1]}" * (whole.names[-1] in self._outside_types)
        return any(whole.extent(each + last) for each in imported)

    def nearest(self, name: Name) -> str:
        import difflib

        code, pattern = self._code, name.pattern
        if name.types:
            declared = {each for cls in name.types for each in code.declared_in(code.path_of(cls)) if "/" not in each}
            known = {
                each.removeprefix(f"{ids.package_of(each)}.") if pattern.is_floating else each for each in declared
            }
        else:
            types = {*code.top_level_types, *self._outside_types}
            packages = {
                each.rsplit(".", cut)[0] for each in map(ids.package_of, types) for cut in range(each.count(".") + 1)
            }
            if ending := sorted(
                (each for each in packages if each.endswith(f".{pattern.text}")), key=lambda each: (len(each), each)
            ):
                return ending[0]
            known = (
                set(map(ids.type_name, types)) if pattern.is_floating else types if pattern.names_a_type else packages
            )
            known = known | {*code.module_names, *map(code.module_of, code.paths)}
        member = "" if name.types else pattern.text[len(pattern.owner.text) :] * bool(pattern.member)
        near = difflib.get_close_matches(pattern.text.removesuffix(member), sorted(known - {""}), n=1, cutoff=0.75)
        return near[0] + member if near and near[0] + member != pattern.text else ""

    @cached_property
    def _outside_types(self) -> set[str]:
        used = (each for _, each in self._code.types_used(list(self._code.paths)))
        return {dotted(cls) for cls in set().union(*(each.certain for each in used)) if not self._code.path_of(cls)}
