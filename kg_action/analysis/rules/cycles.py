"""Find the cycles that a `no_cycles` rule forbids, and the dependencies by which a change closed one."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from kg_action.analysis.architecture.layers import Pair, cycle_through, layered
from kg_action.analysis.rules.model import Violation
from kg_action.analysis.rules.novelty import pair_uses
from kg_action.analysis.rules.packages import Packages
from kg_action.analysis.rules.version import Version
from kg_action.graph.uses import Use


def standing_cycles(packages: Packages) -> Iterator[Violation]:
    """Name the lightest dependencies without which there would be none, and the guesses that may close more."""
    weights = packages.weights()
    breaks = [pair for tangle in layered(packages.groups, weights).tangles for pair in tangle.breaks]
    guesses = [(group, each) for group in packages.groups for each in packages.maybe_used_by(group)]
    for pair in (*breaks, *(each for each in guesses if each not in weights)):
        if violation := _violation(packages, pair, list(packages.uses_of(pair))):
            yield violation


def new_cycles(
    now: Packages, earlier: Sequence[Packages], changed: Sequence[str], *, base: Version, head: Version
) -> Iterator[Violation]:
    """The first of `earlier` is the same rule in the base. The others are the base's own, if those are gone."""
    before = earlier[0]
    certain = now.pairs(changed) - before.pairs(changed)
    guessed = now.pairs(changed, with_guesses=True) - before.pairs(changed, with_guesses=True) - certain
    gone = cache(lambda: [use for each in earlier for use in _on_cycles_that_are_gone(each, now, changed)])
    for pair in sorted(certain | guessed):
        # Another file of the package may have had the dependency all along.
        unchanged = sorted(set(now.files_in(pair[0])).difference(changed))
        if pair[1] in now.used_from(pair[0], unchanged, with_guesses=pair in guessed):
            continue
        violation = _violation(now, pair, uses := list(now.uses_of(pair, changed)))
        if violation and not pair_uses(gone(), uses, base, head)[1]:
            yield violation


def _violation(packages: Packages, pair: Pair, uses: list[Use]) -> Violation | None:
    certain = [use for use in uses if use.is_certain]
    cycle = cycle_through(pair, packages.used_by) if certain else []
    is_certain = bool(cycle)
    if not (cycle := cycle or cycle_through(pair, packages.maybe_used_by)):
        return None
    # The last use on a line is a member's, if there is one, and says more than the type's.
    shown = list({use[:2]: use for use in sorted(certain or uses)}.values())
    steps = map(packages.uses_of, pairwise(cycle[1:]))
    way_back = [next(use for use in step if use.is_certain or not is_certain) for step in steps]
    return Violation(packages.rule, *shown[0][:3], is_certain, shown, cycle, way_back)


def _on_cycles_that_are_gone(before: Packages, now: Packages, changed: Sequence[str]) -> Iterator[Use]:
    """A package that is renamed takes its cycles along."""
    for pair in sorted(before.pairs(changed, with_guesses=True) - now.pairs(changed, with_guesses=True)):
        if pair[1] not in now.maybe_used_by(pair[0]) and cycle_through(pair, before.maybe_used_by):
            yield from before.uses_of(pair, changed)
