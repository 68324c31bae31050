"""List all the contracts that a change touched: by area, and in each what breaks a client first."""

from collections.abc import Mapping, Sequence

from kg_action.analysis.changes import Change
from kg_action.analysis.review.api import changed_api
from kg_action.analysis.review.bodies import Bodies
from kg_action.analysis.review.builds import changed_builds
from kg_action.analysis.review.declarations import Revised
from kg_action.analysis.review.keys import changed_bundles, changed_keys
from kg_action.analysis.review.messages import changed_senders, changed_triggers
from kg_action.analysis.review.model import Area, Contract, Verb
from kg_action.analysis.review.routes import changed_routes
from kg_action.analysis.review.schemas import changed_open_api, changed_schemas
from kg_action.analysis.review.tables import changed_entities, changed_migrations
from kg_action.analysis.review.triggers import Triggers
from kg_action.analysis.view import View
from kg_action.graph.model import CONSTRUCTOR, FILE, Node
from kg_action.snapshot.differences import differing_in_project


def find_contracts(
    changes: Sequence[Change],
    successors: Mapping[str, Node],
    revised: Sequence[Revised],
    triggers: Triggers,
    *,
    base: View,
    head: View,
) -> list[Contract]:
    files = _other_files(base, head)
    found = [
        *changed_routes(triggers, Bodies(changes, base=base, head=head), base=base, head=head),
        *changed_open_api(files, base=base, head=head),
        *changed_migrations(files, base=base, head=head),
        *changed_entities(changes, successors, base=base, head=head),
        *changed_triggers(triggers, base=base, head=head),
        *(changed_senders(successors, base=base, head=head) if revised else ()),
        *changed_schemas(files, base=base, head=head),
        *changed_keys(changes, successors, base=base, head=head),
        *changed_bundles(files, base=base, head=head),
        *changed_api(revised, base=base, head=head),
        *changed_builds(files, base=base, head=head),
    ]
    areas, verbs = list(Area), list(Verb)

    def order(each: Contract) -> tuple[object, ...]:
        is_document = each.place.kind == FILE and each.area in (Area.KEY, Area.ROUTE)
        is_minor = is_document or (each.place.kind == CONSTRUCTOR and each.place.implicit)
        place = not each.place.is_type and each.area is Area.API, each.place.file, each.place.line
        return areas.index(each.area), not each.breaks, is_minor, verbs.index(each.verb), place, each.name

    return sorted(found, key=order)


def _other_files(base: View, head: View) -> dict[str, Verb]:
    """Say what became of each changed file that is neither a source nor a test's."""
    old, new = (view.require_sources().snapshot for view in (base, head))
    paths = [each for each in differing_in_project(old, new) if not each.endswith(".java") and not head.is_test(each)]
    return {
        path: Verb.CHANGED if before and after else Verb.ADDED if after else Verb.REMOVED
        for path, before, after in zip(paths, old.content_ids(paths), new.content_ids(paths), strict=True)
        if before or after
    }
