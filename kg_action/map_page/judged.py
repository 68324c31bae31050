"""Give the page with what breaks the project's rules marked on it."""

from collections.abc import Sequence

from kg_action.analysis.rules.judge import judge_all, judge_new
from kg_action.analysis.rules.version import Version
from kg_action.map_page.page import map_page


def judged_page(head: Version, base: Version | None, paths: Sequence[str], by: str | None = None) -> str:
    standing, new = judge_all(head).violations, judge_new(head, [base]).violations if base else ()
    return map_page(head.view, paths, base=base.view if base else None, violations=standing, new_violations=new, by=by)
