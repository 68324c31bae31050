"""Give the rows that belong to no file: what each source set sees, and how the facts about a whole run follow."""

from itertools import starmap

from kg_action.link import facts
from kg_action.link.facts import ANY_REQUEST, CONTAINER, FOR_SAFETY, FOREIGN, NETWORK, SAFE, SEES, SEES_FROM, UNSEEN
from kg_action.link.rows import Rows
from kg_action.project.lookup import ANYWHERE, Modules

_UNREAD_CLIENT = "a client that cannot be read"


def add_whole(rows: Rows, modules: Modules) -> None:
    seen = modules.scopes_by_viewpoint()
    for viewpoint, scopes in seen.items():
        rows.rows += [(f"{SEES_FROM}{viewpoint}", f"{SEES}{each}", "", SAFE, 0, "") for each in (*scopes, ANYWHERE)]
    for viewpoint in sorted({*starmap(modules.viewpoint_of_set, modules.sets())} - seen.keys()):
        rows.add(f"{SEES_FROM}{viewpoint}", f"{SEES_FROM}{ANYWHERE}", SAFE)
    for module, source_set in modules.sets():
        # A module with nothing but tests tries an application from outside, and its build need not say which.
        if source_set.is_test and not any(each.sources and not each.is_test for each in module.source_sets):
            own = f"{SEES_FROM}{modules.viewpoint_of_set(module, source_set)}"
            rows.add(own, f"{SEES_FROM}{ANYWHERE}", FOR_SAFETY, condition=NETWORK)
    rows.add(CONTAINER, UNSEEN, FOR_SAFETY)
    rows.add(CONTAINER, facts.CONFIGURING, FOR_SAFETY)
    rows.add(CONTAINER, facts.PERSISTING, FOR_SAFETY)
    rows.add(facts.READING_DATA, facts.CONFIGURING, FOR_SAFETY, condition=UNSEEN)
    rows.add(facts.LISTING, facts.LOADING, FOR_SAFETY)
    rows.add(facts.BY_CONVENTION, facts.INVOKING, FOR_SAFETY)
    rows.add(UNSEEN, facts.LOGGING, FOR_SAFETY)
    rows.add(facts.DESERIALIZING, facts.RESTORING, FOR_SAFETY, condition=facts.READING_DATA)
    rows.add(facts.SCENARIOS, UNSEEN, FOR_SAFETY)
    rows.add(FOREIGN, ANY_REQUEST, FOR_SAFETY, label=_UNREAD_CLIENT)
    rows.add(NETWORK, ANY_REQUEST, FOR_SAFETY, label=_UNREAD_CLIENT)
    rows.add(facts.REDIRECTING, ANY_REQUEST, FOR_SAFETY, condition=facts.FOLLOWING, label="a redirect")
    # The application then runs as another process, or was started in a way that is not known.
    rows.add(FOREIGN, CONTAINER, FOR_SAFETY, condition=NETWORK, label=_UNREAD_CLIENT)
