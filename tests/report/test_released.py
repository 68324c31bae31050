"""The templates and the reports of each release still work. Never regenerate those in `released`."""

import json

import pytest

from kg_action.report.stored import read_report, report_to_json
from kg_action.report.text.render import Renderer
from tests.report.page import Page
from tests.report.shop import LOG_SUM
from tests.support import PROJECT

RELEASES = [PROJECT / "tests/report/released", PROJECT / "tests/report/released/0.2.0"]


@pytest.mark.parametrize("release", RELEASES)
def test_a_releases_template_still_renders(branch, release):
    branch.commit(LOG_SUM)
    page = branch.report("--template", release / "comment.md.j2")
    assert page.row("Till#close(Cart) edited")[2] == "none"
    assert page.row("Asking the graph")


@pytest.mark.parametrize("release", RELEASES)
def test_a_releases_report_opens_whole_and_renders(release):
    report = read_report(release / "report.json", "report.json")
    assert _is_within(json.loads((release / "report.json").read_bytes()), json.loads(report_to_json(report)))
    page = Page(Renderer(None).render(report, None))
    assert page.row("Asking the graph")[2] == f"{report.savings.aggregate.head.graph_tokens:,}"
    method = report.blast_radius.methods.shown[0]
    assert page.row(f"{method.symbol.name} {method.edit.value}")


def _is_within(old, new):
    if isinstance(old, dict):
        return all(_is_within(value, new[key]) for key, value in old.items())
    return len(old) == len(new) and all(map(_is_within, old, new)) if isinstance(old, list) else old == new
