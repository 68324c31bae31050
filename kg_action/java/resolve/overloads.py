"""Choose among overloads (JLS 15.12.2): applicability in three phases, then the most specific method."""

from collections.abc import Sequence
from typing import NamedTuple

from kg_action.java.resolve.guesses import likely_parameters
from kg_action.java.resolve.inference import Value, fits
from kg_action.java.resolve.scope import Resolution
from kg_action.java.resolve.signatures import Call, signature_at
from kg_action.java.resolve.specificity import is_more_specific, parameter_at
from kg_action.java.resolve.symbols import MethodSymbol
from kg_action.java.resolve.types import Unknown, erasure
from kg_action.java.syntax.model import VARARGS

STRICT, LOOSE, VARIABLE_ARITY = range(3)


class Match(NamedTuple):
    method: MethodSymbol
    phase: int
    doubtful: tuple[int, ...]  # The arguments that fit only if a library's types allow.


class Choice(NamedTuple):
    matches: Sequence[Match]  # Empty if nothing applies; several if unknown types leave it open.
    is_guess: bool = False


def choose_overload(resolution: Resolution, candidates: Sequence[MethodSymbol], call: Call) -> Choice:
    matches = _best_matches(resolution, candidates, call)
    if len(matches) < 2 or not any(match.doubtful for match in matches):
        return Choice(matches)
    matches = _likeliest(matches, call.arguments)
    guessed = [each.guess or each if type(each) is Unknown else each for each in call.arguments]
    if len(matches) > 1 and guessed != list(call.arguments):
        rivals = [match.method for match in matches]
        matches = _best_matches(resolution, rivals, call._replace(arguments=guessed)) or matches
    return Choice(matches, is_guess=True)


def _best_matches(resolution: Resolution, candidates: Sequence[MethodSymbol], call: Call) -> list[Match]:
    matches: list[Match] = []
    for phase in (STRICT, LOOSE, VARIABLE_ARITY):
        for method in candidates:
            possible = method.flags & VARARGS if phase == VARIABLE_ARITY else method.arity == len(call.arguments)
            if possible and not any(match.method is method and phase == LOOSE for match in matches):
                matches += filter(None, [_match(resolution, method, call, phase)])
        if any(not match.doubtful for match in matches):
            break
    if len(matches) > 1:
        beaten = [any(_beats(resolution, rival, match, call) for rival in matches) for match in matches]
        matches = [match for match, lost in zip(matches, beaten, strict=True) if not lost] or matches
    return list({match.method: match for match in reversed(matches)}.values())[::-1]


def _match(resolution: Resolution, method: MethodSymbol, call: Call, phase: int) -> Match | None:
    subtyping = resolution.subtyping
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


def _beats(resolution: Resolution, rival: Match, match: Match, call: Call) -> bool:
    """Whether `rival` would be chosen over `match`, whatever the unknown types are."""
    if rival is match or rival.phase > match.phase:
        return False
    spread = rival.phase == VARIABLE_ARITY, match.phase == VARIABLE_ARITY
    for position in rival.doubtful:
        wanted = erasure(parameter_at(rival.method, position, spread[0]))
        if wanted is not erasure(parameter_at(match.method, position, spread[1])) and not (
            wanted is resolution.index.object and rival.phase < match.phase
        ):
            return False
    if rival.phase < match.phase:
        return True
    return is_more_specific(resolution, rival.method, match.method, call, spread[0]) and not is_more_specific(
        resolution, match.method, rival.method, call, spread[0]
    )


def _likeliest(matches: list[Match], arguments: Sequence[Value]) -> list[Match]:
    for position, argument in enumerate(arguments):
        if any(position in match.doubtful for match in matches):
            wanted = [erasure(parameter_at(each.method, position, each.phase == VARIABLE_ARITY)) for each in matches]
            likely = likely_parameters(argument, wanted)
            matches = [match for match, each in zip(matches, wanted, strict=True) if each in likely] or matches
    return matches
