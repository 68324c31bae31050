"""Say which test classes to run."""

from collections.abc import Callable
from typing import NamedTuple

from kg_action.project.lookup import Modules

# Linux refuses a longer argument at 128 KiB, and a selection of that size saves little.
LONGEST_COMMAND = 100_000


class SelectedClass(NamedTuple):
    name: str  # This is the binary name.
    path: str
    has_nested: bool = False
    is_launched: bool = True  # A @Nested class runs through the class around it, and a suite only repeats its members.
    is_certain: bool = True  # It is known to hold tests.
    is_tagged: Callable[[], bool] = bool
    is_nameable: bool = True  # Its tests are scenarios otherwise, which run only where no class is named.


class RunPlan(NamedTuple):
    """A plan that is not complete runs every test. Listing those takes time, so `classes` does it on demand."""

    classes: Callable[[], list[SelectedClass]]
    is_complete: bool
    modules: Modules
    is_whole: Callable[[int], bool] = lambda _: False  # Every test with this viewpoint runs.


def as_classes(plan: RunPlan) -> str:
    return "\n".join(sorted({each.name for each in plan.classes()}))
