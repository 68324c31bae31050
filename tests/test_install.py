"""The package as users get it, run away from this checkout."""

import os
import re
import shutil
import sys
import sysconfig
import venv

import pytest

from kg_action import __version__
from tests.distribution import source_repository
from tests.support import PROJECT, Repo, run


def install(source, folder):
    """Into a new environment that borrows the locked dependencies, but not this checkout, and needs no network."""
    venv.create(folder, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": folder, "platbase": folder})
    with open(os.path.join(paths["purelib"], "dependencies.pth"), "w") as file:
        file.write(sysconfig.get_path("purelib"))
    python = shutil.which("python", path=paths["scripts"])
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    result = run([python, "-m", "pip", "install", *options, source], folder)
    assert result.code == 0, result.stdout + result.stderr
    assert run([python, "-c", "import kg_action; print(kg_action.__file__)"], folder).stdout.startswith(str(folder))
    return shutil.which("kg-action", path=paths["scripts"])


def pin_of(program, repo):
    result = run([program, "init", "--action", "OWNER/kg-action", "--dry-run"], repo.root)
    return re.findall(r'(?:rev: |kg-action@)([^\s"]+)', result.stdout) or result.stderr


@pytest.mark.parametrize("form", ["wheel", "git"])
def test_an_installed_copy_pins_its_commit_extracts_checks_reports_and_serves(form, tmp_path):
    release = source_repository(tmp_path / "release")
    commit = release.git("rev-parse", "HEAD")
    source = f"git+{release.root.as_uri()}"
    if form == "wheel":  # By way of the source package, which has no git.
        assert run([sys.executable, "-m", "build", "--no-isolation"], release.root).code == 0
        (source,) = (release.root / "dist").glob("*.whl")
    program = install(source, tmp_path.resolve() / "environment")
    shutil.move(release.root, tmp_path / "gone")

    shop = Repo(shutil.copytree(PROJECT / "examples" / "shop", tmp_path / "shop"))
    shop.commit()
    shop.write({"src/main/java/shop/Extra.java": "package shop; class Extra { void go() { Main.main(null); } }"})
    assert run([program, "check"], shop.root).code == 1
    assert run([program, "extract"], shop.root).code == 0
    assert run([program, "check"], shop.root).code == 0
    shop.commit()
    assert "Extra#go()" in run([program, "report", "--base", "HEAD~1"], shop.root).stdout
    assert run([program, "serve", "--selftest"], shop.root).code == 0
    assert pin_of(program, shop) == [commit] * 3  # The hook, the workflow, and the hint on how to install it.
    assert run([program, "init", "--hook", "git"], shop.root).code == 0
    assert (shop.root / ".git" / "hooks" / "pre-commit").exists()


def test_a_copy_of_a_release_pins_its_tag(repo, tmp_path):
    release = source_repository(tmp_path / "release")
    release.git("tag", f"v{__version__}")
    assert pin_of(install(release.root, tmp_path.resolve() / "environment"), repo) == [f"v{__version__}"] * 3


def test_a_copy_inside_someone_elses_repository_asks_for_the_pin(repo, tmp_path):
    shutil.rmtree(source_repository(repo.root / "vendored").root / ".git")
    repo.commit()
    assert "OWNER/kg-action@REF" in pin_of(install(repo.root / "vendored", tmp_path.resolve() / "environment"), repo)
