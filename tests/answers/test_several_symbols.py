"""A question may name several symbols, and each has its own answer."""

import json
import re

import pytest

from tests.frameworks.asking import java, member
from tests.support import kg, write_files

SOURCE = """class Till { void open() {} void close() {} void day() { open(); } void night() { close(); } }
class Cart { Till till; } class Shop { Cart cart; }"""
TESTS = """class OpenTest { @Test void opens() { new Till().open(); } }
class CloseTest { @Test void closes() { new Till().close(); } }
class OtherTest { @Test void shops() { new Shop(); } }"""


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("several")
    files = {"src/main/java/app/Till.java": java(SOURCE)}
    write_files(folder, files | {"src/test/java/app/OpenTest.java": java(TESTS, "org.junit.jupiter.api.Test")})
    return folder


def users(root, *arguments):
    code, text, errors = kg("callers", *arguments, "--tests", "exclude", "--json", cwd=root)
    assert code == 0, errors
    found = json.loads(text)["answers"]
    return [[member(row["id"]) for section in each["sections"] for row in section["rows"]] for each in found]


def test_each_member_has_its_callers(root):
    assert users(root, "Till.open", "Till.close") == [["Till.day"], ["Till.night"]]


def test_types_may_be_listed_too_and_be_rolled_up(root):
    assert [len(each) for each in users(root, "Till", "Cart", "--by", "package")] == [1, 1]


def test_a_miss_does_not_hide_the_others(root):
    assert users(root, "Till.open", "Till.zzzzzzzz")[0] == ["Till.day"]


def test_prose_is_no_list(root):
    assert json.loads(kg("callers", "open", "the", "Till", "--json", cwd=root)[1])["status"] == "not_found"


def test_a_runner_gets_the_tests_of_them_all_or_an_error(root):
    code, text, _ = kg("tests", "Till.open", "Till.close", "--format", "classes", cwd=root)
    assert (code, sorted(text.split())) == (0, ["app.CloseTest", "app.OpenTest"])
    code, text, errors = kg("tests", "Till.open", "Till.zzzzzzzz", "--format", "classes", cwd=root)
    assert code == 2 and not text and "zzzzzzzz" in errors


def test_too_many_are_refused(root):
    code, _, errors = kg("callers", *["Till.open"] * 10, cwd=root)
    assert code == 2 and "9" in errors


def test_two_names_of_types_are_no_pasted_declaration(root):
    answers = json.loads(kg("hierarchy", "Till", "Cart", "--json", cwd=root)[1])["answers"]
    assert [each["symbol"]["name"] for each in answers] == ["Till", "Cart"]


def test_a_line_in_a_long_member_gives_the_lines_around_it(tmp_path):
    steps = "".join(f"step({n});\n" for n in range(60))
    source = f"package app;\nclass Till {{\nvoid day() {{\n{steps}}}\nvoid step(int n) {{}} }}"
    write_files(tmp_path, {"src/main/java/app/Till.java": source})

    def shown(*symbols):
        return list(map(int, re.findall(r"step\((\d+)\)", kg("explore", *symbols, "Till.step", cwd=tmp_path)[1])))

    assert shown("Till.day:34") == list(range(18, 39))
    assert shown("Till.day:24", "Till.java:34") == list(range(8, 39))
    assert shown("Till.day") == shown("Till.day:3") == shown("Till.day:34", "Till.day") == list(range(60))


def test_a_member_and_a_type_give_their_sources_and_a_pasted_declaration_is_one_symbol(root):
    answers = json.loads(kg("explore", "Till.open", "Cart", "--json", cwd=root)[1])["answers"]
    assert [each["symbol"]["name"] for each in answers] == ["open", "Cart"]
    answer = json.loads(kg("callers", "Cart Till.open()", "--json", cwd=root)[1])
    assert answer["symbol"]["name"] == "open" and "answers" not in answer
