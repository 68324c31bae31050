"""Say what a change broke, and what it changed of that on which others depend."""

from collections.abc import Sequence
from itertools import groupby

from kg_action.analysis.branch import Branch
from kg_action.analysis.review.model import Broken, Contract, Detail, Verb
from kg_action.report.model import BrokenPlace, ContractChange, ContractGroup, Listing, ReportedDetail
from kg_action.report.places import Sides


def describe_broken(branch: Branch, sides: Sides) -> Listing[BrokenPlace]:
    def describe(broken: Broken) -> BrokenPlace:
        return BrokenPlace(sides.head.of(broken.node, broken.line), broken.cause, broken.subject)

    return Listing.of(branch.broken).map(describe)


def describe_contracts(branch: Branch, sides: Sides) -> list[ContractGroup]:
    def describe(contract: Contract) -> ContractChange:
        places, place = sides.base if contract.verb is Verb.REMOVED else sides.head, contract.place
        symbol = places.at(place.file, place.line, contract.name)
        return ContractChange(symbol, contract.verb, contract.breaks, reported_details(contract.details))

    groups = ((area, list(own)) for area, own in groupby(branch.contracts, lambda each: each.area))
    return [
        ContractGroup(area, Listing.of(own).map(describe), sum(each.breaks for each in own)) for area, own in groups
    ]


def reported_details(details: Sequence[Detail]) -> Listing[ReportedDetail]:
    return Listing.of(details).map(lambda each: ReportedDetail(each.aspect, each.before or None, each.after or None))
