"""`path ROUTE '*Exception'` also names what refuses a request without any call of its handler."""

import re

import pytest

from tests.frameworks.asking import application, java, question, rows

IMPORTS = (
    *("org.springframework.web.bind.annotation.*", "org.springframework.stereotype.*", "org.springframework.http.*"),
    *(
        "org.springframework.security.access.prepost.PreAuthorize",
        "org.springframework.web.filter.OncePerRequestFilter",
    ),
    *("jakarta.validation.Valid", "jakarta.validation.constraints.NotBlank", "jakarta.validation.constraints.Min"),
    *("jakarta.servlet.FilterChain", "jakarta.servlet.http.HttpServletResponse", "org.springframework.http.HttpStatus"),
)
DESK = """
@PreAuthorize("hasRole('MEMBER')")
@RestController class Desk {
    @PreAuthorize("hasRole('CLERK')")
    @PostMapping("/lend") Object lend(@Valid @RequestBody Wish wish, @Min(1) int days, Note note) {
        if (days > 30) {
            throw new IllegalStateException("that is too long");
        }
        return days == 13 ? HttpStatus.CONFLICT : HttpStatus.CREATED;
    }
    @GetMapping("/shelf") void shelf(boolean isOpen) {
        if (isOpen) return;
        throw new IllegalStateException(
            "we are closed");
    }
}
class Named { @NotBlank String title; }
class Wish extends Named { String remark; }
class Note { @NotBlank String unchecked; }
@Component class Curfew extends OncePerRequestFilter {
    protected void doFilterInternal(Object request, HttpServletResponse response, FilterChain chain) { deny(response); }
    void deny(HttpServletResponse response) { response.setStatus(HttpServletResponse.SC_FORBIDDEN); } }
@Component class Counter extends OncePerRequestFilter {
    protected void doFilterInternal(Object request, HttpServletResponse response, FilterChain chain) {} }
class Sieve { Object filter() { return HttpStatus.FORBIDDEN; } }
"""
IN_TESTS = """class Rehearsal extends OncePerRequestFilter {
    protected void doFilterInternal(HttpServletResponse response) { response.sendError(401); } }"""


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    files = {"src/test/java/app/Rehearsal.java": java(IN_TESTS, *IMPORTS)}
    return application(tmp_path_factory.mktemp("desk"), DESK, *IMPORTS, files=files)


def notes(view, source, target="*Exception"):
    return "\n".join(question(view, "path", source, target=target)["notes"])


def test_the_authorization_of_a_method_stands_for_that_of_its_class(desk):
    assert [re.findall(r"hasRole\('(\w+)", notes(desk, each)) for each in ("POST /lend", "GET /shelf")] == [
        ["CLERK"],
        ["MEMBER"],
    ]


def test_constraints_count_on_parameters_and_in_validated_objects(desk):
    assert re.findall(r"([\w.]+) @(NotBlank|Min)", notes(desk, "POST /lend")) == [
        ("wish.title", "NotBlank"),
        ("days", "Min"),
    ]


def test_only_the_applications_filters_that_refuse_are_named(desk):
    assert re.findall("Curfew|Counter|Sieve|Rehearsal", notes(desk, "GET /shelf")) == ["Curfew"]


def test_a_status_that_the_handler_answers_counts_if_it_refuses(desk):
    assert re.findall("CONFLICT|CREATED", notes(desk, "POST /lend")) == ["CONFLICT"]
    assert "CONFLICT" not in notes(desk, "GET /shelf")


def test_other_questions_have_none_of_this(desk):
    assert notes(desk, "Desk.lend") == notes(desk, "POST /lend", "IllegalStateException") == ""


def test_a_message_comes_with_its_own_condition_alone(desk):
    lend, shelf = (
        rows(question(desk, "path", each, target="*Exception"), "chains")[0]["note"]
        for each in ("POST /lend", "GET /shelf")
    )
    assert "days > 30" in lend and "too long" in lend
    assert "we are closed" in shelf and "isOpen" not in shelf


def test_of_many_chains_one_that_only_translates_an_exception_comes_last(tmp_path):
    checks = "".join(f"void check{n}() {{ throw new IllegalStateException(); }}\n" for n in range(11))
    source = f"""@RestController class Desk {{ {checks}
        void all() {{ {"".join(f"check{n}();" for n in range(11))} }}
        RuntimeException wrap(Exception cause) {{ return new IllegalArgumentException(cause); }}
        @GetMapping("/go") void go() {{ try {{ all(); }} catch (Exception cause) {{ throw wrap(cause); }} }} }}"""
    found = rows(question(application(tmp_path, source, *IMPORTS), "path", "GET /go", target="*Exception"), "chains")
    assert ["wrap" in each["path"][-2] for each in found] == [False] * 11 + [True]


def test_a_test_for_something_missing_is_left_to_its_message(tmp_path):
    source = """@RestController class Desk { @GetMapping("/go") void go(String title, String shelf) {
        if (title == null || title.isBlank()) throw new IllegalStateException("give a title");
        if (shelf == null) throw new IllegalArgumentException(); } }"""
    (row,) = rows(question(application(tmp_path, source, *IMPORTS), "path", "GET /go", target="*Exception"), "chains")
    assert "give a title" in row["note"] and re.findall(r"(\w+) == null", row["note"]) == ["shelf"]
