import pytest

from kg_action.answers.ask import ask
from kg_action.answers.request import Request
from kg_action.answers.text.pages import BYTES_PER_TOKEN, PAGE_TOKENS, all_pages, render_page
from kg_action.errors import UserError
from tests.answers.shop import FILES, citations, crowd, cursor_in, view_in

QUESTION = Request("callers", "Tax.rate(int)")


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    return view_in(tmp_path_factory.mktemp("crowd"), FILES | crowd(files=30))


def test_pages_fit_the_budget_and_together_hold_every_call_once(crowded):
    answer = ask(crowded, QUESTION)
    pages = list(all_pages(answer))
    assert len(pages) == 3
    assert max(len(page.encode()) for page in pages) <= PAGE_TOKENS * BYTES_PER_TOKEN
    cited = [citation for page in pages for citation in citations(page)]
    assert cited == [(row.node.file, line) for row in answer.sections[0].rows for line in row.lines]
    assert len(set(cited)) == 1801
    assert citations(render_page(answer, unlimited=True).text) == cited


def test_a_cut_says_how_much_is_left_where_it_is_and_how_to_get_it(crowded):
    page = render_page(ask(crowded, QUESTION))
    left = 1801 - len(citations(page.text))
    assert page.text.split("\n")[-3:] == [
        f"Cut to fit the token budget: {left:,} of 1,801 entries are not shown yet.",
        f"They are in: m2 600, m1 {left - 600}.",
        f"For the rest, ask again with cursor {page.next_cursor}, or narrow with path or tests.",
    ]


def test_a_cursor_of_another_answer_is_refused(crowded):
    cursor = cursor_in(render_page(ask(crowded, QUESTION)).text)
    narrower = ask(crowded, QUESTION._replace(path="m?"))
    for bad in (cursor, "99999-00000000", "next"):
        with pytest.raises(UserError, match="does not fit this answer"):
            render_page(narrower, bad)
