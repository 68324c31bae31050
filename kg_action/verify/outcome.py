"""The result of one verification, as text and as JSON."""

from typing import NamedTuple

from kg_action.errors import printable
from kg_action.verify.references import ReferenceScore
from kg_action.verify.scoring import Figures, Score, spread
from kg_action.verify.seeded import HubCount
from kg_action.verify.truth import Truth

_FORMAT = 1


class Outcome(NamedTuple):
    reference: str  # What the edges were compared with.
    truth: Truth
    score: Score
    hub: HubCount | None
    references: ReferenceScore | None = None

    @property
    def contradicts_known_truth(self) -> bool:
        """Seeded edges leave nothing to judgement, so any difference is a failure."""
        if self.hub is None:
            return False
        return bool(self.score.missing or self.score.wrong) or self.hub.found != self.hub.expected

    @property
    def unjudged_share(self) -> float:
        return self.truth.unjudged_calls / max(1, self.truth.calls)

    @property
    def views(self) -> dict[str, Figures]:
        return {"exact": self.score.exact, "all": self.score.all, "overloads_merged": self.score.overloads_merged}


def as_text(outcome: Outcome, misses: int) -> str:
    truth, score = outcome.truth, outcome.score
    lines = [f"compared with {outcome.reference}", ""]
    lines += [_figures_line(label, figures) for label, figures in outcome.views.items()]
    lines.append("")
    for provenance, figures in score.by_provenance.items():
        judged = f"precision {figures.precision:7.2%}  ({figures.right:,} of {figures.claimed:,} right)"
        lines.append(f"{provenance:17} {judged if figures.claimed else 'no judged edges'}")
    lines += ["", f"AMBIGUOUS share: {score.ambiguous_share:.2%} of edges"]
    if outcome.hub:
        lines.append(f"hub: {outcome.hub.id} has {outcome.hub.found:,} callers, of {outcome.hub.expected:,} seeded")
    else:
        lines.append(
            f"javac could not judge {outcome.unjudged_share:.2%} of calls ({truth.unjudged_calls:,} of"
            f" {truth.calls:,}), which leaves {score.unjudged_pairs:,} edges unscored"
        )
    lines += [f"missing: {miss}" for miss in spread(score.missing, misses)]
    lines += [f"wrong: {miss}" for miss in spread(score.wrong, misses)]
    if references := outcome.references:
        lines += ["", "references to the project's fields and types, and calls into the JDK"]
        lines += [_figures_line(kind, figures) for kind, figures in references.by_kind.items()]
        lines += [f"reference missing: {use}" for use in spread(references.missing, misses)]
        lines += [f"reference wrong: {use}" for use in spread(references.wrong, misses)]
    return "\n".join(map(printable, lines))


def _figures_line(label: str, figures: Figures) -> str:
    return (
        f"{label:17} precision {figures.precision:7.2%}  recall {figures.recall:7.2%}"
        f"  ({figures.claimed:,} claimed, {figures.true:,} true)"
    )


def _figures_json(figures: Figures) -> dict[str, float]:
    return {"precision": figures.precision, "recall": figures.recall, "claimed": figures.claimed, "true": figures.true}


def _references_json(references: ReferenceScore, misses: int) -> dict[str, object]:
    return {
        **{kind: _figures_json(figures) for kind, figures in references.by_kind.items()},
        "missing": [use._asdict() for use in spread(references.missing, misses)],
        "wrong": [use._asdict() for use in spread(references.wrong, misses)],
    }


def as_json(outcome: Outcome, misses: int) -> dict[str, object]:
    truth, score = outcome.truth, outcome.score
    return {
        "format": _FORMAT,
        "reference": outcome.reference,
        **{label: _figures_json(view) for label, view in outcome.views.items()},
        "provenance": {
            provenance: {"precision": view.precision if view.claimed else None, "claimed": view.claimed}
            for provenance, view in score.by_provenance.items()
        },
        "ambiguous_share": score.ambiguous_share,
        "calls": truth.calls,
        "unjudged": {
            "calls": truth.unjudged_calls,
            "share": outcome.unjudged_share,
            "edges": score.unjudged_pairs,
            "files": truth.unparsed_files,
        },
        "references": _references_json(outcome.references, misses) if outcome.references else None,
        "hub": outcome.hub._asdict() if outcome.hub else None,
        "missing": [miss._asdict() for miss in spread(score.missing, misses)],
        "wrong": [miss._asdict() for miss in spread(score.wrong, misses)],
    }
