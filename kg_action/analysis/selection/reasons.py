"""Say why tests are selected although no way leads from them to the code."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from kg_action.wording import listed


class Reason(Enum):
    OTHER_FILES = "other-files"
    NAMED_FILES = "named-files"
    UNREAD_CODE = "unread-code"
    BUILD_CODE = "build-code"
    SCANS = "scans"
    ALWAYS = "always"
    SKIPPED = "skipped"
    # Reports of earlier releases may hold the rest.
    SCENARIO_STEPS = "scenario-steps"
    UNKNOWN_RUNNER = "unknown-runner"
    ANNOTATION = "annotation"
    UNKNOWN_LINK = "unknown-link"
    RESOURCE = "resource"
    STRING = "string"
    NOT_SEARCHED = "not-searched"
    TOO_WIDE = "too-wide"


EXPLANATIONS = {
    Reason.OTHER_FILES: "The changed files include some that any test of their modules may depend on",
    Reason.NAMED_FILES: "Files changed whose paths the code names",
    Reason.UNREAD_CODE: "Code that is not read, or not fully, may use it",
    Reason.BUILD_CODE: "Code changed that the build itself runs",
    Reason.SCANS: "Tests that may list or read the code itself always run with their module",
    Reason.ALWAYS: "The settings say to always run",
    Reason.SKIPPED: "Nested repositories and links are skipped",
    Reason.SCENARIO_STEPS: "Steps of scenarios reach it, and their runner is not known",
    Reason.UNKNOWN_RUNNER: "Test code that no known runner calls reaches it",
    Reason.ANNOTATION: "In a test, a framework may run it for an annotation",
    Reason.UNKNOWN_LINK: "Events or messages that could not be worked out may lead to it",
    Reason.RESOURCE: "Resources name it, or what leads to it",
    Reason.STRING: "Strings name it, or what leads to it, as for reflection",
    Reason.NOT_SEARCHED: "Strings were not searched for these names, which reflection may use",
    Reason.TOO_WIDE: "So much of the project leads here that the search ended early, at",
}


class Widening(NamedTuple):
    """A reason to run some more classes, and every test that has one of some scopes on its class path."""

    reason: Reason
    examples: list[str]
    classes: int = 0
    scopes: frozenset[int] = frozenset()

    @property
    def sentence(self) -> str:
        return f"{EXPLANATIONS[self.reason]}: {listed(self.examples)}."


def if_any(reason: Reason, examples: Iterable[str], classes: int = 0, scopes: Iterable[int] = ()) -> list[Widening]:
    found, wide = list(dict.fromkeys(examples)), frozenset(scopes)
    return [Widening(reason, found, classes, wide)] if found and (classes or wide) else []
