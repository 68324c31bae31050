"""Both sides answer the base's questions, and the sums hold only what means the same on both."""

import json
import math
import operator
import re

import pytest

from kg_action.bench.evidence import Evidence
from kg_action.report.text import figures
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
    assert "Money#add(long,long) renamed → Money#plus(long,long)" in [row[0] for row in page.rows]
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


def test_filler_comments_are_a_cost_and_their_file_is_named(branch):
    branch.commit((TILL, "public class", "// Filler, filler, filler.\n" * 300 + "public class"))

    page = branch.report()

    [move] = [each for each in branch.data["savings"]["moves"]["shown"] if each["measure"] == "whole_files"]
    assert [cause["symbol"]["path"] for cause in move["causes"]["shown"]] == [TILL]
    assert move["tokens"] > 2000 and page.row("Reading the files")[3] == f"+{move['tokens']:,}"
    assert page.line("Till.java")
    # The multiple has risen, and no signed figure stands beside any multiple.
    assert not re.search(r"\N{MULTIPLICATION SIGN} *[+\N{MINUS SIGN}]", page.prose)


def test_a_question_that_is_most_of_the_sum_is_named_here_and_by_bench(branch):
    big = "package shop;\nclass Big { void go() { shop.log.Log.note(1); } }\n" + "// Generated.\n" * 9000
    base = branch.commit(files={"src/main/java/shop/Big.java": big})

    page = branch.report(base=base)

    dominant = branch.data["savings"]["dominant"]
    assert (dominant["symbol"]["name"], dominant["percent"] > 90) == ("Log#note(long)", True)
    assert re.search(r"`Log#note\(long\)`.*median", branch.markdown)
    assert page.row("Reading the files")[5] == figures.multiple(
        branch.data["savings"]["aggregate"]["median_whole_files"]
    )
    notes = json.loads(branch.repo.kg("bench", "--json").stdout)["notes"]
    assert any("Log#note(long)" in note and f"{dominant['percent']:.0f}%" in note for note in notes)


def test_the_cost_of_this_change_is_that_of_real_answers_and_real_grep(branch):
    branch.commit(
        (MONEY, "public class Money {", "public class Money {\n    static final int STEP = 5;"),
        (MONEY, "/ 5 * 5", "/ STEP"),
    )

    page = branch.report()

    own = branch.data["savings"]["this_change"]
    answers = [branch.repo.kg("callers", symbol).stdout.removesuffix("\n") for symbol in ("Money.STEP", "Money.round")]
    greps = [
        branch.repo.git("grep", "-nE", pattern, "--", "*.java") + "\n" for pattern in (r"\bSTEP\b", r"\bround *\(")
    ]
    graph, lines = ([math.ceil(len(text) / 4) for text in texts] for texts in (answers, greps))
    assert (own["measured"], own["graph_tokens"], own["grep_lines"]["baseline_tokens"]) == (2, sum(graph), sum(lines))
    assert own["losses"]["total"] == sum(map(operator.gt, graph, lines))
    assert f"{sum(graph)} tokens" in page.prose and not any("touched" in line for line in page.unfolded)


def test_names_keep_what_tells_them_apart(branch):
    name = "DefaultIotHubServiceImplementation"
    members = [
        "registerDeviceInstallation(String a)",
        "registerDeviceInstallation(int a)",
        "registerDeviceInstaller(int a)",
    ]
    source = "package {};\nclass " + name + " {{\n" + "".join(f"void {each} {{{{ }}}}\n" for each in members) + "}}"
    files = {f"{module}/src/main/java/{name}.java": source.format(module) for module in ("hub", "edge")}
    base = branch.commit(files=files)
    branch.commit(files={path: text.replace("{ }", "{ int n; }") for path, text in files.items()})

    cells = [row[0] for row in branch.report(base=base).rows if row[0].endswith("edited")]

    assert len(set(cells)) == 6
    assert f"{name}#registerDeviceInstaller(…) in hub edited" in cells


def test_base_without_java_leaves_the_choice_to_the_head(branch):
    empty = branch.repo.git("commit-tree", "-m", "Empty", branch.repo.git("mktree"))
    assert "Change" not in branch.report(base=empty).row("Tokens for 4")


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
