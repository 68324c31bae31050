"""Everything that the report says, as the data of `report.json`."""

from collections import Counter
from typing import Any

from kg_action.answers.text.pages import BYTES_PER_TOKEN
from kg_action.live.arms import BASELINE
from kg_action.live.caveats import find_caveats
from kg_action.live.comparison import best_routes, one_pass, spread_of, winner
from kg_action.live.records import CANARY, QUESTION, SETUP, SUCCESS, Plan, Row
from kg_action.live.samples import MEASURES, Sample, collect_samples, matched, standing_tokens

_FORMAT = 1

Json = dict[str, Any]


def summarize_campaign(plan: Plan, rows: list[Row]) -> Json:
    samples = collect_samples(plan, rows)
    planned = sum(task.kind == QUESTION for task in plan.measured_tasks())
    failures = Counter((row.arm, row.kind, row.exit_reason) for row in rows if row.exit_reason != SUCCESS)
    return {
        "format": _FORMAT,
        "models": sorted({row.model for row in rows if row.model and row.kind != CANARY}),
        "reps": plan.reps,
        "planned_runs": planned,
        "finished_runs": len(samples),
        "agent_starts": len(rows),
        "cost_usd": _cost(rows),
        "warnings": find_caveats(plan, rows, samples, planned),
        "overall": _group(samples, plan.arms),
        "classes": {
            category: _group([sample for sample in samples if sample.category == category], plan.arms)
            for category in dict.fromkeys(sample.category for sample in samples)
        },
        "repositories": {name: _repository(name, plan, rows, samples) for name in plan.repositories},
        "routing": _routing(matched(samples, plan.arms)),
        "failures": [
            {"arm": arm, "kind": kind, "exit_reason": reason, "attempts": attempts}
            for (arm, kind, reason), attempts in sorted(failures.items())
        ],
    }


def _group(samples: list[Sample], arms: list[str]) -> Json:
    figures = {}
    for arm in arms:
        if own := [sample for sample in samples if sample.task.arm == arm]:
            compared = BASELINE.name in arms and arm != BASELINE.name
            against = winner(matched(samples, [BASELINE.name, arm]), "total_tokens") if compared else None
            figures[arm] = {**_arm(own), "against_baseline": against}
    rivals = matched(samples, arms)
    return {
        "winner": winner(rivals, "total_tokens"),
        "content_winner": winner(rivals, "content_tokens"),
        "arms": figures,
    }


def _arm(samples: list[Sample]) -> Json:
    def spread(measure: str) -> Json | None:
        if all(measure in sample.values for sample in samples):
            return spread_of([sample.values[measure] for sample in samples])._asdict()
        return None

    return {
        "runs": len(samples),
        "correct_rate": sum(sample.correct for sample in samples) / len(samples),
        "retry_rate": sum(sample.retried for sample in samples) / len(samples),
        "hard_failure_rate": sum(sample.failed for sample in samples) / len(samples),
        **{measure: spread(measure) for measure in MEASURES},
    }


def _repository(name: str, plan: Plan, rows: list[Row], samples: list[Sample]) -> Json:
    repository = plan.repositories[name]
    standing = standing_tokens(rows)
    setup = [row for row in rows if row.repository == name and row.kind == SETUP]
    return {
        "commit": repository.commit,
        "index_seconds": repository.index_seconds,
        "context_files": list(repository.context_files),
        "context_tokens": sum(repository.context_files.values()) // BYTES_PER_TOKEN,
        "standing_tokens": {arm: standing.get((name, arm)) for arm in plan.arms},
        "init_setup": {
            "modules": len({row.id for row in setup}),
            "tokens": sum(row.total_tokens for row in setup),
            "cost_usd": _cost(setup),
            "seconds": sum(row.seconds for row in setup),
        },
        **_group([sample for sample in samples if sample.task.repository == name], plan.arms),
    }


def _routing(rivals: dict[str, list[Sample]]) -> Json:
    routes = best_routes(rivals)
    return {
        "classes": {category: route._asdict() for category, route in routes.items()},
        "cost_usd": sum(route.cost_usd for route in routes.values()),
        "right": sum(route.right for route in routes.values()),
        "single_arms": [one_pass(arm, samples)._asdict() for arm, samples in rivals.items() if samples],
    }


def _cost(rows: list[Row]) -> float:
    return sum(row.cost_usd or 0 for row in rows)
