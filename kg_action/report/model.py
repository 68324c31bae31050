"""The report as data. This is report.json, and what a template arranges: docs/comment.md lists the fields.

Every `str` may be the repository's text or, from a fork's artifact, anyone's. Our own words are enumerations.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Generic, TypeVar

FORMAT = 1
LONGEST_LIST = 100

T = TypeVar("T")
U = TypeVar("U")


@dataclass(frozen=True)
class Listing(Generic[T]):
    total: int
    shown: list[T]

    @staticmethod
    def of(entries: Sequence[U]) -> "Listing[U]":
        return Listing(len(entries), list(entries[:LONGEST_LIST]))

    def map(self, describe: Callable[[T], U]) -> "Listing[U]":
        return Listing(self.total, [describe(entry) for entry in self.shown])


@dataclass(frozen=True)
class Symbol:
    name: str
    path: str = ""  # From the top of the repository.
    line: int = 0
    commit: str | None = None  # One in which the line holds.


@dataclass(frozen=True)
class Revision:
    sha: str


class Status(Enum):
    FRESH = "fresh"
    FORGOTTEN = "forgotten"
    INHERITED = "inherited"
    MERGE = "merge"
    FIRST_RUN = "first-run"
    SKEW = "skew"
    STALE = "stale"  # With no base to tell where it began.


class Outcome(Enum):
    PASS = "pass"
    WARN = "warn"
    FAIL = "fail"
    UPDATED = "updated"


class NoBase(Enum):
    NOT_A_CHANGE = "not-a-change"
    TAG = "tag"
    FIRST_PUSH = "first-push"
    NO_HISTORY = "no-history"
    NOT_CHECKED_OUT = "not-checked-out"
    UNREACHABLE = "unreachable"
    UNRELATED = "unrelated"
    UNREADABLE = "unreadable"


@dataclass(frozen=True)
class MissingBase:
    reason: NoBase
    detail: str | None = None


@dataclass(frozen=True)
class Difference:
    missing: bool  # The stored graph lacks the fact. Otherwise it has one that is no longer true.
    fact: Symbol


@dataclass(frozen=True)
class Freshness:
    status: Status
    outcome: Outcome
    graph: str  # From the top of the repository.
    graph_is_configured: bool  # The command line finds this path by itself.
    problem: str | None  # With the file as a whole: missing, damaged, or written by another release.
    needs_upgrade: bool
    differences: Listing[Difference]


@dataclass(frozen=True)
class Saving:
    baseline_tokens: int
    percent: float | None
    multiple: float | None


@dataclass(frozen=True)
class Cost:
    files_matched: int
    graph_tokens: int
    whole_files: Saving
    grep_lines: Saving
    correct: bool


class Mark(Enum):
    REMOVED = "removed"
    RENAMED = "renamed"
    NEW = "new"
    CHANGED = "changed"
    NEWLY_CALLED = "newly called"
    UNRESOLVABLE = "not one method"


@dataclass(frozen=True)
class Row:
    symbol: Symbol
    base: Cost | None
    head: Cost | None
    mark: Mark | None = None
    renamed_to: Symbol | None = None


@dataclass(frozen=True)
class Aggregate:
    questions: int
    base: Cost | None
    head: Cost
    median_whole_files: float | None
    median_grep_lines: float | None
    every_declaration_whole_files: float | None
    every_declaration_grep_lines: float | None


@dataclass(frozen=True)
class Savings:
    questions: Listing[Row]
    aggregate: Aggregate | None
    touched: Listing[Row]  # Outside the aggregate.
    named_by_user: bool
    standing_tokens: int


@dataclass(frozen=True)
class Call:
    caller: Symbol
    callee: Symbol


@dataclass(frozen=True)
class Members:
    types: Listing[Symbol]
    methods: Listing[Symbol]
    calls: Listing[Call]


@dataclass(frozen=True)
class Dependency:
    source: str
    target: str
    example: Call


@dataclass(frozen=True)
class Structure:
    added: Members
    removed: Members
    new_dependencies: Listing[Dependency]
    resolved_percent_base: float | None
    resolved_percent: float | None


class Edit(Enum):
    ADDED = "added"
    REMOVED = "removed"
    EDITED = "edited"
    REBOUND = "rebound"


@dataclass(frozen=True)
class ChangedMethod:
    symbol: Symbol
    edit: Edit
    direct_callers: int
    nearest_test: Symbol | None


@dataclass(frozen=True)
class Caller:
    symbol: Symbol
    distance: int


@dataclass(frozen=True)
class TestClass:
    symbol: Symbol
    tests: int


@dataclass(frozen=True)
class BlastRadius:
    methods: Listing[ChangedMethod]
    untested: Listing[Symbol]
    callers: Listing[Caller]
    tests: int
    test_classes: Listing[TestClass]


@dataclass(frozen=True)
class Box:
    label: str
    changed: bool


@dataclass(frozen=True)
class Arrow:
    source: int
    target: int
    edit: Edit | None


@dataclass(frozen=True)
class Diagram:
    boxes: list[Box]
    arrows: list[Arrow]


@dataclass(frozen=True)
class Coverage:
    java_files: int
    unseen_files: int  # Kotlin, Groovy, Scala and excluded Java.
    partly_read: Listing[Symbol]


@dataclass(frozen=True)
class Report:
    format: int
    project: str  # From the top of the repository, which is ".".
    pull_request: int | None
    head: Revision | None
    base: Revision | None
    missing_base: MissingBase | None
    changed: bool  # Java sources or the graph differ from the base's, or there is no base to tell.
    freshness: Freshness
    savings: Savings
    structure: Structure | None
    blast_radius: BlastRadius | None
    diagram: Diagram | None
    coverage: Coverage
