"""Answers about frameworks follow edits, and the gate does no work for them."""

import asyncio
import random

from kg_action.extract.builder import Builder
from tests.analysis.asking import selected
from tests.answers.shop import view_in
from tests.frameworks.asking import java, question
from tests.frameworks.test_xml import BEANS, CODE
from tests.server.client import call, connect
from tests.support import KG, Repo, run, write_files


def paths(root):
    return java(f'class Paths {{ static final String ROOT = "{root}"; }}')


def factory(event):
    return java(f"class Factory {{ static {event} make() {{ return Library.make(); }} }}")


USERS = java('@RestController @RequestMapping(Paths.ROOT) class Users { @GetMapping("/{id}") void one() {} }')
VARIANTS = {
    "App.java": [java(CODE)],
    "Users.java": [USERS, USERS.replace("@GetMapping", "@Verb"), None],
    "Paths.java": [paths("/users"), paths("/people"), None],
    "Verb.java": [java(f"@{each}Mapping @interface Verb {{ String value(); }}") for each in ("Put", "Post")],
    # What the publisher's own file refers to stays the same, whichever event this makes.
    "Factory.java": [factory("Opened"), factory("Closed")],
    "Door.java": [java("class Door { void move(ApplicationContext all) { all.publishEvent(Factory.make()); } }")],
    "Events.java": [java(f"class Opened {{}} class Closed {each} {{}}") for each in ("", "extends Opened")],
    "Bell.java": [java("@Component class Bell { @EventListener void ring(Opened event) {} }")],
    "beans.xml": [BEANS, BEANS.replace("prime", "flush"), "<beans", None],
    ".kg-action.toml": ["", '[entry_points]\nevent = ["Verb"]', 'exclude = ["beans.xml"]'],
}


def answers(view):
    return [question(view, "entry-points"), *(question(view, "impact", name) for name in ("ring", "prime", "flush"))]


def test_incremental_answers_equal_cold_ones(tmp_path):
    project, chance = tmp_path / "project", random.Random(2)
    view = view_in(
        project, {path: texts[0] for path, texts in VARIANTS.items()}, Builder(tmp_path / "cache", workers=1)
    )
    seen = set()
    for _ in range(60):
        path = chance.choice(sorted(path for path, texts in VARIANTS.items() if len(texts) > 1))
        text = chance.choice(VARIANTS[path])
        (project / path).unlink(missing_ok=True)
        view = view_in(project, {} if text is None else {path: text}, Builder(tmp_path / "cache", workers=1), view)
        assert answers(view) == answers(view_in(project)), (path, text)
        seen.add(str(answers(view)))
    assert len(seen) > 15


def test_requests_follow_the_routes_that_the_settings_declare(tmp_path):
    files = {
        "src/main/java/app/Own.java": java(
            '@interface Route { String value(); } class Own { @Route("/own") void serve() {} }'
            ' @RestController class Other { @GetMapping("/other") void serve() {} }'
        ),
        "src/test/java/app/OwnTest.java": java(
            'class OwnTest { @Test void asks() { MockMvcRequestBuilders.get("/own"); } }',
            "org.junit.jupiter.api.Test",
            "org.springframework.test.web.servlet.request.MockMvcRequestBuilders",
        ),
    }

    def classes_selected(settings):
        view = view_in(tmp_path / "project", files | {".kg-action.toml": settings}, Builder(tmp_path / "cache"))
        question(view, "tests", "Other.serve")
        return selected(view, "Own.serve")

    assert classes_selected("") == set()
    assert classes_selected('[entry_points]\nhttp = ["Route"]') == {"OwnTest"}


def test_workers_describe_files_as_one_process_does(tmp_path):
    files = {
        f"C{n}.java": java(f"@RestController class C{n} {{ @GetMapping(Paths.ROOT + {n}) void m() {{}} }}")
        for n in range(130)
    }
    view = view_in(tmp_path, files | {"Paths.java": paths("/c")}, Builder(None, workers=2))
    assert question(view, "entry-points")["totals"]["http"] == 130
    assert question(view, "entry-points") == question(view_in(tmp_path), "entry-points")


