"""Find the uses that a `forbid` rule forbids."""

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cache, cached_property
from itertools import groupby
from typing import TYPE_CHECKING

from kg_action.analysis.architecture.codebase import Codebase
from kg_action.analysis.rules.model import Violation
from kg_action.analysis.rules.overrides import overridden_by
from kg_action.analysis.rules.patterns import Name, Scope, dotted
from kg_action.graph import ids
from kg_action.graph.references import UNKNOWN_CLASS
from kg_action.graph.uses import NO_CLASS, Use
from kg_action.rule_settings import Rule

if TYPE_CHECKING:
    from kg_action.analysis.rules.libraries import Libraries


class Forbidden:
    def __init__(self, rule: Rule, code: Codebase) -> None:
        self._code = code
        self._scope = Scope(rule, rule.sources, code)
        self._names = [Name(each, code, is_each=each in rule.sources) for each in rule.names]
        self._suspects = cache(self._find_suspects)
        self._near_type = cache(self._find_near_type)

    def uses_in(self, paths: Iterable[str]) -> Iterator[Use]:
        """Each is certain only if it surely breaks the rule."""
        for path in self._scope.files_among(paths):
            uses = self._code.uses_in(path)
            found = list(filter(None, map(self._judged, uses)))
            # Whoever may call a static method may name its class.
            allowed = (use for use in uses if found and ids.is_member(use.target) and self._is_allowed(use))
            excused = {(use.source, use.through) for use in allowed}
            yield from (use for use in found if (use.source, use.target) not in excused)

    def _judged(self, use: Use) -> Use | None:
        if not (names := self._suspects(use.target, use.through)):
            return None
        found = (each for name in names for each in self._matches(name, use))
        if not (counted := [(is_sure, target) for name, target, is_sure in found if self._counts(use, name, target)]):
            return None
        is_certain, target = max(counted)
        if target.endswith(f".{use.target}") or use.through == NO_CLASS:  # An import has told where it is from.
            use = use._replace(target=target, through=ids.named_type(target))
        return use._replace(is_certain=is_certain)

    def _is_allowed(self, use: Use) -> bool:
        return self._scope.is_excepted(use.target, self._code.path_of(use.target))

    def _find_suspects(self, target: str, through: str) -> list[Name]:
        """Most uses can be ruled out by their types and their member's name, wherever they stand."""
        member = dotted(target).lstrip(UNKNOWN_CLASS).rpartition(".")[2]
        if through == NO_CLASS or target[0].isupper():  # The file's imports decide.
            return self._names
        both = self._near_type(ids.named_type(target)) | self._near_type(through)
        return [name for name in self._names if name in both or fnmatchcase(member, name.pattern.member or ".")]

    def _find_near_type(self, cls: str) -> set[Name]:
        path = self._code.path_of(cls)
        return {
            name
            for name in self._names
            if name.around(cls, path) or (name.pattern.names_a_type and name.pattern.parent.fits(cls))
        }

    def _counts(self, use: Use, name: Name, target: str) -> bool:
        scope, home = self._scope, self._code.path_of(target)
        if not scope.holds(use.source, use.path) or scope.is_excepted(target, home):
            return False
        # What is forbidden may use itself, unless the rule is about one of its parts.
        is_inside = name.around(use.source, use.path) == name.around(target, home) != ""
        is_own_type = ids.named_type(use.source) == ids.named_type(target) and not name.pattern.member
        return not (is_own_type or (is_inside and scope.is_named(target, home)))

    def _matches(self, name: Name, use: Use) -> Iterator[tuple[Name, str, bool]]:
        """Yield each id of the use's target that the name covers, and whether that id is certain."""
        pattern, key = name.pattern, ids.outermost_member(use.target).partition("#")[2]
        if use.is_implicit and not pattern.member:  # Whatever gave rise to it is a use of the type already.
            return
        if "(" not in key and pattern.parameters is not None:
            return
        meanings = {use.target: use.is_certain}
        if use.through.strip(UNKNOWN_CLASS):
            through = use.through + f"#{key}" * bool(key)
            meanings[through] = use.is_certain or (use.is_type_certain and (pattern.parameters is None or "(?" in key))
        if pattern.member and "(" in key and fnmatchcase(key.partition("(")[0], pattern.member):
            is_sure = meanings.get(f"{use.through}#{key}", use.is_certain)
            meanings = dict.fromkeys(overridden_by(self._code, use), is_sure) | meanings
        found = {
            each: is_certain for each, is_certain in meanings.items() if name.around(each, self._code.path_of(each))
        }
        for target, is_certain in (found or self._unseen_meanings(name, use)).items():
            if pattern.parameters is None or not ids.is_library_member(target):
                yield name, target, is_certain
            elif (is_taken := self._libraries.takes(use, pattern.parameters)) is not None:
                yield name, target, is_certain and is_taken

    def _unseen_meanings(self, name: Name, use: Use) -> dict[str, bool]:
        pattern, has_no_class = name.pattern, use.target.startswith(UNKNOWN_CLASS)
        spellings = self._libraries.spellings(use) if use.target[0].isupper() or not use.through else []
        if fitting := list(filter(pattern.fits, spellings)):
            # If the rule names the very thing, no other import can bring one of that name.
            is_named = bool(pattern.member if has_no_class else pattern.names_a_type) and "*" not in pattern.text
            is_sole = len(fitting) == len(spellings) or is_named
            return {
                fitting[0]: is_sole and (has_no_class or use.is_certain) and not self._libraries.may_be_inherited(use)
            }
        if not pattern.member or dotted(use.target).lstrip(UNKNOWN_CLASS).rpartition(".")[2] != pattern.member:
            return {}
        is_unresolved = has_no_class and not ids.is_member(use.target)
        is_inherited = ids.is_library_member(use.target) and bool(self._code.path_of(use.target))
        return {use.target: False} if is_unresolved or ((has_no_class or is_inherited) and not name.types) else {}

    @cached_property
    def _libraries(self) -> "Libraries":
        from kg_action.analysis.rules.libraries import Libraries  # It reads the JDK's index, which few edits need.

        return Libraries(self._code)


def as_violations(rule: Rule, uses: Iterable[Use]) -> Iterator[Violation]:
    """Give each line one. Its guesses add nothing to what is certain."""
    for (path, line), group in groupby(sorted(uses), lambda use: use[:2]):
        on_line = list(group)
        shown = [use for use in on_line if use.is_certain] or on_line
        yield Violation(rule, path, line, shown[0].source, shown[0].is_certain, shown)
