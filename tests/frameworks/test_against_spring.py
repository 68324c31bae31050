"""Real Spring starts a varied application, and what it maps, delivers and advises must be what we answer."""

import itertools
import json
import os
import random
import shutil
from pathlib import Path

import pytest

from tests.answers.shop import view_in
from tests.frameworks.asking import linked, member, question
from tests.support import run
from tests.verify.jdk import require_jdk

APPLICATION = Path(__file__).with_name("spring")
SPRING = ("aop", "beans", "context", "core", "expression", "test", "web", "web.servlet")
OTHERS = ("aopalliance", "aspectjweaver", "commons-logging", "servlet-api")
JARS = [Path("/usr/share/java", f"{name}.jar") for name in (*(f"spring3-{part}" for part in SPRING), *OTHERS)]

CRATES = "/api/v2/crates"
URLS = [
    *(CRATES + rest for rest in ("", "/", "/7", "/7/", "/empty", "/one/7", "/7/lid", "/open/lid", "/open/side")),
    *(CRATES + rest for rest in ("/code/ABC", "/code/12", "/code/AB", "/code/lid", "/label/a.png", "/new", "/ping")),
    *(CRATES + rest for rest in ("?colour=red", "?colour=red&size=9", "?colour=red&size=8", "/7?force=1", "/7/8/9")),
    *("/files", "/files/a", "/files/a/b", "/files/a.txt", "/files/public/a.txt", "/files/draft-1", "/files/draft-12"),
    *("/documents/index", "/documents/public", "/bays/free", "/bays/1/free", "/", "/nowhere"),
    *("/ships/ada", "/ships/count", "/ships/old", "/ships/renamed", "/barrels/all", "/stock/all", "/stock/item"),
    *("/barrels/item", "/admin/lift", "/admin/lower", "/admin/unnamed"),
]
POINTCUTS = [
    "execution(* depot.ScaleService.*(..))",
    "execution(public * depot..*Service.*(..))",
    "execution(* depot..*(String, ..))",
    "execution(* depot.Weighing.*(..))",
    "execution(* depot.Weighing+.*(..))",
    "execution(void *())",
    "execution(!void depot.*.*(*, int))",
    "execution(java.util.List *(..))",
    "execution(* print*(String[]))",
    "execution(@depot.Timed * *(..))",
    "@annotation(depot.Timed)",
    "@within(depot.Timed) && !execution(* printAll(..))",
    "within(depot.*Service) and not (within(depot.Label*) or execution(protected * *(..)))",
    "within(@depot.Timed *) || execution(* weigh(..))",
    "within(elsewhere..*)",
]


def random_controller(chance):
    """Patterns that overlap in many ways. Spring 4 and 6 order those with a wildcard differently, so they have none."""
    shapes = {tuple(chance.choices(["a", "bb", "{}"], k=chance.randint(1, 3))) for _ in range(25)}
    patterns = ["/".join(part.replace("{}", f"{{v{n}}}") for n, part in enumerate(shape)) for shape in sorted(shapes)]
    methods = "".join(f'@GetMapping("/maze/{pattern}") void m{n}() {{}}\n' for n, pattern in enumerate(patterns))
    return (
        f"package depot; import org.springframework.web.bind.annotation.*;\n@RestController class Maze {{\n{methods}}}"
    )


def requests():
    verbs = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
    maze = ("/".join(path) for length in (1, 2, 3) for path in itertools.product(["a", "bb", "c"], repeat=length))
    # An empty query says that there is none, where a bare path leaves it open.
    known = [f"{verb} {url}{'' if '?' in url else '?'}" for url in URLS for verb in verbs]
    return known + [f"GET /maze/{path}" for path in maze]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = shutil.copytree(APPLICATION, tmp_path_factory.mktemp("spring") / "sources")
    (folder / "depot/Maze.java").write_text(random_controller(random.Random(3)))
    return folder


@pytest.fixture(scope="module")
def verdicts(folder):
    java = Path(require_jdk().java)
    if not all(jar.exists() for jar in JARS):
        pytest.skip("needs Debian's libspring-web-servlet-java, libspring-test-java and libaspectj-java")
    classes, path = folder.with_name("classes"), os.pathsep.join(map(str, JARS))
    sources = folder.rglob("*.java")
    compiled = run([java.with_name("javac"), "--release", "8", "-proc:none", "-cp", path, "-d", classes, *sources])
    assert compiled.code == 0, compiled.stderr
    asked = [*(f"request\t{each}\n" for each in requests()), *(f"pointcut\t{each}\n" for each in POINTCUTS)]
    judged = run([java, "-cp", f"{path}{os.pathsep}{classes}", "judge.Judge", classes], stdin="".join(asked).encode())
    assert judged.code == 0, judged.stderr
    rows = [line.split("\t") for line in judged.stdout.splitlines()]
    return {
        kind: {tuple(row[1:]) for row in rows if row[0] == kind} for kind in ("route", "request", "event", "pointcut")
    }


@pytest.fixture(scope="module")
def view(folder):
    advice = "".join(f"@Before({json.dumps(each)}) void advice{n}() {{}}\n" for n, each in enumerate(POINTCUTS))
    aspect = f"package aspects; import org.aspectj.lang.annotation.*;\n@Aspect class Advice {{\n{advice}}}"
    return view_in(shutil.copytree(folder, folder.with_name("read")), {"aspects/Advice.java": aspect})


def qualified(row):
    return row["id"].partition("(")[0]


def test_the_routes_are_those_that_spring_maps(verdicts, view):
    [section] = question(view, "entry-points", kind="http")["sections"]
    assert len(verdicts["route"]) > 60
    assert {(row["trigger"], qualified(row)) for row in section["rows"]} == verdicts["route"]


def test_each_request_goes_to_the_handler_that_spring_chooses(verdicts, view):
    def handler(request):
        answer = question(view, "callers", request)
        return (
            qualified(answer["symbol"]) if answer["symbol"] else {"ambiguous": "several"}.get(answer["status"], "none")
        )

    assert len({name for _, name in verdicts["request"]}) > 40
    assert {(request, handler(request)) for request in requests()} == verdicts["request"]


def test_each_event_is_linked_to_the_listeners_that_spring_runs(verdicts, view):
    [section] = question(view, "entry-points", kind="event")["sections"]
    ours = {(source.rpartition(".")[2], row["name"]) for row in section["rows"] for source in linked(view, row["id"])}
    assert len(verdicts["event"]) == 8
    assert ours == verdicts["event"]


def test_each_pointcut_picks_the_methods_that_aspectj_does(verdicts, view):
    ours = {(each, source) for n, each in enumerate(POINTCUTS) for source in linked(view, f"advice{n}")}
    theirs = {(expression, member(name)) for expression, name in verdicts["pointcut"]}
    assert len(theirs) > 25
    assert {pair for pair in ours if "Service." in pair[1]} == theirs
