"""Both sides answer the base's questions, and the sums hold only what means the same on both."""

import math

import pytest

from kg_action.bench.evidence import Evidence
from kg_action.report import figures
from tests.report.shop import CART, FILES, LOG_SUM, MONEY, TILL

ANOTHER_ADD = (
    CART,
    "    public long tax",
    "    long fee() {\n        return Money.add(5, 6);\n    }\n\n    public long tax",
)


def marks(branch, table):
    return [(row["symbol"]["name"], row["mark"]) for row in branch.data["savings"][table]["shown"]]


def test_new_caller_shows_as_a_delta_against_the_base(branch):
    branch.commit(ANOTHER_ADD)
    page = branch.report("--questions", "1")
    before = sum(len(FILES[path]) for path in (MONEY, CART, TILL))
    base, head = math.ceil(before / 4), math.ceil((before + len(ANOTHER_ADD[2]) - len(ANOTHER_ADD[1])) / 4)
    assert page.row("Reading the files")[1:4] == [str(base), str(head), f"+{head - base}"]
    aggregate = branch.data["savings"]["aggregate"]
    old, new = (aggregate[side]["graph_tokens"] for side in ("base", "head"))
    assert page.row("Asking the graph")[1:4] == [str(old), str(new), f"+{new - old}"]
    assert page.row("Reading the files")[4].startswith(f"{1 - new / head:.1%} · {figures.multiple(head / new)}")
    assert page.row("Money#add")[1:3] == ["3", f"{new} +{new - old}"]


def test_questions_are_chosen_on_the_base(branch):
    callers = "".join(f"void call{number}() {{ shop.log.Log.note(1); }}\n" for number in range(9))
    branch.commit(files={"src/main/java/shop/Noisy.java": f"package shop;\nclass Noisy {{\n{callers}}}\n"})
    branch.report("--questions", "1")
    assert marks(branch, "questions") == [("Money#add(long,long)", None)]
    assert marks(branch, "touched") == [("Log#note(long)", "newly called")]


def test_changed_and_newly_called_methods_stay_out_of_the_sums(branch):
    branch.commit(LOG_SUM, (CART, "add(3, 4)", "add(3, 5)"))
    page = branch.report("--questions", "1")
    assert marks(branch, "touched") == [("Cart#tax()", "changed"), ("Log#note(long)", "newly called")]
    assert page.row("Asking the graph")[2] == page.row("Money#add")[2]


def test_removed_question_is_marked_and_leaves_both_sums(branch):
    branch.commit((TILL, "Money.round(sum)", "sum"), (MONEY, "round(long cents)", "unused(long cents)"))
    page = branch.report()
    assert ("Money#round(long)", "removed") in marks(branch, "questions")
    kept = [row["base"] for row in branch.data["savings"]["questions"]["shown"] if row["mark"] is None]
    aggregate = branch.data["savings"]["aggregate"]
    assert (aggregate["questions"], aggregate["base"]["graph_tokens"]) == (3, sum(row["graph_tokens"] for row in kept))
    assert f"https://git.example.invalid/acme/shop/blob/{branch.base}/{MONEY}#L8" in page.links


def test_renamed_question_names_its_successor(branch):
    branch.commit(*((path, "add(", "plus(") for path in (MONEY, CART, TILL)))
    page = branch.report()
    assert page.row("Money#add")[0] == "Money#add(long,long) renamed → Money#plus(long,long)"
    assert branch.data["savings"]["aggregate"]["questions"] == 3


def test_named_symbol_that_only_the_head_has(branch):
    branch.commit(ANOTHER_ADD)
    branch.report("--symbols", "fee, Money.add")
    assert marks(branch, "questions") == [("Cart#fee()", "new"), ("Money#add(long,long)", None)]
    assert branch.data["savings"]["aggregate"]["questions"] == 1


def test_answer_that_fails_its_check_is_marked_and_saves_nothing(branch, monkeypatch):
    monkeypatch.setattr(Evidence, "wrong_citation", lambda *_: "holds no such call")
    page = branch.report("--questions", "1")
    assert page.row("Money#add")[0].endswith("failed its check")
    assert page.row("Reading the files")[4].startswith("0.0%")


def test_long_names_leave_room_for_the_figures(branch):
    name = "ConfigurableApplicationContextInitializer"
    source = f"class {name} {{ void load(String first, String second) {{ load(first, second); }} }}"
    branch.commit(files={f"src/main/java/{name}.java": source})
    assert branch.report().row("Configurable")[0] == "ConfigurableApplicationContex…#load(…) new"


def test_base_without_java_leaves_the_choice_to_the_head(branch):
    empty = branch.repo.git("commit-tree", "-m", "Empty", branch.repo.git("mktree"))
    assert "Change" not in branch.report(base=empty).row("Tokens for 4 questions")


@pytest.mark.parametrize(
    ("spelled", "expected"),
    [
        (figures.percent(99.97), ">99.9%"),
        (figures.percent(100), "100.0%"),
        (figures.percent(-35.0), "\N{MINUS SIGN}35.0%"),
        (figures.multiple(0.742), "0.74\N{MULTIPLICATION SIGN}"),
        (figures.change(3, 3), ""),
        (figures.change(2000, 3500), "\N{MINUS SIGN}1,500"),
        (figures.change(1.001, 1, 2), ""),
    ],
)
def test_figures_neither_flatter_nor_hide(spelled, expected):
    assert spelled == expected
