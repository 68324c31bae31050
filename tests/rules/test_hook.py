"""Real commits, through the shipped scripts and through real pre-commit."""

import os
import sys

import pytest
import yaml

from tests.gate.support import SCRIPT, install_hook, regenerate, try_commit
from tests.rules.yard import CORE_AVOIDS_WEB, PAGE, settings, sources
from tests.support import PROJECT, posix_only, run

pytestmark = posix_only
OLD = sources({"yard.web.Page": PAGE, "yard.core.Old": "class Old { yard.web.Page page; }"})
FRESH = sources({"yard.core.Fresh": "class Fresh {\n yard.web.Page page; }"})
PLACE = "src/main/java/yard/core/Fresh.java:2"


@pytest.fixture
def ruled(repo, monkeypatch):
    monkeypatch.setenv("PATH", f"{SCRIPT.parent}{os.pathsep}{os.environ['PATH']}")
    stage(repo, OLD | settings(f'name = "No web in the core"\n{CORE_AVOIDS_WEB}', 'no_cycles = "yard"'))
    repo.commit()
    return repo


def stage(repo, files):
    repo.write(files)
    regenerate(repo.root)
    repo.git("add", "-A")


@pytest.mark.parametrize("script", ["pre-commit", "pre-commit-update", "pre-commit-stage"])
def test_each_script_blocks_only_what_is_new(ruled, script):
    install_hook(ruled, script, "pre-commit")
    stage(ruled, sources({"yard.core.Old": "class Old {\n\n yard.web.Page renamed; }"}))
    assert try_commit(ruled.root) == (0, "", "")
    stage(ruled, FRESH)
    blocked = try_commit(ruled.root)
    assert blocked.code == 1 and PLACE in blocked.stderr and "No web in the core" in blocked.stderr
    assert "Old.java" not in blocked.stderr


def test_the_commit_is_judged_and_not_the_work_tree(ruled):
    install_hook(ruled, "pre-commit", "pre-commit")
    stage(ruled, sources({"yard.core.Fresh": "class Fresh {}"}))
    ruled.write(FRESH)
    assert try_commit(ruled.root).code == 0
    assert PLACE in try_commit(ruled.root, "-a").stderr
    ruled.git("add", "-A")
    ruled.write(settings())
    assert PLACE in try_commit(ruled.root).stderr


def test_the_first_commit_has_no_old_violations(repo):
    install_hook(repo, "pre-commit", "pre-commit")
    stage(repo, OLD | settings(CORE_AVOIDS_WEB))
    assert "Old.java:1" in try_commit(repo.root).stderr


@pytest.mark.parametrize("is_concluded_later", [False, True])
def test_a_merge_is_not_to_blame_for_what_either_side_had(ruled, is_concluded_later):
    ruled.git("switch", "-q", "-c", "topic")
    stage(ruled, FRESH)
    ruled.commit()
    ruled.git("switch", "-q", "main")
    ruled.commit()
    for name in ("pre-commit", "pre-merge-commit"):
        install_hook(ruled, "pre-commit", name)
    ruled.git("merge", "--no-edit", "topic", *["--no-commit"] * is_concluded_later)
    assert not is_concluded_later or try_commit(ruled.root).code == 0
    assert len(ruled.git("log", "-1", "--format=%P").split()) == 2


def test_a_merge_of_two_halves_of_a_cycle_is_blocked(ruled):
    ruled.write(sources({"yard.a.A": "public class A {}", "yard.b.B": "public class B {}"}))
    ruled.commit()
    ruled.git("switch", "-q", "-c", "topic")
    ruled.write(sources({"yard.a.A": "public class A { yard.b.B b; }"}))
    ruled.commit()
    ruled.git("switch", "-q", "main")
    ruled.write(sources({"yard.b.B": "public class B { yard.a.A a; }"}))
    ruled.commit()
    ruled.git("merge", "--no-commit", "topic")
    result = ruled.kg("hook", "rules")
    assert result.code == 1 and "A.java:1" in result.stderr and "B.java:1" in result.stderr


def test_it_warns_of_a_rule_that_lost_its_subject_but_not_of_a_library_that_stays_out(ruled):
    stage(ruled, settings('forbid = ["Page#show", "org.joda"]'))
    assert "org.joda" in ruled.kg("hook", "rules").stderr
    ruled.commit()
    assert ruled.kg("hook", "rules") == (0, "", "")
    stage(ruled, sources({"yard.web.Page": PAGE.replace("show", "display")}))
    result = ruled.kg("hook", "rules")
    assert result.code == 0 and "Page#show" in result.stderr and "`org.joda`" not in result.stderr


@pytest.mark.parametrize("hook_ids", [["kg-check"], ["kg-check", "kg-rules"]])
def test_pre_commit_reports_a_violation_once(ruled, hook_ids):
    published = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    hooks = [{**each, "language": "system"} for each in published if each["id"] in hook_ids]
    ruled.write({".pre-commit-config.yaml": yaml.safe_dump({"repos": [{"repo": "local", "hooks": hooks}]})})
    assert run([sys.executable, "-m", "pre_commit", "install"], ruled.root).code == 0
    stage(ruled, FRESH)
    blocked = try_commit(ruled.root)
    assert (blocked.code, blocked.stderr.count(PLACE)) == (1, 1)
    skipped = run(["git", "commit", "-m", "Change"], ruled.root, {"SKIP": "kg-rules"})
    assert skipped.code == (0 if "kg-rules" in hook_ids else 1)


def test_init_wires_the_hook_only_where_there_are_rules(ruled):
    def hook_ids(*options):
        ruled.kg("init", *options)
        file = ruled.root / ".pre-commit-config.yaml"
        return [hook["id"] for each in yaml.safe_load(file.read_text())["repos"] for hook in each["hooks"]]

    options = ("--hook", "pre-commit", "--action", "acme/kg-action@v1")
    ruled.write(settings())
    assert hook_ids(*options) == ["kg-check", "kg-pre-push"]
    ruled.write(settings(CORE_AVOIDS_WEB))
    assert hook_ids(*options) == hook_ids(*options) == ["kg-check", "kg-pre-push", "kg-rules"]
    ruled.kg("init", "--remove")
    assert not (ruled.root / ".pre-commit-config.yaml").exists()


def test_with_no_rules_the_hook_loads_nothing_for_them(ruled):
    def imports():
        return ruled.kg("hook", "check", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr

    assert "kg_action.analysis.rules.judge" in (with_rules := imports())
    assert "kg_action.frameworks" not in with_rules
    stage(ruled, settings(above="split = false"))
    assert not any(name in imports() for name in ("kg_action.analysis", "rule_settings", "graph.uses"))
