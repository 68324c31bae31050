import asyncio
import json
import os
import shutil
import subprocess
import sys

import pytest

from kg_action.answers.tools import INSTRUCTIONS, TOOLS, standing_bytes, tool_list
from tests.answers.shop import CART, FILES
from tests.answers.test_graph_files import FOREIGN
from tests.server.client import call, connect
from tests.support import kg, run, write_files


def test_a_client_gets_the_tools_that_the_benchmark_counts_and_the_text_that_the_commands_print(repo):
    repo.write(FILES)
    repo.commit()
    repo.write({CART: FILES[CART].replace('"cart"', '"basket"')})

    async def talk():
        async with connect(cwd=repo.root) as client:
            tools = [tool.model_dump(by_alias=True, exclude_none=True) for tool in (await client.list_tools()).tools]
            assert tools == tool_list()
            assert client.instructions == INSTRUCTIONS
            sent = json.dumps(tools, separators=(",", ":")) + client.instructions
            assert len(sent.encode()) == standing_bytes()
            for name, tool in TOOLS.items():
                asked = tool.arguments_about("Item.price")
                assert await call(client, name, **asked) + "\n" == repo.kg(tool.query, *asked.values()).stdout
            assert await call(client, "graph_impact", base="HEAD") + "\n" == repo.kg("impact", "--base", "HEAD").stdout

            assert (await call(client, "graph_callers")).startswith("error: no symbol was given\nhint: ")
            assert "has no argument 'name'" in await call(client, "explore", name="Cart")
            assert "depth has the wrong type" in await call(client, "graph_impact", symbol="Cart", depth=True)
            assert "choose from include, exclude, only" in await call(client, "explore", symbol="Cart", tests="no")
            assert "longer than 2,000" in await call(client, "explore", symbol="<" * 100_000)
            assert "holds a NUL" in await call(client, "graph_impact", base="a\0b")
            as_gemini_sends_it = await call(client, "graph_impact", symbol="Cart", depth=2.0, wait_for_previous=True)
            assert as_gemini_sends_it == await call(client, "graph_impact", symbol="Cart", depth=2)
            assert "depth has the wrong type" in await call(client, "graph_impact", symbol="Cart", depth=2.5)
            assert "there is no tool" in await call(client, "graph_magic", symbol="Cart")

    asyncio.run(talk())
    assert not (repo.root / "graph.json").exists()


def test_the_tool_list_on_the_wire_is_small_and_the_server_ends_with_its_input(tmp_path):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    command = [sys.executable, "-P", "-m", "kg_action", "serve"]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def send(**message):
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()

        send(id=1, method="initialize", params=hello)
        instructions = json.loads(server.stdout.readline())["result"]["instructions"]
        send(method="notifications/initialized")
        send(id=2, method="tools/list")
        line = server.stdout.readline()
    assert server.returncode == 0
    assert len(json.loads(line)["result"]["tools"]) == len(TOOLS)
    assert len(json.dumps(json.loads(line)["result"]["tools"], separators=(",", ":")) + instructions) <= 4200


@pytest.mark.skipif(os.name == "nt", reason="holds git up with a shell script")
def test_the_handshake_does_not_wait_for_the_build(repo, tmp_path, monkeypatch):
    repo.write(FILES)
    release = tmp_path / "release"
    wait = f'for _ in $(seq 600); do [ -e "{release}" ] && exec "{shutil.which("git")}" "$@"; sleep 0.1; done; exit 1'
    write_files(tmp_path, {"bin/git": f"#!/bin/sh\n{wait}\n"})
    (tmp_path / "bin/git").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)

    async def talk():
        async with connect("--repo", repo.root) as client:
            answer = asyncio.create_task(call(client, "graph_callers", symbol="Cart.total"))
            await asyncio.sleep(0.2)
            assert len((await client.list_tools()).tools) == len(TOOLS)
            assert not answer.done()
            release.touch()
            assert "1 caller" in await answer

    asyncio.run(talk())


def test_a_graph_file_is_awaited_and_reloaded(tmp_path):
    graph = tmp_path / "flat.json"

    async def talk():
        async with connect("--graph", graph) as client:
            assert (await call(client, "graph_callers", symbol="pay")).startswith("error: no graph at")
            graph.write_text(json.dumps(FOREIGN))
            assert "close(...)" in await call(client, "graph_callers", symbol="pay")
            graph.write_text(json.dumps(FOREIGN).replace("close", "opens"))
            assert "opens(...)" in await call(client, "graph_callers", symbol="pay")
            graph.write_text('{"nodes": [')
            assert "is truncated" in await call(client, "graph_callers", symbol="pay")

    asyncio.run(talk())


def test_selftest(repo):
    result = repo.kg("serve", "--selftest")
    assert result.code == 2
    assert result.stderr.startswith("error: no Java sources and no graph.json in")

    repo.write(FILES)
    result = kg("serve", "--selftest", "--repo", repo.root)
    assert result.code == 0, result.stderr
    assert "graph_callers: ok, Tax#rate(String): 4 callers" in result.stdout


def test_queries_and_the_benchmark_do_not_load_the_sdk():
    script = "import sys, kg_action.cli.query, kg_action.cli.bench; print(sorted(sys.modules))"
    modules = run([sys.executable, "-c", script]).stdout
    assert "'kg_action.answers.tools'" in modules
    assert "'mcp" not in modules


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_odd_names_and_a_vanished_folder_do_not_end_the_server(repo):
    repo.write({"A.java": "class A { static void a() {} }", "caf\udce9/B.java": "class B { void b() { A.a(); } }"})

    async def talk():
        async with connect(cwd=repo.root) as client:
            assert "B.java b:1" in await call(client, "graph_callers", symbol="A.a")
            shutil.rmtree(repo.root)
            assert (await call(client, "graph_callers", symbol="A.a")).startswith("error: the current folder")

    asyncio.run(talk())
