"""Compare the routes that kg-action lists for a checkout with the operations of the project's own OpenAPI file.

    python benchmarks/openapi_routes.py CHECKOUT OPENAPI.json [--generated REGEX] [--cache FOLDER]

An operation is listed if a route has its verb and its path, whatever the variables are called. Its handler is checked
against the source, without kg-action's help: where a call names the operation's id in a string, the handler must be
the method reference or the lambda that the call passes first; elsewhere, the method must have the id's name.
"""

import argparse
import json
import re
from pathlib import Path

from kg_action.analysis.view import view_of
from kg_action.extract.builder import Builder
from kg_action.frameworks.web.url_patterns import VERBS
from kg_action.settings import HTTP
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree

VARIABLE = re.compile(r"\{(?:[^{}]|\{[^{}]*\})*\}")
DECLARATION = re.compile(rf"\.(?:{'|'.join(VERBS)}|route)\(")
HANDLER = re.compile(r"::(\w+)|->")


def key_of(verb, path):
    return verb.upper(), VARIABLE.sub("{}", path)


def operations_in(document):
    return {
        key_of(verb, path): operation.get("operationId", "")
        for path, item in document["paths"].items()
        for verb, operation in item.items()
        if verb.upper() in VERBS
    }


def written_handlers(sources):
    """Map each operation's id to the handlers written with it: a method's name, or the file and line of a lambda."""
    handlers = {}
    for path, text in sources.items():
        for named in re.finditer(r'operationId\(\s*"([^"]+)"', text):
            starts = [each.end() for each in DECLARATION.finditer(text, 0, named.start())]
            if starts and (found := HANDLER.search(text, starts[-1], named.start())):
                handlers.setdefault(named[1], []).append(found[1] or (path, text.count("\n", 0, found.start()) + 1))
    return handlers


def is_right(store, entry, operation, written):
    node = store.node(entry.member)
    if not entry.function:
        return node.name in written.get(operation, [re.sub(r"_\d+$", "", operation)])
    lambda_ = store.description_of(node.file).functions[entry.function]
    return (node.file, lambda_.first_line) in written.get(operation, [])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("openapi", type=Path, help="the file, as JSON")
    parser.add_argument("--generated", help="leave out the operations whose `VERB path` has a match")
    parser.add_argument("--cache", type=Path)
    arguments = parser.parse_args()
    tree = WorkTree(find_project(arguments.checkout))
    view = view_of(tree, Builder(arguments.cache).build(tree))
    store, entries = view.store, {}
    for entry in view.wiring.entry_points():
        if entry.kind == HTTP and not store.is_test(store.node(entry.member).file):
            entries.setdefault(key_of(*entry.trigger.split(" ", 1)), []).append(entry)
    operations = operations_in(json.loads(arguments.openapi.read_text(encoding="utf-8")))
    wanted = {
        key: name
        for key, name in operations.items()
        if not (arguments.generated and re.search(arguments.generated, " ".join(key)))
    }
    paths = (path for path in store.paths if not store.is_test(path))
    written = written_handlers({path: (arguments.checkout / path).read_text("utf-8", "replace") for path in paths})
    listed = {key: found for key in wanted if (found := entries.get(key) or entries.get(("ANY", key[1])))}
    right = {key for key, found in listed.items() if all(is_right(store, each, wanted[key], written) for each in found)}
    others = sorted(entries.keys() - operations.keys())
    print(f"{len(operations)} operations, of which {len(wanted)} are judged")
    print(f"listed: {len(listed)}; with the handler that the source shows: {len(right)}")
    print(f"routes that the file lacks: {len(others)}")
    for key in sorted(wanted.keys() - right):
        members = ", ".join(each.member for each in listed.get(key, ()))
        print("unconfirmed:" if members else "missing:", *key, wanted[key], members)
    for entry in (each for key in others for each in entries[key]):
        print("not in the file:", entry.trigger, entry.member, entry.provenance, entry.note)


if __name__ == "__main__":
    main()
