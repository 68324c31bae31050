"""Judge a version by its rules: all that breaks them, or only what is new since its bases."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, reduce
from operator import or_
from typing import TYPE_CHECKING

from kg_action.analysis.rules.cycles import new_cycles, standing_cycles
from kg_action.analysis.rules.forbidden import Forbidden, as_violations
from kg_action.analysis.rules.idle import Vocabulary
from kg_action.analysis.rules.loosening import loosenings
from kg_action.analysis.rules.model import Judgement, Violation
from kg_action.analysis.rules.novelty import pair_uses, without_implied
from kg_action.analysis.rules.packages import Packages
from kg_action.analysis.rules.version import Version
from kg_action.garbage import without_garbage_collection
from kg_action.rule_settings import Rule, RuleKind

if TYPE_CHECKING:
    from kg_action.analysis.branch import Branch


def judge_all(head: Version) -> Judgement:
    rules, vocabulary = head.settings.rules, Vocabulary(head.code)
    with without_garbage_collection():
        found = [each for rule in rules for each in _in_order(_standing(rule, head))]
        return Judgement(found, (), [each for rule in rules for each in vocabulary.idle_names(rule, None)])


def judge_new(head: Version, bases: Sequence[Version], *, is_thorough: bool = False) -> Judgement:
    """A merge has several bases, and is to blame only for what none of them had.

    With `is_thorough`, each name that matches nothing is given, even a library that an old rule has kept out.
    """
    rules, vocabulary = head.settings.rules, Vocabulary(head.code)
    first, *others = (_Change(base, head) for base in bases)
    found = []
    with without_garbage_collection():
        for rule in rules:
            new = _in_order(first.violations(rule))
            for other in others:
                also_new = {each.identity for each in other.violations(rule)} if new else ()
                new = [each for each in new if each.identity in also_new]
            found += new
        settled = () if is_thorough else bases[0].settings.rules
        idle = [
            each for rule in rules for each in vocabulary.idle_names(rule, bases[0].code if rule in settled else None)
        ]
        return Judgement(found, list(loosenings(base=bases[0], head=head)), idle)


def _standing(rule: Rule, head: Version) -> Iterable[Violation]:
    """Only a change can break `stable`."""
    if rule.kind is RuleKind.FORBID:
        return as_violations(rule, without_implied(Forbidden(rule, head.code).uses_in(head.code.paths)))
    if rule.kind is RuleKind.NO_CYCLES:
        return [each for name in rule.names for each in standing_cycles(Packages(rule, name, head.code))]
    if rule.kind is RuleKind.NO_UNUSED:
        from kg_action.analysis.rules.unused import standing_unused

        return standing_unused(rule, head)
    return ()


class _Change:
    def __init__(self, base: Version, head: Version) -> None:
        self._base = base
        self._head = head
        self._changed = head.changed_since(base)

    def violations(self, rule: Rule) -> Iterable[Violation]:
        if rule.kind is RuleKind.FORBID:
            return self._forbidden(rule)
        if rule.kind is RuleKind.NO_CYCLES:
            return self._cycles(rule)
        # The other two need the whole analysis, which takes long to import.
        if rule.kind is RuleKind.NO_UNUSED:
            from kg_action.analysis.rules.unused import newly_unused

            return newly_unused(rule, base=self._base, head=self._head)
        from kg_action.analysis.rules.stable import unstable

        return unstable(rule, self._branch, self._base, self._changed)

    def _forbidden(self, rule: Rule) -> Iterable[Violation]:
        if not (new := list(Forbidden(rule, self._head.code).uses_in(self._changed))):
            return ()
        # Each of the base's rules may find the same use, which must not account for two.
        found = (Counter(Forbidden(each, self._base.code).uses_in(self._changed)) for each in self._forms_of(rule))
        old = list(reduce(or_, found).elements())
        return as_violations(rule, pair_uses(old, new, self._base, self._head)[0])

    def _cycles(self, rule: Rule) -> Iterator[Violation]:
        base, head = self._base, self._head
        for name in rule.names:
            others = [
                Packages(each, own, base.code) for each in self._forms_of(rule) for own in each.names if own != name
            ]
            earlier = [Packages(rule, name, base.code), *others]
            yield from new_cycles(Packages(rule, name, head.code), earlier, self._changed, base=base, head=head)

    def _forms_of(self, rule: Rule) -> list[Rule]:
        """A package and its rule are renamed together, so the base's rules that are gone may be this one."""
        old, new = self._base.settings.rules, self._head.settings.rules
        gone = (each for each in old if each not in new and rule not in old)
        return [rule, *(each for each in gone if each.kind is rule.kind)]

    @cached_property
    def _branch(self) -> "Branch":
        from kg_action.analysis.branch import Branch

        return Branch(base=self._base.view, head=self._head.view, is_quick=True)


def _in_order(violations: Iterable[Violation]) -> list[Violation]:
    return sorted(violations, key=lambda each: (not each.is_certain, each.path, each.line, each.subject))
