"""What the extractor makes of a fixed set of inputs. `python -m tests.graph.revision` records it."""

import hashlib
import json
import random
import sys
from pathlib import Path

from kg_action.java import EXTRACTOR_REVISION
from tests.extract.test_incremental import Checkout
from tests.java import test_libraries, test_nodes_and_ids, test_properties
from tests.java.graphs import CASES, build, sources_in

RECORD = Path(__file__).with_name("revision.json")
ADVICE = "raise EXTRACTOR_REVISION in kg_action/java/__init__.py, then run `python -m tests.graph.revision`"


def inputs():
    for folder in (*sorted(CASES.iterdir()), CASES.with_name("lombok")):
        yield folder.name, sources_in(folder)
    yield "every-kind", {"Cart.java": test_nodes_and_ids.EVERY_KIND}
    for number, (body, _) in enumerate(test_libraries.CASES):
        yield f"library-{number}", {"Main.java": test_libraries.program(body)}
    for seed in range(20):
        yield f"random-{seed}", Checkout(random.Random(seed)).files()
    for seed in range(3):
        chance = random.Random(seed)
        yield (
            f"broken-{seed}",
            {path: test_properties.mutated(text, chance) for path, text in test_properties.SOURCES.items()},
        )


def observe():
    """For each input, named with a digest of its sources, a digest of its nodes and edges."""
    observed = {}
    for name, files in inputs():
        graph = build(files).graph()
        content = sorted(node[:2] for node in graph.nodes()), sorted(edge[:4] for edge in graph.edges())
        observed[f"{name} {_digest(sorted(files.items()))}"] = _digest(content)
    return observed


def changed_without_a_new_revision(recorded, observed):
    if recorded["revision"] != EXTRACTOR_REVISION:
        return []
    return [name for name, digest in observed.items() if recorded["graphs"].get(name, digest) != digest]


def _digest(value):
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:12]


if __name__ == "__main__":
    graphs = observe()
    if RECORD.exists() and changed_without_a_new_revision(json.loads(RECORD.read_text()), graphs):
        sys.exit(f"extraction changed: {ADVICE}")
    RECORD.write_text(json.dumps({"revision": EXTRACTOR_REVISION, "graphs": graphs}, indent=1) + "\n", newline="\n")
