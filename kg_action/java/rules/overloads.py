"""Choose among overloads (JLS 15.12.2): find those that apply, in three phases, and then the most specific."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from kg_action.graph.flags import VARARGS
from kg_action.java.model.declared import MethodSymbol
from kg_action.java.model.overload_sets import OverloadSet
from kg_action.java.model.types import ClassType, Type, erasure, upper_bound
from kg_action.java.model.unknowns import Unknown
from kg_action.java.rules.guesses import likely_parameters
from kg_action.java.rules.inference import Value, fits
from kg_action.java.rules.signatures import Call, signature_at
from kg_action.java.rules.specificity import is_more_specific, parameter_at
from kg_action.java.rules.subtyping import Subtyping

STRICT, LOOSE, VARIABLE_ARITY = range(3)

# Applicable methods are compared pair by pair. More than this many stay ambiguous, which takes an unknown argument.
MOST_COMPARED = 150


class Match(Struct):
    method: MethodSymbol
    phase: int
    doubtful: tuple[int, ...]  # These arguments fit only if a library's types allow it.


class Choice(Struct):
    matches: Sequence[Match]  # There are none if nothing applies, and several if unknown types leave it open.
    is_guess: bool = False


def choose_overload(subtyping: Subtyping, candidates: Sequence[MethodSymbol], call: Call) -> Choice:
    matches = _best_matches(subtyping, candidates, call)
    if len(matches) < 2 or not any(match.doubtful for match in matches):
        return Choice(matches)
    matches = _likeliest(matches, call.arguments)
    guessed = [each.guess.type if isinstance(each, Unknown) and each.guess else each for each in call.arguments]
    if len(matches) > 1 and guessed != list(call.arguments):
        rivals = [match.method for match in matches]
        matches = _best_matches(subtyping, rivals, replace(call, arguments=guessed)) or matches
    return Choice(matches, is_guess=True)


def shortlist(overloads: OverloadSet, arguments: Sequence[Value]) -> Sequence[MethodSymbol]:
    """Narrow very many overloads, as a generated visitor has, to some that include the best applicable one."""
    types = tuple([each for each in arguments if isinstance(each, Type) and not each.has_variables])
    if len(types) == len(arguments) and types in overloads.by_parameters:
        return [overloads.by_parameters[types]]
    narrowed = [
        overloads.that_may_take(position, bound)
        for position, each in enumerate(arguments)
        if isinstance(each, Type) and type(bound := upper_bound(each)) is ClassType
    ]
    return min([overloads.methods, *narrowed], key=len)


def _best_matches(subtyping: Subtyping, candidates: Sequence[MethodSymbol], call: Call) -> list[Match]:
    matches: list[Match] = []
    for phase in (STRICT, LOOSE, VARIABLE_ARITY):
        matched = {match.method for match in matches} if phase == LOOSE else ()
        for method in candidates:
            possible = method.flags & VARARGS if phase == VARIABLE_ARITY else method.arity == len(call.arguments)
            if possible and method not in matched and (match := _match(subtyping, method, call, phase)):
                matches.append(match)
        if any(not match.doubtful for match in matches):
            break
    if 1 < len(matches) <= MOST_COMPARED:
        beaten = [any(_beats(subtyping, rival, match, call) for rival in matches) for match in matches]
        matches = [match for match, lost in zip(matches, beaten, strict=True) if not lost] or matches
    return list({match.method: match for match in reversed(matches)}.values())[::-1]


def _match(subtyping: Subtyping, method: MethodSymbol, call: Call, phase: int) -> Match | None:
    mark = len(subtyping.trail)
    signature = signature_at(subtyping, method, call)
    parameters = signature.expanded(len(call.arguments)) if phase == VARIABLE_ARITY else signature.parameters
    doubtful: list[int] | None = []
    for position, (argument, parameter) in enumerate(zip(call.arguments, parameters, strict=False)):
        doubts = subtyping.doubts
        if not fits(subtyping, argument, parameter, loose=phase != STRICT):
            doubtful = None
            break
        if subtyping.doubts != doubts and doubtful is not None:
            doubtful.append(position)
    subtyping.undo(mark)
    return None if doubtful is None else Match(method, phase, tuple(doubtful))


def _beats(subtyping: Subtyping, rival: Match, match: Match, call: Call) -> bool:
    """Say whether `rival` would be chosen over `match`, whatever the unknown types are."""
    if rival is match or rival.phase > match.phase:
        return False
    spread = rival.phase == VARIABLE_ARITY, match.phase == VARIABLE_ARITY
    for position in rival.doubtful:
        wanted = erasure(parameter_at(rival.method, position, spread[0]))
        if wanted is not erasure(parameter_at(match.method, position, spread[1])) and not (
            wanted is subtyping.table.object and rival.phase < match.phase
        ):
            return False
    if rival.phase < match.phase:
        return True
    return is_more_specific(subtyping, rival.method, match.method, call, spread[0]) and not is_more_specific(
        subtyping, match.method, rival.method, call, spread[0]
    )


def _likeliest(matches: list[Match], arguments: Sequence[Value]) -> list[Match]:
    for position, argument in enumerate(arguments):
        if any(position in match.doubtful for match in matches):
            wanted = [erasure(parameter_at(each.method, position, each.phase == VARIABLE_ARITY)) for each in matches]
            likely = set(likely_parameters(argument, wanted))
            matches = [match for match, each in zip(matches, wanted, strict=True) if each in likely] or matches
    return matches