def test_a_running_server_follows_a_constant_and_xml(tmp_path):
    Repo(tmp_path)
    write_files(tmp_path, {"App.java": java(CODE), "Users.java": USERS, "Paths.java": paths("/users"), "a.xml": BEANS})

    async def scenario():
        async with connect(cwd=tmp_path) as client:
            # A file that has only just been written is read again anyway, which would hide a fault in the watch.
            async def settled(tool, **arguments):
                await asyncio.sleep(0.1)
                await call(client, tool, **arguments)
                return await call(client, tool, **arguments)

            assert "GET /users/{id}" in await settled("graph_entry_points", kind="http")
            write_files(tmp_path, {"Paths.java": paths("/people")})
            assert "Users#one" in await call(client, "explore", symbol="GET /people/7")
            assert "/users" not in await settled("graph_entry_points")
            write_files(tmp_path, {"a.xml": BEANS.replace("@daily", "@yearly")})
            assert "@yearly" in await call(client, "graph_entry_points", kind="schedule")
            assert (await call(client, "graph_entry_points", kind="cron")).startswith("error: ")

    asyncio.run(scenario())


def test_the_gate_imports_no_framework_and_reads_no_xml(tmp_path):
    repo = Repo(tmp_path)
    write_files(tmp_path, {"App.java": java(CODE)})
    repo.kg("extract")
    graph = (tmp_path / "graph.json").read_bytes()
    write_files(tmp_path, {"App.java": java(CODE) + "\n", "beans.xml": BEANS})
    repo.git("add", ".")
    hook = run([KG[0], "-X", "importtime", *KG[1:], "hook", "check"], cwd=tmp_path)
    assert hook.code == 0 and "kg_action.java.resolver" in hook.stderr
    assert [
        word for word in ("frameworks", "kg_action.store", "kg_action.project", "expat") if word in hook.stderr
    ] == []
    assert (tmp_path / "graph.json").read_bytes() == graph


def test_a_graph_file_says_that_it_knows_no_entry_points(tmp_path):
    repo = Repo(tmp_path)
    write_files(tmp_path, {"App.java": java(CODE)})
    repo.kg("extract")
    for arguments in (["entry-points"], ["explore", "GET /crate"]):
        answer = repo.kg(*arguments, "--graph", "graph.json", "--json")
        assert answer.code == 0 and '"status": "not_found"' in answer.stdout and "--repo" in answer.stdout


def test_links_by_builders_and_names_follow_edits(tmp_path):
    """Each edit leaves alone the files at both ends of the link that it changes."""
    imports = [
        *(f"org.springframework.{each}.*" for each in ("web.bind.annotation", "web.client", "context.annotation")),
        *(f"org.springframework.batch.core.{each}.builder.*" for each in ("job", "step")),
        *("org.springframework.data.jpa.repository.*", "org.springframework.data.jpa.repository.config.*"),
        "org.eclipse.microprofile.reactive.messaging.*",
    ]
    ends = """@RestController class Desk { @GetMapping("/a") void serve() {} @Incoming("/a") void hear(String s) {} }
        class ShipsJpa { public void find() {} } class Pool { public void close() {} }
        class Fees extends Base { public void day(int ask, io.grpc.stub.StreamObserver<Fees> out) {} }"""
    starts = """interface Ships extends JpaRepository<Pool, Long> { void find(); }
        class User { RestTemplate rest; Ships ships; @Channel(Names.ONE) Emitter<String> out;
        void use() { rest.getForObject(Names.ONE, null); out.send(""); ships.find(); }
        Object step() { return new StepBuilder("").tasklet(() -> 1).build(); }
        Object job() { return new JobBuilder(Names.ONE).start(step()).build(); } }"""
    edits = [
        ("Names", 'class Names { static final String ONE = "/a"; }'),
        ("Config", '@EnableJpaRepositories(repositoryImplementationPostfix = "Jpa") class Config {}'),
        ("Maker", "class Maker { @Bean Pool pool() {} }"),
        ("Base", "class Base extends FeesGrpc.FeesImplBase {}"),
        ("Names", 'class Names { static final String ONE = "/b"; }'),
    ]

    def found(view):
        symbols = ("serve", "hear", "ShipsJpa.find", "close")
        return [*(question(view, "callers", each) for each in symbols), question(view, "entry-points")]

    project, files = tmp_path / "project", {"Ends.java": java(ends, *imports), "Starts.java": java(starts, *imports)}
    before = found(view := view_in(project, files, Builder(tmp_path / "cache", workers=1)))
    for name, text in edits:
        view = view_in(project, {f"{name}.java": java(text, *imports)}, Builder(tmp_path / "cache", workers=1), view)
        assert before != (before := found(view)) == found(view_in(project)), text
