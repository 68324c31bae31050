"""The report as data. This is report.json, and what a template arranges: docs/comment.md lists the fields.

Every `str` may be the repository's text or, from a fork's artifact, anyone's. Our own words are enumerations.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Generic, TypeVar

from kg_action.analysis.review.model import Area, Aspect, Verb
from kg_action.analysis.rules.model import Easing, Idleness
from kg_action.analysis.selection.reasons import Reason
from kg_action.graph.flaws import Cause
from kg_action.rule_settings import RuleKind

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
    parts: str | None  # This is the folder of the graph's parts, from the top of the repository.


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
class QuestionRow:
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


class Measure(Enum):
    GRAPH = "graph"
    GREP_LINES = "grep_lines"
    WHOLE_FILES = "whole_files"


@dataclass(frozen=True)
class Share:
    symbol: Symbol
    tokens: int


@dataclass(frozen=True)
class Move:
    """A sum moved notably from the base. The causes are files for whole files, and otherwise questions."""

    measure: Measure
    tokens: int
    causes: Listing[Share]


@dataclass(frozen=True)
class Dominance:
    measure: Measure
    symbol: Symbol
    percent: float


@dataclass(frozen=True)
class CostOfChange:
    """This is what it costs to find the users of what the change touched."""

    declarations: int
    measured: int
    graph_tokens: int
    whole_files: Saving
    grep_lines: Saving
    losses: Listing[Share]  # For these, the graph costs so many tokens more than grep's lines.


@dataclass(frozen=True)
class Budget:
    percent: float
    growth_percent: float | None  # This is none when no question could be put to both sides.
    within: bool | None
    grown: Listing[Share]
    unmeasured: Listing[Symbol]  # These name no single method, so they can never grow.


@dataclass(frozen=True)
class Savings:
    questions: Listing[QuestionRow]
    aggregate: Aggregate | None
    touched: Listing[QuestionRow]  # Outside the aggregate.
    named_by_user: bool
    standing_tokens: int
    moves: Listing[Move]
    dominant: Dominance | None
    this_change: CostOfChange | None
    budget: Budget | None


@dataclass(frozen=True)
class ReportedCall:
    caller: Symbol
    callee: Symbol


@dataclass(frozen=True)
class Members:
    types: Listing[Symbol]
    methods: Listing[Symbol]
    calls: Listing[ReportedCall]


@dataclass(frozen=True)
class Dependency:
    source: str
    target: str
    example: ReportedCall
    cycle: Listing[str] | None  # These packages lead from the target back to the source, which comes last.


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
    REWIRED = "rewired"
    MOVED = "moved"
    DOCUMENTED = "documented"


@dataclass(frozen=True)
class ReportedDoubt:
    reason: Reason
    examples: Listing[str]


@dataclass(frozen=True)
class ChangedMethod:
    symbol: Symbol
    edit: Edit
    direct_callers: int
    nearest_test: Symbol | None
    doubt: ReportedDoubt | None  # No test was found, but this is why one may reach it.


@dataclass(frozen=True)
class Caller:
    symbol: Symbol
    distance: int
    is_ambiguous: bool


@dataclass(frozen=True)
class TestClass:
    symbol: Symbol
    tests: int
    is_remote: bool


@dataclass(frozen=True)
class BlastRadius:
    methods: Listing[ChangedMethod]
    untested: Listing[Symbol]
    callers: Listing[Caller]
    tests: int
    test_classes: Listing[TestClass]


@dataclass(frozen=True)
class BrokenPlace:
    symbol: Symbol  # This is the declaration around it, at the line that is broken.
    cause: Cause
    subject: str


@dataclass(frozen=True)
class ReportedDetail:
    aspect: Aspect
    before: str | None
    after: str | None


@dataclass(frozen=True)
class ContractChange:
    symbol: Symbol
    verb: Verb
    breaks: bool
    details: Listing[ReportedDetail]


@dataclass(frozen=True)
class ContractGroup:
    area: Area
    changes: Listing[ContractChange]
    breaking: int


@dataclass(frozen=True)
class ReportedUse:
    user: Symbol
    target: str


@dataclass(frozen=True)
class RuleViolation:
    rule: str
    kind: RuleKind
    symbol: Symbol
    is_certain: bool
    uses: Listing[ReportedUse]  # These are forbidden, or close the cycle.
    cycle: list[str]  # These packages end with the first again.
    way_back: list[ReportedUse]
    verb: Verb | None  # This and the details say what became of something stable.
    details: Listing[ReportedDetail]


@dataclass(frozen=True)
class LoosenedRule:
    rule: str
    easing: Easing
    dropped: Listing[str]


@dataclass(frozen=True)
class UnmatchedName:
    rule: str
    key: str
    name: str
    cause: Idleness
    nearest: str | None


@dataclass(frozen=True)
class Rules:
    violations: Listing[RuleViolation]  # With a base, these are the new ones. The certain ones are first.
    certain: int
    loosened: Listing[LoosenedRule]
    unmatched: Listing[UnmatchedName]
    are_edited: bool


@dataclass(frozen=True)
class Declaration:
    symbol: Symbol
    edit: Edit
    users: int
    nearest_test: Symbol | None
    doubt: ReportedDoubt | None
    is_untested: bool
    is_test_remote: bool  # The nearest test is many calls away, only starts the application, or rests on a guess.
    details: Listing[ReportedDetail]
    is_test_changed: bool
    is_beyond_changed_tests: bool
    certain_users: int  # A type's own file has none.
    may_have_more_users: bool  # Calls of its name could not be resolved.


@dataclass(frozen=True)
class Entry:
    trigger: Symbol  # This links to the method that it runs.
    handler: Symbol
    chain: list[str]  # These lead from the handler to what changed.
    is_ambiguous: bool


@dataclass(frozen=True)
class TestDetails:
    symbol: Symbol  # This is a test, its class or a helper that changed, or a file of scenarios.
    details: Listing[ReportedDetail]


@dataclass(frozen=True)
class Doubtful:
    """So many entry points of each list have only a chain that may not hold. They are its last."""

    routes: int
    listeners: int
    jobs: int
    lifecycle: int
    callbacks: int


@dataclass(frozen=True)
class Reach:
    """The first seven are outside tests. In `added` and `removed`, a type stands for its members."""

    declarations: Listing[Declaration]
    edited: Listing[Symbol]
    added: Listing[Symbol]
    removed: Listing[Symbol]
    documented: Listing[Symbol]
    rebound: Listing[Symbol]  # These, and then those that moved, are also the last of `edited`.
    moved: Listing[Symbol]
    changed_in_tests: int | None  # The first release did not count them.
    tests_added: Listing[Symbol]
    tests_edited: Listing[Symbol]
    tests_moved: Listing[Symbol]  # These classes have another name, package or module.
    tests_removed: Listing[Symbol]
    test_details: Listing[TestDetails]
    entry_points_added: Listing[Entry]
    entry_points_removed: Listing[Entry]
    routes: Listing[Entry]  # These five hold what the change reaches and did not add, nearest first.
    listeners: Listing[Entry]
    jobs: Listing[Entry]
    lifecycle: Listing[Entry]
    callbacks: Listing[Entry]
    untested: Listing[Symbol]
    open_dispatches: Listing[Symbol]
    entry_points_behind: int  # These lie behind the open dispatches, and are in no list.
    unresolved_ends: Listing[Symbol]  # Chains start at these, though an unresolved call may lead to them.
    doubtful: Doubtful
    is_partial: bool  # The walk was cut short, so more entry points and callers may lie beyond those found.


@dataclass(frozen=True)
class TestsToRun:
    maven: str
    gradle: str
    gaps: Listing[ReportedDoubt]  # With any of these, or with no base, the arguments run everything.
    widenings: Listing[ReportedDoubt]  # For each of these they run more than the tests that were found, but not all.


class Role(Enum):
    ENTRY_POINT = "entry-point"
    CODE = "code"
    TABLE = "table"


class Access(Enum):
    READS = "reads"
    WRITES = "writes"


@dataclass(frozen=True)
class Box:
    label: str
    changed: bool
    role: Role


@dataclass(frozen=True)
class Arrow:
    source: int
    target: int
    edit: Edit | None
    skipped: int  # This many methods stand between its ends.
    access: Access | None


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
    changed: bool  # Java sources, a contract, a rule or the graph differ from the base's, or there is no base to tell.
    freshness: Freshness
    savings: Savings
    structure: Structure | None
    blast_radius: BlastRadius | None
    diagram: Diagram | None
    coverage: Coverage
    tests_to_run: TestsToRun
    reach: Reach | None
    broken: Listing[BrokenPlace]
    contracts: list[ContractGroup]
    rules: Rules | None  # This is none where neither the head nor the base has any.
