"""The package as users get it, run away from this checkout."""

import os
import shutil
import sys
import sysconfig
import venv

import pytest

from tests.support import PROJECT, Repo, run

PACKAGED = ("kg_action", "templates", "hooks", "pyproject.toml", "README.md", "LICENSE", ".gitignore")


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


@pytest.mark.parametrize("form", ["wheel", "git"])
def test_an_installed_copy_extracts_checks_reports_and_serves(form, tmp_path):
    release = Repo(tmp_path / "release")
    for name in PACKAGED:
        (shutil.copytree if (PROJECT / name).is_dir() else shutil.copy)(PROJECT / name, release.root / name)
    release.commit()
    source = f"git+{release.root.as_uri()}"
    if form == "wheel":
        assert run([sys.executable, "-m", "build", "--no-isolation"], release.root).code == 0
        (source,) = (release.root / "dist").glob("*.whl")
    program = install(source, tmp_path.resolve() / "environment")

    shop = Repo(shutil.copytree(PROJECT / "examples" / "shop", tmp_path / "shop"))
    shop.commit()
    shop.write({"src/main/java/shop/Extra.java": "package shop; class Extra { void go() { Main.main(null); } }"})
    assert run([program, "check"], shop.root).code == 1
    assert run([program, "extract"], shop.root).code == 0
    assert run([program, "check"], shop.root).code == 0
    shop.commit()
    assert "Extra#go()" in run([program, "report", "--base", "HEAD~1"], shop.root).stdout
    assert run([program, "serve", "--selftest"], shop.root).code == 0
    assert run([program, "init", "--hook", "git"], shop.root).code == 0
    assert (shop.root / ".git" / "hooks" / "pre-commit").exists()
