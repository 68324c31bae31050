"""What the rules find, as data. The hook, the comment and the map each put it into words."""

from collections.abc import Sequence
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from kg_action.graph.uses import Use
from kg_action.rule_settings import Rule

if TYPE_CHECKING:
    from kg_action.analysis.review.model import Contract


class Violation(NamedTuple):
    rule: Rule
    path: str
    line: int
    subject: str  # This is the id of the declaration there. A route has its trigger.
    is_certain: bool = True  # A guess is only a warning.
    uses: Sequence[Use] = ()  # These are forbidden, or close the cycle.
    cycle: Sequence[str] = ()  # These packages start with the two that `uses` join, and end with the first again.
    way_back: Sequence[Use] = ()  # Each further step of the cycle has one.
    contract: "Contract | None" = None  # This says what became of something stable.

    @property
    def identity(self) -> object:
        """One cycle may be blamed on any of its steps: its lightest, or the one that each parent of a merge lacked."""
        return self.rule, frozenset(self.cycle) or (self.path, self.line, self.subject)


class Easing(Enum):
    """Each value completes "this change ... the rule"."""

    REMOVED = "removes"
    LOOSENED = "loosens"


class Loosening(NamedTuple):
    rule: Rule  # This is the base's.
    easing: Easing
    dropped: Sequence[str] = ()  # The rule no longer covers these.


class Idleness(Enum):
    """Each value completes a sentence that starts with a name in a rule."""

    UNMATCHED = "matches nothing"
    UNDIVIDED = "has no two packages below it"
    EVERYTHING = "holds all the code, and what is forbidden may use itself"


class Idle(NamedTuple):
    """A name in a rule checks nothing."""

    rule: Rule
    key: str
    name: str
    cause: Idleness
    nearest: str = ""


class Judgement(NamedTuple):
    violations: Sequence[Violation] = ()
    loosenings: Sequence[Loosening] = ()
    idle: Sequence[Idle] = ()

    @property
    def certain(self) -> list[Violation]:
        return [each for each in self.violations if each.is_certain]
