"""Micronaut's controllers and clients."""

import pytest

from tests.analysis.asking import selected
from tests.frameworks.asking import java, linked, triggers
from tests.frameworks.test_functional_routes import view_for
from tests.frameworks.test_routes import handlers

IMPORTS = (
    *("io.micronaut.http.annotation.*", "io.micronaut.http.client.annotation.Client", "org.junit.jupiter.api.Test"),
    *("io.micronaut.test.extensions.junit5.annotation.MicronautTest", "io.micronaut.http.client.HttpClient"),
    *("io.restassured.RestAssured", "jakarta.inject.*"),
)
APP = """interface PetApi { @Post void add(); }
    @Controller("/pets") class Pets implements PetApi {
        public void add() {}
        @Get("{?max,offset}") void list() {}
        @Get(uri = "/{id:4}") void one() {}
        @Get(uris = {"/best", "/top"}) void best() {}
        @Put("/tags{/name}") void tag() {}
        @Get("/files/{+path}") void file() {}
        @CustomHttpMethod(method = "LOCK", value = "/{id}") void lock() {}
    }
    @Client("/pets") interface PetClient extends PetApi { @Get("/best") void favourite(); }
    @Client(id = "pets", path = "/pets") interface ByName { @Get("/{key}") void find(); }
    @Singleton class Relay { @Inject HttpClient http; void pass(String url) { http.toBlocking().retrieve(url); } }"""
TESTS = {
    "LowLevelTest": 'http.toBlocking().retrieve("/pets/best");',
    "DeclaredTest": "client.favourite();",
    "AssuredTest": 'RestAssured.get("/pets/best/");',
    "ContextPathTest": 'RestAssured.get("/shop/pets/top");',
    "RelayedTest": 'relay.pass("/pets/best");',
    "OtherRouteTest": 'RestAssured.get("/pets/files/a/b");',
}


@pytest.fixture(scope="module")
def pets():
    fields = "@Inject HttpClient http; @Inject PetClient client; @Inject Relay relay;"
    tests = {
        f"src/test/java/app/{name}.java": f"@MicronautTest class {name} {{ {fields} @Test void asks() {{ {body} }} }}"
        for name, body in TESTS.items()
    }
    return view_for(
        {path: java(text, *IMPORTS) for path, text in (tests | {"src/main/java/app/App.java": APP}).items()}
    )


def test_templates_become_routes(pets):
    assert triggers(pets) == [
        ("Pets.add", "POST /pets"),
        ("Pets.best", "GET /pets/best"),
        ("Pets.best", "GET /pets/top"),
        ("Pets.file", "GET /pets/files/{path:.*}"),
        ("Pets.list", "GET /pets"),
        ("Pets.lock", "LOCK /pets/{id}"),
        ("Pets.one", "GET /pets/{id}"),
        ("Pets.tag", "PUT /pets/tags"),
        ("Pets.tag", "PUT /pets/tags/{name}"),
    ]
    asked = ("/pets/?max=1", "/pets/7", "/pets/top", "/pets/files/a/b")
    assert [handlers(pets, f"GET {url}") for url in asked] == [
        ["Pets.list"],
        ["Pets.one"],
        ["Pets.best"],
        ["Pets.file"],
    ]


def test_clients_lead_to_their_handlers(pets):
    assert [list(linked(pets, f"Pets.{name}")) for name in ("add", "best", "one")] == [
        ["PetApi.add"],
        ["PetClient.favourite"],
        ["ByName.find"],
    ]


def test_the_tests_that_can_request_a_handler_are_selected(pets):
    assert selected(pets, "Pets.best") == TESTS.keys() - {"OtherRouteTest"}
