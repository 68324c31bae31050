"""Precision and recall of call sites against the truth. AMBIGUOUS rows are candidates, not claims."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from typing import NamedTuple, TypeVar

from kg_action.graph.model import AMBIGUOUS, PROVENANCES
from kg_action.verify.truth import Pair, Truth

SiteRow = tuple[str, int, str, int, str, str]

_T = TypeVar("_T")


class Figures(NamedTuple):
    right: int
    claimed: int
    true: int

    @property
    def precision(self) -> float:
        return self.right / self.claimed if self.claimed else 1.0

    @property
    def recall(self) -> float:
        return self.right / self.true if self.true else 1.0


class Miss(NamedTuple):
    file: str
    line: int
    name: str
    target_file: str
    target_line: int | None  # None where the truth has no such declaration.

    def __str__(self) -> str:
        return f"{self.file}:{self.line} -> {self.name} at {self.target_file}:{self.target_line or '?'}"


class Score(NamedTuple):
    exact: Figures
    all: Figures  # With the AMBIGUOUS candidates.
    overloads_merged: Figures
    by_provenance: dict[str, Figures]
    ambiguous_share: float  # Of all edges, judged or not.
    unjudged_pairs: int
    claimed: Mapping[Pair, int]
    missing: list[Miss]
    wrong: list[Miss]


def score_sites(truth: Truth, sites: Iterable[SiteRow]) -> Score:
    claimed: dict[Pair, int] = {}
    edges: dict[str, set[Pair]] = defaultdict(set, {provenance: set() for provenance in PROVENANCES})
    unjudged = set()
    for file, line, target_file, target_line, name, provenance in sites:
        pair = truth.caller(file, line), truth.target(target_file, target_line, name)
        edges[provenance].add(pair)
        if not truth.judges(pair):
            unjudged.add(pair)
        elif provenance != AMBIGUOUS:
            claimed.setdefault(pair, line)
    true = truth.pairs.keys()
    return Score(
        exact=_figures(claimed.keys(), true),
        all=_figures((claimed.keys() | edges[AMBIGUOUS]) - unjudged, true),
        overloads_merged=_figures(set(map(_family, claimed)), set(map(_family, true))),
        by_provenance={provenance: _figures(pairs - unjudged, true) for provenance, pairs in edges.items()},
        ambiguous_share=len(edges[AMBIGUOUS]) / max(1, sum(map(len, edges.values()))),
        unjudged_pairs=len(unjudged),
        claimed=claimed,
        missing=_only_in(truth.pairs, claimed),
        wrong=_only_in(claimed, truth.pairs),
    )


def spread(misses: list[_T], count: int) -> list[_T]:
    """Up to `count`, taken evenly, so that one bad file does not hide the other kinds."""
    return misses[:: max(1, len(misses) // max(1, count))][:count]


def _figures(claimed: Set[object], true: Set[object]) -> Figures:
    return Figures(sum(pair in true for pair in claimed), len(claimed), len(true))


def _family(pair: Pair) -> object:
    """The same pair with overloads merged: owner type and name only."""
    caller, (file, name, lines) = pair
    return caller, file, name, lines and lines[2]


def _only_in(pairs: Mapping[Pair, int], others: Mapping[Pair, int]) -> list[Miss]:
    return [
        Miss(caller.file, line, target.name, target.file, target.lines[0] if target.lines else None)
        for (caller, target), line in pairs.items()
        if (caller, target) not in others
    ]
