"""Say what a violation is and what to do about it, for a terminal, a log or the map."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from kg_action.analysis.rules.model import Idle, Judgement, Loosening, Violation
from kg_action.graph import ids
from kg_action.graph.references import UNKNOWN_CLASS
from kg_action.graph.uses import NO_CLASS, Use
from kg_action.rule_settings import RuleKind
from kg_action.wording import listed

_USES_SHOWN = 5

REMEDIES = {
    RuleKind.FORBID: "remove the use, or move the code to where the rule allows it",
    RuleKind.NO_CYCLES: "remove the uses that close the cycle, or one step of the way back",
    RuleKind.NO_UNUSED: "delete it, or commit it with the code that uses it",
    RuleKind.STABLE: "keep it as it was, and add the new form beside it",
}


def name_of(node_id: str) -> str:
    """Leave out the package. A file, and what has no known class, have their own names."""
    if ids.is_place(node_id):
        return node_id.rpartition("/")[2].removeprefix("file:")
    return full_name(node_id).removeprefix(ids.package_of(node_id) + ".")


def full_name(node_id: str) -> str:
    return ids.without_file(node_id).removesuffix(ids.LIBRARY_PARAMETERS).removeprefix(UNKNOWN_CLASS).removeprefix("#")


def target_of(use: Use) -> str:
    plain = (ids.named_type(use.target), ids.named_type(use.source), UNKNOWN_CLASS, NO_CLASS)
    is_inherited = ids.is_member(use.target) and use.through not in plain
    return full_name(f"{use.through}#{ids.member_key(use.target)}" if is_inherited else use.target)


def sentence(violation: Violation) -> str:
    subject, kind = name_of(violation.subject), violation.rule.kind
    if contract := violation.contract:
        from kg_action.analysis.review.model import in_words

        details = listed([in_words(*each[:3]) for each in contract.details], "; ")
        return f"{contract.name} is {contract.verb.value}" + f": {details}" * bool(details)
    if kind is RuleKind.NO_UNUSED:
        return f"{subject} {'is' if violation.is_certain else 'may be'} unused"
    on_its_line = [target_of(use) for use in violation.uses if use[:2] == (violation.path, violation.line)]
    text = f"{subject} {'uses' if violation.is_certain else 'may use'} {listed(on_its_line)}"
    return f"{text}, which closes the cycle {' > '.join(violation.cycle)}" if violation.cycle else text


def further_lines(violation: Violation, prefix: str = "") -> Iterator[str]:
    """Give the other uses that close a cycle, and the way back."""
    others = list({use[:2]: use for use in violation.uses if use[:2] != (violation.path, violation.line)}.values())
    yield from (f"so does {prefix}{_at(use)}" for use in others[:_USES_SHOWN])
    if others[_USES_SHOWN:]:
        yield f"so do {len(others) - _USES_SHOWN:,} more lines"
    yield from (f"the way back is {prefix}{_at(use)}" for use in violation.way_back)


def violation_lines(violations: Iterable[Violation], prefix: str = "") -> Iterator[str]:
    """`prefix` leads from where the reader stands to the project."""
    for rule, group in groupby(violations, attrgetter("rule")):
        yield f'rule "{rule.title}": {REMEDIES[rule.kind]}'
        for each in group:
            yield f"  {prefix}{each.path}:{each.line}: {'' if each.is_certain else 'warning: '}{sentence(each)}"
            yield from (f"    {line}" for line in further_lines(each, prefix))


def warning_lines(judgement: Judgement) -> list[str]:
    return [*map(_loosening_sentence, judgement.loosenings), *map(_idle_sentence, judgement.idle)]


def _loosening_sentence(loosening: Loosening) -> str:
    dropped = f": it no longer covers {listed(loosening.dropped)}" * bool(loosening.dropped)
    return f'this change {loosening.easing.value} the rule "{loosening.rule.title}"{dropped}'


def _idle_sentence(idle: Idle) -> str:
    hint = f"; did you mean `{idle.nearest}`?" * bool(idle.nearest)
    return f'in the rule "{idle.rule.title}", `{idle.name}` under `{idle.key}` {idle.cause.value}{hint}'


def _at(use: Use) -> str:
    return f"{use.path}:{use.line}: {name_of(use.source)} uses {target_of(use)}"
