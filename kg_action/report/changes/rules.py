"""Say which of the project's rules a change breaks, loosens or leaves with nothing to check."""

from kg_action.analysis.rules.judge import judge_all, judge_new
from kg_action.analysis.rules.model import Violation
from kg_action.analysis.rules.version import Version
from kg_action.analysis.rules.wording import name_of, target_of
from kg_action.graph.uses import Use
from kg_action.report import model
from kg_action.report.changes.contracts import reported_details
from kg_action.report.model import Listing
from kg_action.report.places import Places


def describe_rules(head: Version, base: Version | None, places: Places) -> model.Rules:
    judgement = judge_new(head, [base]) if base else judge_all(head)

    def use(each: Use) -> model.ReportedUse:
        return model.ReportedUse(places.at(each.path, each.line, name_of(each.source)), target_of(each))

    def violation(each: Violation) -> model.RuleViolation:
        contract = each.contract
        return model.RuleViolation(
            rule=each.rule.title,
            kind=each.rule.kind,
            symbol=places.at(each.path, each.line, contract.name if contract else name_of(each.subject)),
            is_certain=each.is_certain,
            uses=Listing.of(list({(use.path, use.line, use.target): use for use in each.uses}.values())).map(use),
            cycle=list(each.cycle),
            way_back=list(map(use, each.way_back)),
            verb=contract.verb if contract else None,
            details=reported_details(contract.details if contract else ()),
        )

    return model.Rules(
        violations=Listing.of(sorted(judgement.violations, key=lambda each: not each.is_certain)).map(violation),
        certain=len(judgement.certain),
        loosened=Listing.of(judgement.loosenings).map(
            lambda each: model.LoosenedRule(each.rule.title, each.easing, Listing.of(each.dropped))
        ),
        unmatched=Listing.of(judgement.idle).map(
            lambda each: model.UnmatchedName(each.rule.title, each.key, each.name, each.cause, each.nearest or None)
        ),
        are_edited=base is not None and base.settings.rules != head.settings.rules,
    )
