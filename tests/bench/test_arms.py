"""Each arm of the benchmark equals the real thing."""

import asyncio
import math
import os
import shutil
import subprocess

import pytest

from kg_action.bench.measure import Bench
from kg_action.bench.questions import named_questions
from tests.answers.shop import FILES, UNRESOLVED, crowd, cursor_in, view_in
from tests.server.client import call, connect

AWKWARD = {
    "odd/Spaces.java": b"class Spaces { int a() { return shop.Tax.rate \t(1) + shop.Tax.rate(2); } }",
    "odd/Windows.java": b"\xef\xbb\xbfclass Windows {\r\n int a() { return shop.Tax.rate(1); }\r\n}\r\n",
    "odd/Latin.java": b'class Latin { // caf\xe9 rate(\n String s = "\0 rate()"; }\n',
    "odd/Near.java": b"class Near { int prorate() { return my_rate() + rates(); } // rate\n// (\n}\n",
    "odd/Later.java": b"class Later { java.util.function.IntUnaryOperator f = shop.Tax::rate; }\n",
    "odd/notes.txt": b"rate(1)\n",
}


@pytest.mark.skipif(not shutil.which("grep") or os.name == "nt", reason="needs a POSIX grep")
def test_the_grep_arm_equals_real_grep(tmp_path):
    view = view_in(tmp_path, FILES | AWKWARD)
    java = sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.java"))
    for row in Bench().callers(view, named_questions(view, ["rate(int)", "Item.price", "new Item"])).rows:

        def grep(option, name=row.question.name):
            command = ["grep", "-aHE", option, rf"\b{name}\s*\(", *java]
            return subprocess.check_output(command, cwd=tmp_path, env={**os.environ, "LC_ALL": "C"})

        files = grep("-l").decode().split()
        assert row.grep_line_tokens == math.ceil(len(grep("-n")) / 4)
        assert sum(row.hits.values()) == grep("-n").count(b"\n")
        assert row.files_matched == len(files)
        assert row.whole_file_tokens == math.ceil(sum((tmp_path / file).stat().st_size for file in files) / 4)
        assert row.status == "correct"


def test_the_graph_arm_equals_what_a_real_client_receives(tmp_path):
    view = view_in(tmp_path, FILES | UNRESOLVED | crowd())
    questions = named_questions(view, ["Tax.rate(int)", "Item.price", "Chime.ring"])
    results = Bench().run(view, questions)
    assert results.callers.rows[0].pages > 1

    async def received(client, tool, symbol):
        pages = [await call(client, tool, symbol=symbol)]
        while cursor := cursor_in(pages[-1]):
            pages.append(await call(client, tool, symbol=symbol, cursor=cursor))
        return math.ceil(sum(len(page.encode()) for page in pages) / 4)

    async def talk():
        async with connect("--repo", tmp_path) as client:
            for table, tool in ((results.callers, "graph_callers"), (results.definitions, "explore")):
                for row in table.rows:
                    assert row.answer_tokens == await received(client, tool, row.question.symbol)

    asyncio.run(talk())
