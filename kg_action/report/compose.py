"""Put the report together from a head and, where there is one, a base."""

from collections.abc import Sequence

from kg_action.analysis.branch import Branch
from kg_action.analysis.selection.gradle_arguments import for_gradle
from kg_action.analysis.selection.maven_arguments import for_maven
from kg_action.analysis.selection.selection import plan_for_everything
from kg_action.analysis.view import View
from kg_action.garbage import leave_to_collector, without_garbage_collection
from kg_action.gate.verdict import State
from kg_action.report import model
from kg_action.report.changes.blast import as_reported, changed_production_code, measure_blast_radius
from kg_action.report.changes.diagram import draw_neighbourhood
from kg_action.report.changes.reach import describe_reach
from kg_action.report.changes.structure import describe_structure, find_added_and_removed
from kg_action.report.judged_snapshot import JudgedSnapshot
from kg_action.report.model import Listing, MissingBase, Outcome, Report, Revision, Status
from kg_action.report.places import Places
from kg_action.report.staleness import Diagnosis, list_differences
from kg_action.report.tokens.savings import Contrast, QuestionChoice, measure_savings
from kg_action.snapshot.stored import Commit


def compose_report(
    head: JudgedSnapshot,
    base: JudgedSnapshot | MissingBase,
    *,
    diagnosis: Diagnosis,
    outcome: Outcome,
    selection: QuestionChoice,
    link_to: Sequence[Commit] = (),
    pull_request: int | None = None,
) -> Report:
    """`link_to` holds the commit that readers know as the head, if that is not the snapshot itself."""
    places = Places(head.snapshot, link_to)
    known_base = base if isinstance(base, JudgedSnapshot) else None
    head_sha = link_to[0].sha if link_to else head.sha
    with without_garbage_collection():
        view = head.view
        contrast = _contrast(view, places, known_base) if known_base else None
        leave_to_collector(contrast)
        blast_radius, reach = _what_it_reaches(contrast) if contrast else (None, None)
        return Report(
            format=model.FORMAT,
            project=head.snapshot.project.prefix.rstrip("/") or ".",
            pull_request=pull_request,
            head=Revision(head_sha) if head_sha else None,
            base=Revision(known_base.sha) if known_base and known_base.sha else None,
            missing_base=base if isinstance(base, MissingBase) else None,
            changed=known_base is None
            or _identity(known_base) != _identity(head)
            or bool(contrast and contrast.branch.changes),
            freshness=_freshness(head, known_base, places, diagnosis, outcome),
            savings=measure_savings(view, places, selection, contrast),
            structure=describe_structure(contrast.added, contrast.removed) if contrast else None,
            blast_radius=blast_radius,
            diagram=draw_neighbourhood(view, contrast.methods, contrast.added, contrast.removed) if contrast else None,
            coverage=_coverage(head, view, places),
            tests_to_run=_tests_to_run(view, contrast),
            reach=reach,
        )


def _contrast(head: View, places: Places, base: JudgedSnapshot) -> Contrast:
    view = base.view
    added, removed = find_added_and_removed(
        base=view.store, head=head.store, base_places=Places(base.snapshot, ()), head_places=places
    )
    branch = Branch(base=view, head=head)
    return Contrast(branch, changed_production_code(head, branch.changes), added, removed)


def _what_it_reaches(contrast: Contrast) -> tuple[model.BlastRadius, model.Reach]:
    branch, places = contrast.branch, contrast.added.places
    return (
        measure_blast_radius(branch, contrast.methods, places),
        describe_reach(branch, base_places=contrast.removed.places, places=places),
    )


def _tests_to_run(view: View, contrast: Contrast | None) -> model.TestsToRun:
    selection = contrast.branch.tests.selection if contrast else None
    plan = selection.plan() if selection else plan_for_everything(view)
    return model.TestsToRun(
        for_maven(plan),
        for_gradle(plan),
        Listing.of(selection.reasons_to_run_all if selection else []).map(as_reported),
        Listing.of(selection.widenings if selection and plan.is_complete else []).map(as_reported),
    )


def _identity(judged: JudgedSnapshot) -> tuple[object, ...]:
    return judged.build.digest, judged.stored.id


def _freshness(
    head: JudgedSnapshot, base: JudgedSnapshot | None, places: Places, diagnosis: Diagnosis, outcome: Outcome
) -> model.Freshness:
    verdict = head.verdict
    is_missing = verdict.state is State.MISSING and diagnosis.status is not Status.FIRST_RUN
    return model.Freshness(
        status=diagnosis.status,
        outcome=outcome,
        graph=head.snapshot.project.prefix + head.graph_path,
        graph_is_configured=head.graph_path == head.snapshot.settings.graph,
        problem=f"{head.graph_path} {verdict.cause or 'is missing'}" if verdict.cause or is_missing else None,
        needs_upgrade=verdict.newer,
        differences=list_differences(head, base, diagnosis, places),
        parts=head.stored.folder and head.snapshot.project.prefix + head.stored.folder,
    )


def _coverage(head: JudgedSnapshot, view: View, places: Places) -> model.Coverage:
    problems = [(path, found[0].line) for path, found in sorted(head.build.problems.items()) if found]
    return model.Coverage(
        java_files=len(head.snapshot.sources),
        unseen_files=len(view.require_sources().other_code),
        partly_read=Listing.of(problems).map(lambda place: places.at(*place, place[0].rpartition("/")[2])),
    )
