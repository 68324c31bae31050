"""Under any mix of git configuration, attributes, variables, streams, revision and hook manager, no stale graph passes.

Each case first shows that its mix accepts the fresh graph, since a gate that refused everything would pass too.
"""

import os
import random

import pytest

from kg_action.java import EXTRACTOR_REVISION
from tests.gate.managers import MANAGERS, install_manager
from tests.gate.support import CART, SHOP, STREAM_FAULTS, cart, install_hook, restamp, run_with_streams
from tests.support import KG, Repo, posix_only, run

ROT13 = "tr a-zA-Z n-za-mN-ZA-M"
# One is drawn from each list: the attributes, and how a source is saved under them.
ATTRIBUTES = [
    ("", "utf-8"),
    ("* text=auto", "utf-8"),
    ("* text eol=crlf", "utf-8"),
    ("* -text ident", "utf-8"),
    ("*.java filter=base64\ngraph.json filter=base64", "utf-8"),
    ("Cart.java filter=rot13\ngraph.json filter=rot13", "utf-8"),
    ("Secret.java filter=base64\ngraph.json filter=rot13", "utf-8"),
    ("*.java filter=absent", "utf-8"),
    ("*.java working-tree-encoding=UTF-16LE", "utf-16-le"),
    ("*.java working-tree-encoding=SHIFT-JIS text eol=crlf", "shift_jis"),
    ("*.java binary export-ignore\n*.json diff=rot13 merge=union", "utf-8"),
]
ATTRIBUTE_FILES = [".gitattributes", ".git/info/attributes", ".git/global-attributes"]
DRIVERS = {
    "filter.base64.clean": "base64",
    "filter.base64.smudge": "tr -cd A-Za-z0-9+/= | base64 -d",  # Git may have put in carriage returns.
    "filter.rot13.clean": ROT13,
    "filter.rot13.smudge": ROT13,
    "diff.rot13.textconv": "true",
    "core.attributesFile": ".git/global-attributes",
}
CONFIGURATION = {
    "core.autocrlf": ["true", "input"],
    "core.checkStat": ["minimal"],
    "core.trustctime": ["false"],
    "core.ignoreCase": ["true"],
    "core.fileMode": ["false"],
    "core.symlinks": ["false"],
    "core.quotePath": ["false"],
    "core.abbrev": ["4"],
    "core.splitIndex": ["true"],
    "core.untrackedCache": ["true"],
    "core.useReplaceRefs": ["true"],
    "core.bigFileThreshold": ["1"],
    "index.version": ["4"],
    "color.ui": ["always"],
    "diff.renames": ["copies"],
    "diff.relative": ["true"],
    "diff.external": ["true"],
    "status.showUntrackedFiles": ["no"],
    "pager.ls-files": ["true"],
    "alias.ls-files": ["!true"],
}
VARIABLES = {
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_TRACE": "/dev/stdout",
    "GIT_TRACE2": "1",
    "GIT_EXTERNAL_DIFF": "true",
    "GIT_CONFIG": os.devnull,
    "GIT_CONFIG_PARAMETERS": "'core.usereplacerefs'='true'",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NAMESPACE": "other",
    "GIT_FLUSH": "0",
    "PRE_COMMIT": "1",
    "LC_ALL": "C",
    "PYTHONIOENCODING": "ascii",
    "PYTHONUNBUFFERED": "1",
    "KG_ACTION_CACHE": os.devnull,
}
FRESH_CALL, STALE_CALL = "Tax.rate();  ", "Tax.refund();"  # Of one length, so that a file's size gives nothing away.


def some(chance, choices):
    return {name: value for name, value in choices.items() if chance.random() < 0.3}


@posix_only
@pytest.mark.parametrize("seed", range(2 * len(ATTRIBUTES)))
def test_no_set_up_passes_a_stale_graph(tmp_path, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setenv("GIT_DEFAULT_HASH", chance.choice(["sha1", "sha256"]))
    repo = Repo(tmp_path / "repo")
    attributes, codec = ATTRIBUTES[seed % len(ATTRIBUTES)]
    line_end = chance.choice(["\n", "\r\n"])
    settings = DRIVERS | {key: chance.choice(values) for key, values in some(chance, CONFIGURATION).items()}
    env = some(chance, VARIABLES)
    with (repo.root / ".git/config").open("a") as configuration:
        for key, value in settings.items():
            section, *subsection, name = key.split(".")
            configuration.write(f"[{' '.join([section, *(f'{chr(34)}{each}{chr(34)}' for each in subsection)])}]\n")
            configuration.write(f"{name} = {value}\n")

    def save(files, modified):
        for path, text in files.items():
            repo.write({path: text.replace("clear", "空").replace("\n", line_end).encode(codec)})
            os.utime(repo.root / path, (modified, modified))

    def code_of(command, stdin=b""):
        fault = chance.choice([None, *STREAM_FAULTS])
        if fault is None or (stdin and fault == "closed"):
            return run(command, repo.root, env, stdin).code
        return run_with_streams(command, repo.root, fault, env, stdin)

    def verdicts():
        pushed = f"refs/heads/main {repo.git('rev-parse', 'HEAD')} refs/heads/main 0\n".encode()
        commands = [["check"], ["check", "--rev", "HEAD"], chance.choice([["check", "--staged"], ["hook", "check"]])]
        return [*(code_of([*KG, *command]) for command in commands), code_of([*KG, "hook", "pre-push"], pushed)]

    repo.write({chance.choice(ATTRIBUTE_FILES): attributes + "\n"})
    save(SHOP | cart(FRESH_CALL) | {"Secret.java": "class Secret {}\n"}, 1e9)
    assert code_of([*KG, "check", "--fix"]) == 0
    # The first fifteen seeds pair each revision with each manager.
    revision, manager = EXTRACTOR_REVISION + seed % 3 - 1, MANAGERS[seed % len(MANAGERS)]
    restamp(repo.root, revision)
    if manager == "plain":
        install_hook(repo, "pre-commit", "pre-commit")
    else:
        install_manager(repo, manager, "kg-action hook check")
        env.pop("GIT_TRACE", None)  # The manager itself would take the trace for git's answer, and run no hook.
    fresh = repo.commit()
    assert verdicts() == [0, 0, 0, 0]

    save(cart(STALE_CALL), 1e9 + 1)
    repo.git("add", CART)
    if chance.random() < 0.5:
        repo.git("replace", repo.git("rev-parse", f":{CART}"), repo.git("rev-parse", f"HEAD:{CART}"))
    code_of(["git", "commit", "-m", "Stale", *chance.choice([[], ["-a"], ["--amend"], [CART]])])
    assert repo.git("rev-parse", "HEAD") == fresh
    repo.git("commit", "-qm", "Stale", "--no-verify")
    assert verdicts() == [2 if revision > EXTRACTOR_REVISION else 1] * 4
