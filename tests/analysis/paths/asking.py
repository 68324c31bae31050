"""Small applications whose routes are named after their handlers, and what an answer says of those."""

import re

from tests.frameworks.asking import PACKAGES, application, member, question, rows

IMPORTS = (
    *(f"{each}.*" for each in (*PACKAGES, "java.util", "java.util.function", "java.util.concurrent", "lombok")),
    *(f"org.springframework.web.servlet.function.{each}" for each in ("RouterFunction", "RouterFunctions")),
    "org.springframework.web.client.RestTemplate",
)
LEDGER = "class Ledger { static void charge() {} static void refund() {} }"


def routed(body):
    """`route name(...)` stands for a handler of `POST /name`."""
    return re.sub(r"\broute (\w+)", r'@PostMapping("/\1") public void \1', body)


def app(folder, body, files=None):
    return application(folder, routed(f"{LEDGER}\n{body}"), *IMPORTS, files=files)


def entries(view, symbol="Ledger.charge"):
    """Give a route by its name, and any other entry point by its member."""
    found = rows(question(view, "impact", symbol), "entry_points")
    return {row["trigger"][6:] if row["trigger"].startswith("POST /") else member(row["id"]) for row in found}


def behind(view, symbol="Ledger.charge"):
    answer = question(view, "impact", symbol)
    return {member(row["id"]) for row in rows(answer, "open")}, answer["totals"]["entry_points_behind"]


def runs(view, route):
    """Return which of the ledger's methods the route is said to run."""
    found = rows(question(view, "explore", f"POST /{route}"), "runs", "callees")
    return {row["name"] for row in found} & {"charge", "refund"}
