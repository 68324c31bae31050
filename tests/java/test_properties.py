"""Seeded properties of extraction, over every case."""

import random
import re

import pytest

from kg_action.graph.reader import read_graph
from tests.java.graphs import CASES, build, sources_in

SOURCES = {path: content.decode() for path, content in sources_in(CASES).items()}
SOURCES |= {path: content.decode() for path, content in sources_in(CASES.with_name("lombok")).items()}
_TOKEN = re.compile(
    r'''"""(?:[^\\]|\\.)*?"""|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)+'|//[^\n]*\n|/\*.*?\*/'''
    r"|\d[\w.]*|[\w$\\]+|@|\.\.\.|::|[-+*/%&|^!=<>]+|\S",
    re.DOTALL,
)
_GAPS = (" ", "\n", "\r\n", "\t", "  \n\n", ' /* pay(); " */ ', " // new Till().close(); '\n", " /** { */ ")


@pytest.mark.parametrize("seed", range(5))
def test_formatting_comments_and_file_order_never_change_the_file(seed):
    chance = random.Random(seed)
    paths = chance.sample(sorted(SOURCES), len(SOURCES))

    def reformatted(text):
        return "".join(token + ("" if token == "@" else chance.choice(_GAPS)) for token in _TOKEN.findall(text))

    built = build({path: reformatted(SOURCES[path]) for path in paths})
    assert built.problems == {}
    assert built.text().decode() == build(SOURCES).text().decode()


def mutated(text, chance):
    tokens = _TOKEN.findall(text)
    for _ in range(chance.choice((1, 2, 5, 20))):
        start = chance.randrange(len(tokens) + 1)
        end = start + chance.choice((0, 1, 1, 1, 3, 30))
        source = chance.randrange(len(tokens) + 1)
        names = [token for token in tokens if token.isidentifier()] or ["a"]
        tokens[start:end] = chance.choice(([], tokens[source : source + chance.choice((1, 4))], [chance.choice(names)]))
    return " ".join(tokens)


@pytest.mark.parametrize("seed", range(30))
def test_mutated_sources_still_give_a_graph_that_reads_back(seed):
    chance = random.Random(seed)
    built = build({path: mutated(text, chance) for path, text in SOURCES.items()})
    stored = read_graph(built.text(), "graph.json").graph
    assert list(stored.files) == sorted(SOURCES)
    assert [node.id for node in stored.nodes()] == [node.id for node in built.graph().nodes()]
    assert sorted(edge[:4] for edge in stored.edges()) == sorted(edge[:4] for edge in built.graph().edges())


@pytest.mark.parametrize("seed", range(3))
def test_any_bytes_give_a_warning(seed):
    assert list(build({"A.java": random.Random(seed).randbytes(5000)}).problems) == ["A.java"]
