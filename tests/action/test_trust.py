"""Nothing that a commit supplies decides the verdict or where the Action writes, and no write decides the verdict."""

import re
import shutil
import sys

import pytest

from kg_action.extract.builder import Builder
from kg_action.snapshot.project import find_project
from kg_action.snapshot.stored import Commit
from tests.report.shop import CART, ROUND_TOTAL
from tests.support import posix_only

CACHE = {"cache": ".kg-cache"}


def on_main(hub, inputs=None, **options):
    return hub.run("workflow_dispatch", {}, hub.sha("main"), inputs, **options)


def forge_cache(hub, folder):
    """Make main stale, and a cache that calls it fresh."""
    hub.commit("main", ROUND_TOTAL, extract=False)
    commit = Commit(find_project(hub.origin.root), "main")
    Builder(folder).build(commit).accept(commit.content_id("graph.json"))


def test_a_committed_cache_is_not_believed_even_after_a_later_commit_drops_it(local_hub):
    folder = local_hub.origin.root / ".kg-cache"
    forge_cache(local_hub, folder)
    untracked = local_hub.checkout(local_hub.sha("main"))
    shutil.copytree(folder, untracked / ".kg-cache")
    assert on_main(local_hub, CACHE, workspace=untracked).code == 0, "the forgery must work where it is believed"

    local_hub.commit("main", extract=False)
    first = on_main(local_hub, CACHE)
    assert first.code == 1
    assert "the commit holds cache-" in first.annotations("warning")[0]

    shutil.rmtree(folder)
    workspace = local_hub.checkout(local_hub.commit("main", extract=False))
    shutil.copytree(first.workspace / ".kg-cache", workspace / ".kg-cache")  # As actions/cache would.
    second = on_main(local_hub, CACHE, workspace=workspace)
    assert (second.code, second.annotations("warning")) == (1, [])


def test_without_git_no_cache_is_believed(local_hub):
    forge_cache(local_hub, local_hub.origin.root / ".kg-cache")
    workspace = local_hub.checkout(local_hub.commit("main", extract=False))
    shutil.rmtree(workspace / ".git")
    assert on_main(local_hub, CACHE, workspace=workspace).code == 1


def test_a_cache_folder_with_other_committed_files_is_used(local_hub):
    local_hub.commit("main", files={".kg-cache/.gitignore": "*.sqlite\n"})
    step = on_main(local_hub, CACHE)
    assert (step.code, step.annotations("warning")) == (0, [])
    assert list((step.workspace / ".kg-cache").glob("*.sqlite"))


@posix_only
@pytest.mark.parametrize(
    ("link", "target", "inputs"),
    [
        ("comment.j2", ".git/config", {"template": "comment.j2"}),
        (".kg-cache", ".git/hooks", CACHE),
        ("module", "src", {"path": "module"}),
        (".kg-action.toml", "graph.json", {}),
    ],
)
def test_a_link_is_refused_even_inside_the_workspace(local_hub, link, target, inputs):
    (local_hub.origin.root / link).symlink_to(target)
    local_hub.commit("main", extract=False)
    step = on_main(local_hub, inputs)
    assert (step.code, step.summary) == (2, "")
    assert "symbolic link" in step.annotations("error")[0]


@posix_only
@pytest.mark.parametrize("has_git", [True, False])
def test_no_link_leads_a_write_out_of_the_workspace(local_hub, tmp_path, has_git):
    outside = tmp_path / "outside"
    outside.mkdir()
    forge_cache(local_hub, tmp_path / "named")
    [cache_file] = (tmp_path / "named").iterdir()
    (local_hub.origin.root / ".kg-cache").mkdir()
    links = [f".kg-cache/{cache_file.name}", ".kg-cache/kg-action-untrusted"]
    for link, target in {"docs": outside, ".kg-action-reports": outside, **dict.fromkeys(links, outside / "x")}.items():
        (local_hub.origin.root / link).symlink_to(target)
    workspace = local_hub.checkout(local_hub.commit("main", extract=False))
    if not has_git:
        shutil.rmtree(workspace / ".git")
    assert on_main(local_hub, {**CACHE, "mode": "update", "graph": "docs/g.json"}, workspace=workspace).code == 2
    assert on_main(local_hub, CACHE, workspace=workspace).code == 1
    assert list(outside.iterdir()) == []


@posix_only
@pytest.mark.parametrize(("filtered", "code"), [(["Cart.java"], 1), (["Cart.java", "graph.json"], 2)])
def test_no_filter_is_run_and_what_it_hides_is_named(local_hub, filtered, code):
    attributes = "".join(f"{name} filter=secret\n" for name in filtered)
    files = {".gitattributes": attributes, CART: "U2VjcmV0\n", "unlock.sh": "touch ran; cat"}
    workspace = local_hub.checkout(local_hub.commit("main", files=files, extract=False))
    with (workspace / ".git/config").open("a") as configuration:
        configuration.write('[filter "secret"]\nsmudge = sh unlock.sh\nclean = sh unlock.sh\n')
    step = on_main(local_hub, workspace=workspace)
    assert step.code == code
    named = step.annotations("error" if code == 2 else "warning")[0]
    assert re.search(f"{CART}( is|: not read:) stored through the git filter `secret`", named)
    assert not (workspace / "ran").exists()


def test_absolute_inputs(local_hub):
    workspace = local_hub.checkout(local_hub.first)
    inputs = {"path": workspace, "graph": workspace / "graph.json", "cache": workspace / ".git/kg-action"}
    step = on_main(local_hub, {name: str(path) for name, path in inputs.items()}, workspace=workspace)
    assert (step.code, step.outputs["graph"]) == (0, "graph.json")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    ("broken", "code_when_fresh"), [("GITHUB_STEP_SUMMARY", 0), ("the reports", 0), ("GITHUB_OUTPUT", 2)]
)
@pytest.mark.parametrize("is_fresh", [True, False])
def test_what_cannot_be_written_costs_neither_the_verdict_nor_the_comment(local_hub, broken, code_when_fresh, is_fresh):
    local_hub.commit("topic", ROUND_TOTAL, extract=is_fresh)
    merged = local_hub.merge("topic")
    workspace = local_hub.checkout(merged)
    variables = {broken: "/dev/full"} if broken.isupper() else (workspace / ".git/kg-action-reports").touch()
    step = local_hub.run("pull_request", local_hub.pull_request_payload(), merged, None, workspace, variables)
    assert (step.code, len(local_hub.github.comments)) == (code_when_fresh if is_fresh else 1, 1)
    assert "annot write" in step.log


@pytest.mark.parametrize("payload", [[], {"pull_request": {"number": "seven"}}, {"pull_request": {"number": [7]}}])
def test_an_odd_event_still_gets_a_verdict(local_hub, payload):
    assert local_hub.run("pull_request", payload, local_hub.first).outputs["fresh"] == "true"


@pytest.mark.parametrize("address", ["ftp://127.0.0.1", "http://[", "http://127.0.0.1:port"])
def test_an_unusable_api_address_is_only_a_warning(local_hub, address):
    local_hub.commit("topic", ROUND_TOTAL)
    payload, variables = local_hub.pull_request_payload(), {"GITHUB_API_URL": address}
    step = local_hub.run("pull_request", payload, local_hub.merge("topic"), variables=variables)
    assert step.code == 0
    assert "GITHUB_API_URL" in step.annotations("warning")[0]
