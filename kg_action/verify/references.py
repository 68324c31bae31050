"""Score the references to fields and types of the project, and the calls into the JDK, against javac's."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from kg_action.extract.builder import Build
from kg_action.extract.export import declared_target, reference_rows
from kg_action.graph.model import AMBIGUOUS, CALLS
from kg_action.graph.references import JDK, PROJECT, READS, USES, WRITES
from kg_action.verify.scoring import Figures

# The oracle judges each use for targets of one origin. Calls within the project are scored as edges.
_JUDGED = {READS: PROJECT, WRITES: PROJECT, USES: PROJECT, CALLS: JDK}
_UNKNOWN = "unknown"


class Use(NamedTuple):
    file: str
    line: int
    kind: str
    target: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line} {self.kind} {self.target}"


class ReferenceScore(NamedTuple):
    by_kind: dict[str, Figures]
    missing: list[Use]
    wrong: list[Use]


def claimed_uses(build: Build) -> set[Use]:
    """An ambiguous reference claims nothing."""
    claimed = set()
    for path in build.versions:
        references = build.references(path).references()
        judged = {
            binding: places
            for binding, places in references.items()
            if _JUDGED.get(binding.use) == binding.origin
            and binding.provenance != AMBIGUOUS
            and declared_target(binding) == binding.target
        }
        claimed.update([Use(*row[:4]) for row in reference_rows(path, judged)])
    return claimed


def score_references(oracle_rows: Iterable[Use], claimed: set[Use]) -> ReferenceScore:
    """A claim is neither right nor wrong where javac could not bind that name on that line."""
    rows = set(oracle_rows)
    truth = {row for row in rows if row.kind != _UNKNOWN}
    wrong = {
        use
        for use in claimed - truth
        if Use(use.file, use.line, _UNKNOWN, re.split("[#.]", use.target)[-1]) not in rows
    }
    right = claimed & truth
    by_kind = {}
    for kind in _JUDGED:
        hits, false, true = (sum(use.kind == kind for use in uses) for uses in (right, wrong, truth))
        by_kind[kind] = Figures(right=hits, claimed=hits + false, true=true)
    return ReferenceScore(by_kind, sorted(truth - claimed), sorted(wrong))
