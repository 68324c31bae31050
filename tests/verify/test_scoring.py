import pytest

from kg_action.errors import UserError
from kg_action.verify.scoring import Figures, Miss, score_sites, spread
from kg_action.verify.tables import Site, read_sites
from kg_action.verify.truth import Truth, read_truth

ROWS = """
decl A.java 1 30 A 1
decl A.java 2 3 pay 1
decl A.java 4 5 pay 1
decl A.java 6 7 log 1
member A.java 2 3
member A.java 4 5
member A.java 6 7
member A.java 10 15
member A.java 20 22
member A.java 22 25
member Broken.java 1 2147483647
call A.java 11 pay call A.java 2
call A.java 12 pay call A.java 2
call A.java 13 log call A.java 6
call A.java 14 size call external 0
call A.java 21 pay call A.java 4
call A.java 24 log call unknown 0
call Broken.java 1 * call unknown 0
"""
TRUTH = Truth(line.split() for line in ROWS.strip().split("\n"))


def site(line, target_line, name, provenance="EXTRACTED", file="A.java"):
    return Site(file, line, "A.java", target_line, name, provenance)


def test_any_line_of_the_caller_and_the_target_names_the_pair():
    score = score_sites(TRUTH, [site(10, 3, "pay"), site(15, 2, "pay"), site(13, 7, "log"), site(25, 4, "pay")])
    assert score.exact == Figures(right=3, claimed=3, true=3)
    assert score.missing == score.wrong == []


def test_the_wrong_overload_is_right_only_with_overloads_merged():
    score = score_sites(TRUTH, [site(11, 4, "pay"), site(13, 6, "log")])
    assert (score.exact.precision, score.exact.recall) == (1 / 2, 1 / 3)
    assert score.overloads_merged == Figures(right=2, claimed=2, true=3)
    assert score.wrong == [Miss("A.java", 11, "pay", "A.java", 4)]
    assert [str(miss) for miss in score.missing] == ["A.java:11 -> pay at A.java:2", "A.java:21 -> pay at A.java:4"]


def test_each_provenance_is_held_to_account_and_candidates_are_not_claims():
    sites = [
        site(13, 6, "log"),
        site(21, 4, "pay", "INFERRED"),
        site(14, 6, "size", "INFERRED"),
        site(11, 2, "pay", "AMBIGUOUS"),
        site(11, 4, "pay", "AMBIGUOUS"),
    ]
    score = score_sites(TRUTH, sites)
    assert (score.exact, score.all) == (Figures(2, 3, 3), Figures(3, 5, 3))
    assert {name: figures[:2] for name, figures in score.by_provenance.items()} == {
        "EXTRACTED": (1, 1),
        "INFERRED": (1, 2),
        "AMBIGUOUS": (1, 2),
    }
    assert score.ambiguous_share == 2 / 5


def test_what_javac_could_not_bind_is_neither_right_nor_wrong():
    score = score_sites(TRUTH, [site(24, 6, "log"), site(9, 2, "pay", file="Broken.java")])
    assert (score.exact.claimed, score.unjudged_pairs) == (0, 2)
    assert (TRUTH.calls, TRUTH.unjudged_calls, TRUTH.unparsed_files) == (6, 1, ["Broken.java"])


def test_listed_misses_come_from_the_whole_range():
    assert (spread(list(range(10)), 3), spread([1, 2], 5), spread([1, 2], 0)) == ([0, 3, 6], [1, 2], [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_sites_are_read_as_windows_saves_them(tmp_path, encoding):
    (tmp_path / "sites").write_bytes('.\\a\\Ä.java\t3\t"B.java"\t4\tgo\tINFERRED\t\r\n\r\n'.encode(encoding))
    assert read_sites(tmp_path / "sites") == [Site("a/Ä.java", 3, "B.java", 4, "go", "INFERRED")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"A.java,3,B.java,4,go,EXTRACTED", "sites:1 has 1 tab-separated columns"),
        (b"\nfile\tline\ttarget_file\ttarget_line\tname\tprovenance", "sites:2 has 'line' for a line number"),
        (b"\xc4.java", "not UTF-8"),
    ],
)
def test_bad_sites_are_refused_with_their_line(tmp_path, content, message):
    (tmp_path / "sites").write_bytes(content)
    with pytest.raises(UserError, match=message):
        read_sites(tmp_path / "sites")


def test_truth_is_read_from_a_file(tmp_path):
    (tmp_path / "truth.tsv").write_text(ROWS.replace(" ", "\t"))
    assert read_truth(tmp_path / "truth.tsv").pairs == TRUTH.pairs


@pytest.mark.parametrize("content", ["", "member\tA.java\t1\t2", "A.java\t3\tB.java", "decl\tA.java"])
def test_a_truth_file_that_would_pass_anything_is_refused(tmp_path, content):
    (tmp_path / "truth.tsv").write_text(content)
    with pytest.raises(UserError, match=r"holds no calls|not the oracle's output"):
        read_truth(tmp_path / "truth.tsv")
