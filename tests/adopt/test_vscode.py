"""`init` adds its entry to `.vscode/mcp.json`, however that was saved, and loses nothing of the user's."""

import json

import pytest

from kg_action.adopt import jsonc_text
from tests.adopt.test_mcp_entries import callers_of_rate
from tests.gate.support import SHOP
from tests.support import write_files

FILE = ".vscode/mcp.json"
INIT = ("init", "--hook", "none")
ENTRY = {"args": ["-C", "${workspaceFolder}", "kg-action", "serve"], "command": "git", "type": "stdio"}
OURS = f'"kg-action": {json.dumps(ENTRY)}'
SAVED = {
    "comments and commas": """\
// Ours, "all" of it.
{
\t"inputs": [{"id": "key",},], /* "servers": {} */
\t"servers": { // By name.
\t\t// About docs.
\t\t"docs": {"url": "https://example.invalid/*,}", "cwd": "C:\\\\"}, // é
\t},
}
""",
    "Windows": '\ufeff{\r\n    "servers": {\r\n        "a": {} // Last.\r\n    }\r\n}',
    "mixed line ends": '{\r\n  "servers": { // A.\r\n    "a": {}\n  }\n}\n',
    "one line": '{"servers":{"a":{"command":"b"}}}',
    "no server yet": '{\n\t"servers": {},\n\t"inputs": []\n}\n',
    "a server commented out": '{\n  "servers": {\n    // "a": {}\n  }\n}\n',
    "a long comment after the brace": '{\n  "servers": { /* One,\n  two. */\n    "a": {}\n  }\n}\n',
}


@pytest.mark.parametrize("module", ["", "billing"])
def test_a_client_starts_the_entry_from_anywhere(repo, tmp_path, module):
    write_files(repo.root / module, SHOP)
    assert repo.kg(*INIT, module or ".", "--mcp", "vscode").code == 0
    (entry,) = json.loads((repo.root / FILE).read_bytes())["servers"].values()
    assert entry.pop("type") == "stdio"
    entry["args"] = [word.replace("${workspaceFolder}", str(repo.root)) for word in entry["args"]]
    assert "Cart.java" in callers_of_rate(entry, tmp_path, HOME=str(tmp_path))


def test_plain_init_makes_no_folder_for_it(repo):
    assert (repo.kg(*INIT).code, (repo.root / ".vscode").exists()) == (0, False)


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_the_entry_comes_and_goes_and_every_other_byte_stays(repo, saved):
    repo.write({FILE: saved.encode()})
    expected = jsonc_text.parse(saved.removeprefix("\ufeff"))
    expected["servers"]["kg-action"] = ENTRY
    assert repo.kg(*INIT).code == 0
    assert jsonc_text.parse((repo.root / FILE).read_text("utf-8-sig")) == expected
    assert "nothing to change" in repo.kg(*INIT).stdout
    assert repo.kg("init", "--remove").code == 0
    assert (repo.root / FILE).read_bytes() == saved.encode()


@pytest.mark.parametrize("saved", ["", "// Mine.", "// Mine.\n{}", '{"inputs": []} // Mine.', '{"servers": null}'])
def test_servers_is_added_where_it_is_missing(repo, saved):
    repo.write({FILE: saved})
    assert repo.kg(*INIT).code == 0
    text = (repo.root / FILE).read_text()
    assert text.count("// Mine.") == saved.count("// Mine.")
    assert json.loads(text.replace("// Mine.", ""))["servers"] == {"kg-action": ENTRY}


@pytest.mark.parametrize(
    ("servers", "left"),
    [
        (f'"a": {{}}, // A.\n{OURS}\n', '"a": {} // A.\n'),
        (f'"a": {{}},\n{OURS}, // Why.\n"b": {{}}', '"a": {},\n// Why.\n"b": {}'),
        (f"// Why.\n{OURS}", "// Why.\n"),
        (OURS.replace('"git",', '"git", /* Why. */'), None),
        (OURS.replace('"git"', '"docker"'), None),
        ('"kg-action": {"command": "kg-action", "args": ["serve"]}', None),
    ],
)
def test_an_entry_that_was_moved_goes_and_one_that_was_edited_stays(repo, servers, left):
    repo.write({FILE: f'{{"servers": {{{servers}}}}}'})
    assert repo.kg(*INIT).code == 0
    result = repo.kg("init", "--remove")
    assert (repo.root / FILE).read_text() == f'{{"servers": {{{left or servers}}}}}'
    assert (f"next: {FILE}" in result.stdout) == (left is None)


@pytest.mark.parametrize("saved", [b'{"servers": {', b'{"servers": []}', b"[]", b"{} /* ", "{}".encode("utf-16")])
def test_a_broken_file_stops_only_the_user_who_asked_for_it(repo, saved):
    repo.write({FILE: saved})
    asked = repo.kg(*INIT, "--mcp", "vscode")
    assert (asked.code, "mcp.json" in asked.stderr) == (2, True)
    plain = repo.kg(*INIT)
    assert (plain.code, FILE in plain.stdout) == (0, True)
    assert (repo.kg("init", "--remove").code, (repo.root / FILE).read_bytes()) == (0, saved)


@pytest.mark.parametrize("is_tracked", [False, True])
def test_an_ignored_folder_is_set_up_and_stays_ignored(repo, is_tracked):
    repo.write({".gitignore": ".vscode/\n", ".vscode/settings.json": "{}"})
    if is_tracked:
        repo.write({FILE: "{}"})
        repo.git("add", "--force", FILE)
    assert (f"git ignores {FILE}" in repo.kg(*INIT).stdout) != is_tracked
    assert json.loads((repo.root / FILE).read_bytes()) == {"servers": {"kg-action": ENTRY}}
    assert (repo.root / ".gitignore").read_text() == ".vscode/\n"
    assert repo.kg("init", "--remove").code == 0
    assert [file.name for file in (repo.root / ".vscode").iterdir()] == ["settings.json"]
