"""Small projects with tests, and the parts of answers that tests of the selection compare."""

from tests.answers.shop import view_in
from tests.frameworks.asking import question

JUPITER = ("org.junit.jupiter.api.*", "org.junit.jupiter.params.*", "org.junit.jupiter.params.provider.*")
MAIN, TESTS = "src/main/java/app/App.java", "src/test/java/app/Tests.java"


def unit(body, *imports):
    return f"package app; {' '.join(f'import {each};' for each in imports)}\n{body}\n"


def project(folder, main, tests, imports=JUPITER, main_imports=(), files=None):
    return view_in(folder, {MAIN: unit(main, *main_imports), TESTS: unit(tests, *imports), **(files or {})})


def selected(view, symbol):
    answer = question(view, "tests", symbol)
    assert answer["status"] == "found", answer
    # With a doubt and no test found, `classes` is the whole suite.
    return {name.removeprefix("app.") for name in answer["classes"] if answer["totals"]["classes"]}
