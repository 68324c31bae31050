"""Give a report that an earlier release stored the fields that it lacks, so that no template needs to know its age."""

from typing import Any

_NO_ENTRIES = {"total": 0, "shown": []}
_REACHED = ("routes", "listeners", "jobs", "lifecycle", "callbacks")
_ENTRY_LISTS = ("entry_points_added", "entry_points_removed", *_REACHED)
_TEST_LISTS = ("tests_added", "tests_edited", "tests_moved", "tests_removed", "test_details")
_OTHER_LISTS = ("removed", "documented", "rebound", "moved", "open_dispatches", "unresolved_ends", *_TEST_LISTS)


def migrate(report: dict[str, Any]) -> None:
    """Raises LookupError, TypeError or AttributeError on what no release wrote."""
    _fill(report, broken=_NO_ENTRIES, contracts=[], reach=None, tests_to_run=None, rules=None)
    report["tests_to_run"] = report["tests_to_run"] or {"maven": "", "gradle": "", "gaps": _NO_ENTRIES}
    _fill(report["tests_to_run"], widenings=_NO_ENTRIES)
    _fill(report["freshness"], parts=None)
    _fill(report["savings"], moves=_NO_ENTRIES, dominant=None, this_change=None, budget=None)
    if structure := report["structure"]:
        _fill(*structure["new_dependencies"]["shown"], cycle=None)
    if diagram := report["diagram"]:
        _fill(*diagram["boxes"], role="code")
        _fill(*diagram["arrows"], skipped=0, access=None)
    if blast := report["blast_radius"]:
        _fill(*blast["methods"]["shown"], doubt=None)
        _fill(*blast["callers"]["shown"], is_ambiguous=False)
        _fill(*blast["test_classes"]["shown"], is_remote=False)
        report["reach"] = reach = report["reach"] or _reach_of(blast)
        _fill(
            reach,
            **dict.fromkeys((*_ENTRY_LISTS, *_OTHER_LISTS), _NO_ENTRIES),
            entry_points_behind=0,
            doubtful=dict.fromkeys(_REACHED, 0),
            is_partial=False,
        )
        _fill(
            *reach["declarations"]["shown"],
            details=_NO_ENTRIES,
            is_test_remote=False,
            is_test_changed=False,
            is_beyond_changed_tests=False,
            may_have_more_users=False,
        )
        for declaration in reach["declarations"]["shown"]:
            _fill(declaration, certain_users=declaration["users"])
        _fill(*(entry for name in _ENTRY_LISTS for entry in reach[name]["shown"]), chain=[], is_ambiguous=False)


def _reach_of(blast: dict[str, Any]) -> dict[str, Any]:
    """The first release knew only of methods, and not whether tests changed."""
    methods, untested = blast["methods"], blast["untested"]
    rows = [
        each | {"users": each["direct_callers"], "is_untested": each["symbol"] in untested["shown"]}
        for each in methods["shown"]
    ]
    added, edited = (
        [each["symbol"] for each in rows if (each["edit"] == "added") is wanted] for wanted in (True, False)
    )
    return {
        "declarations": {"total": methods["total"], "shown": rows},
        "added": {"total": len(added), "shown": added},
        "edited": {"total": methods["total"] - len(added), "shown": edited},
        "untested": untested,
        "changed_in_tests": None,
    }


def _fill(*objects: dict[str, Any], **defaults: object) -> None:
    for each in objects:
        for name, value in defaults.items():
            each.setdefault(name, value)
