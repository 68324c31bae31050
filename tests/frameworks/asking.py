"""Small applications, and the parts of answers that tests of frameworks compare."""

import re

from kg_action.answers.answer import as_json
from kg_action.answers.ask import ask
from kg_action.answers.request import Request
from tests.answers.shop import view_in

PACKAGES = (
    *("org.springframework." + each for each in ("web.bind.annotation", "web.service.annotation", "stereotype")),
    *("org.springframework." + each for each in ("context", "context.annotation", "context.event", "beans.factory")),
    *(
        "org.springframework." + each
        for each in ("beans.factory.annotation", "scheduling.annotation", "cloud.openfeign")
    ),
    *("org.springframework." + each for each in ("kafka.annotation", "kafka.core", "jms.annotation", "jms.core")),
    *("org.springframework." + each for each in ("amqp.core", "amqp.rabbit.annotation", "amqp.rabbit.core")),
    *("org.springframework." + each for each in ("security.access.prepost", "messaging.handler.annotation")),
    *("org.apache.kafka.clients.producer", "org.aspectj.lang.annotation", "org.mapstruct", "jakarta.annotation"),
)


def java(body, *imports):
    return (
        f"package app; {' '.join(f'import {each};' for each in imports or [f'{each}.*' for each in PACKAGES])}\n{body}"
    )


def application(folder, body, *imports, files=None):
    return view_in(folder, {"src/main/java/app/App.java": java(body, *imports), **(files or {})})


def question(view, query, symbol=None, **options):
    return as_json(query, ask(view, Request(query, symbol, **options).checked()))


def member(node_id):
    """`Class.method`, or the name of something in XML."""
    return re.sub(r"\(.*|^file:.*:|^(?:[a-z]+\.)+", "", node_id).replace("#", ".")


def rows(answer, *kinds):
    return [row for section in answer["sections"] if section["kind"] in kinds for row in section["rows"]]


def triggers(view, kind=None):
    answer = question(view, "entry-points", kind=kind)
    return sorted((member(row["id"]), row["trigger"]) for section in answer["sections"] for row in section["rows"])


def linked(view, symbol):
    """Map what leads to the symbol through a framework to the link's provenance."""
    answer = question(view, "callers", symbol)
    assert answer["status"] == "found", answer
    return {member(row["id"]): row["provenance"] for row in rows(answer, "linked")}


def notes(view, query, symbol=None):
    return " ".join(question(view, query, symbol)["notes"])
