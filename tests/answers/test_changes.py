import json

import pytest

from kg_action.analysis.changes import find_changes
from kg_action.extract.builder import Builder
from tests.answers.shop import CART, FILES, MAIN, view_in

TAX, GIFT = MAIN + "Tax.java", MAIN + "Gift.java"


def edited(path, old, new):
    assert old in FILES[path]
    return {path: FILES[path].replace(old, new)}


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (edited(TAX, "return zone;", "return zone + 1;"), {"shop.Tax#rate(int)": "edited"}),
        (edited(TAX, "return zone;", "/* why */ return\n  zone; // so"), {}),
        (edited(TAX, "\n", "\r\n"), {}),
        (edited(CART, '"line"', '"line // "'), {"shop.Cart.Line#cost()": "edited"}),
        (edited(GIFT, "@Override", "@Deprecated"), {"shop.Gift#price()": "edited"}),
        (edited(TAX, "class Tax {", "class Tax {\n    static final int MAX = 1;"), {"shop.Tax#MAX": "added"}),
        (
            edited(TAX, "rate(int zone)", "rate(long zone)"),
            {"shop.Tax#rate(int)": "removed", "shop.Tax#rate(long)": "added", "shop.Item#price()": "rebound"},
        ),
    ],
)
def test_what_counts_as_a_change(tmp_path, edit, expected):
    builder = Builder(None, workers=1)
    base = view_in(tmp_path, FILES, builder)
    head = view_in(tmp_path, edit, builder, base)
    assert {node.id: status for node, status, _ in find_changes(base=base, head=head)} == expected


def test_impact_of_a_branch_covers_commits_and_the_work_tree_but_not_the_bases_own_progress(repo):
    repo.write(FILES)
    repo.commit()
    repo.git("branch", "feature")
    repo.write(edited(CART, '"line"', '"moved on"'))
    repo.commit()
    repo.git("switch", "-q", "feature")
    assert repo.kg("impact", "--base", "main").stdout.startswith("No Java declaration has changed since main.")

    repo.write(edited(TAX, "return zone;", "return -zone;"))
    repo.commit()
    repo.write(edited(GIFT, "+ 1", "+ 2"))
    answer = json.loads(repo.kg("impact", "--base", "main", "--json").stdout)
    listed = {kind: [] for kind in ("changed", "members", "tests")}
    for section in answer["sections"]:
        listed[section["kind"]] += [row["id"] for row in section["rows"]]
    assert listed["changed"] == ["shop.Gift#price()", "shop.Tax#rate(int)"]
    assert sorted(listed["tests"]) == ["shop.CartTest#defers()", "shop.CartTest#totals()"]

    result = repo.kg("impact", "--base=--output=x")
    assert (result.code, result.stderr.splitlines()[0]) == (2, "error: no such commit: --output=x")


def test_removing_an_override_reaches_those_who_called_it_by_dispatch(repo):
    repo.write(FILES)
    repo.commit()
    repo.write({GIFT: FILES[GIFT][: FILES[GIFT].index("    @Override")] + "}\n"})
    text = repo.kg("impact", "--base", "HEAD").stdout
    assert text.startswith("1 declaration changed since HEAD (1 removed)")
    assert "total:9" in text
