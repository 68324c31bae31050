"""The fields of a schema are compared, whatever its layout."""

import json

import pytest

JAVA = {"src/main/java/app/Pump.java": "package app; class Pump {}"}
PROTO_FILE, AVRO_FILE = "src/main/proto/pump.proto", "src/main/avro/Pump.avsc"
PROTO = """syntax = "proto3"; option java_package = "app; {";
message Pump {
  option deprecated = true;
  int32 rate = 1 [json_name = "r"]; // string note = 7;
  oneof source { string well = 2; }
  map<string, int32> parts = 3;
  enum State { IDLE = 0; }
}
service Pumps { rpc Start(Pump) returns (Pump) { option (http) = { get: "/a" }; } }"""
RATE = {"name": "rate", "type": "int"}
STATE = {"name": "state", "type": {"type": "enum", "name": "State", "symbols": ["IDLE"]}}


def avro(*fields):
    return json.dumps({"type": "record", "name": "Pump", "fields": list(fields)})


@pytest.mark.parametrize(
    ("old", "new", "words", "breaks"),
    [
        ("string well = 2;", "string well = 2; repeated Pump twins = 4;", ["Pump.twins", "repeated Pump"], False),
        ("map<string, int32> parts = 3;", "reserved 3;", ["Pump.parts"], True),
        ("int32 rate", "int64 rate", ["int32", "int64"], False),
        ("rate = 1", "rate = 5", ["= 1", "= 5"], True),
        ("IDLE = 0;", "IDLE = 0; BUSY = 1;", ["Pump.State.BUSY"], False),
    ],
)
def test_a_message_of_protocol_buffers(review, old, new, words, breaks):
    [found] = review.of(JAVA | {PROTO_FILE: PROTO}, (PROTO_FILE, old, new)).contracts("message")
    assert all(each in found for each in words) and ("[breaking]" in found) == breaks


@pytest.mark.parametrize(
    ("fields", "words", "breaks"),
    [
        ([RATE, STATE, {"name": "well", "type": ["null", "app.Well"], "default": None}], ["Pump.well", "Well"], False),
        ([RATE, STATE, {"name": "wells", "type": {"type": "array", "items": "int"}}], ["Pump.wells", "array"], True),
        ([STATE], ["Pump.rate"], True),
        ([RATE, {"name": "state", "type": STATE["type"] | {"symbols": ["IDLE", "BUSY"]}}], ["State.BUSY"], False),
    ],
)
def test_a_record_of_avro(review, fields, words, breaks):
    [found] = review.of(JAVA | {AVRO_FILE: avro(RATE, STATE)}, files={AVRO_FILE: avro(*fields)}).contracts("message")
    assert all(each in found for each in words) and ("[breaking]" in found) == breaks


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (PROTO_FILE, PROTO, "\ufeff" + PROTO.replace("note = 7", "memo = 8").replace("\n", "\r\n")),
        (PROTO_FILE, PROTO, PROTO[:90]),
        (PROTO_FILE, PROTO, "}}"),
        (PROTO_FILE, PROTO, PROTO.encode("utf-16")),
        (AVRO_FILE, avro(RATE, STATE), avro(STATE, RATE | {"doc": "Litres."}).encode("utf-16")),
        (AVRO_FILE, avro(RATE), '{"fields": [1]}'),
        (AVRO_FILE, avro(RATE), "{"),
    ],
)
def test_a_schema_with_the_same_fields_or_one_that_cannot_be_read_is_only_named(review, path, old, new):
    [found] = review.of(JAVA | {path: old}, files={path: new}).contracts("message")
    assert "Pump." not in found.replace("Pump.avsc", "") and "[breaking]" not in found


def open_api(operation, **fields):
    paths, schemas = {"/pumps": {"post": operation}}, {"Pump": {"properties": fields}}
    return json.dumps({"openapi": "3.0.1", "paths": paths, "components": {"schemas": schemas}})


def test_documents_of_open_api_say_each_change_once(review):
    paths = ("api-docs/all.json", "docs/pumps-api.json")
    old = open_api({"operationId": "Make"}, rate={"type": "integer"})
    new = open_api({"operationId": "Build", "parameters": [{"name": "dry"}]}, wells={"items": {"$ref": "#/a/Well"}})
    [found] = review.of(JAVA | dict.fromkeys(paths, old), files=dict.fromkeys(paths, new)).contracts("route")
    assert all(each in found for each in ("Make", "Build", "dry", "Pump.rate", "Pump.wells", "Well", "[breaking]"))


@pytest.mark.parametrize(("new", "entries"), [('json = "2"', 1), ('json = "1" # Same', 0), ("json = ", 0)])
def test_a_version_catalog(review, new, entries):
    path = "gradle/libs.versions.toml"
    catalog = '[versions]\njson = "1"\n[libraries]\nparser = { module = "org.json:json", version.ref = "json" }\n'
    catalog += '[plugins]\nparser = "org.json.plugin:7"\n'
    found = review.of(JAVA | {path: catalog}, (path, 'json = "1"', new)).contracts("build")
    assert len(found) == entries and all("org.json:json:2" in each for each in found)


def test_a_response_and_a_schema_of_open_api(review):
    def document(name):
        return open_api({"responses": {"200": {"content": {"*/*": {"schema": {"$ref": f"#/a/{name}"}}}}}})

    new = document("Well").replace('"Pump"', '"Tank"')
    [found] = review.of(JAVA | {"api.json": document("Rate")}, files={"api.json": new}).contracts("route")
    assert all(each in found for each in ("Rate", "Well", "Pump", "Tank")) and "[breaking]" not in found


def test_a_document_of_open_api_that_cannot_be_read_is_named(review):
    [found] = review.of(JAVA | {"api.json": open_api({})}, ("api.json", "paths", 'paths"')).contracts("route")
    assert "api.json" in found and "[breaking]" not in found


def test_a_dependency_is_shown_with_its_scope(review):
    own = "<dependency><groupId>a</groupId><artifactId>b</artifactId><scope>test</scope></dependency>"
    pom = f"<project><dependencies>{own}</dependencies></project>"
    [found] = review.of(JAVA | {"pom.xml": pom}, ("pom.xml", "test", "runtime")).contracts("build")
    assert "a:b (test)" in found and "a:b (runtime)" in found


@pytest.mark.parametrize(
    ("script", "is_dependency"),
    [
        ("dependencies { api LIBRARY }", True),
        ("dependencies { constraints { api LIBRARY } }", False),
        ("dependencyManagement { dependencies { dependency LIBRARY } }", False),
        ("buildscript { dependencies { classpath LIBRARY } }", False),
    ],
)
def test_only_what_is_on_a_class_path_is_called_a_dependency(review, script, is_dependency):
    new = {"build.gradle": script.replace("LIBRARY", "'org.json:json:1'")}
    [found] = review.of(JAVA | {"build.gradle": "// None"}, files=new).contracts("build")
    assert "org.json:json:1" in found and ("dependency" in found) == is_dependency
