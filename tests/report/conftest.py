import json

import pytest

from kg_action.cli.main import main
from tests.report import shop
from tests.report.page import Page


class Branch:
    """The shop on `main`, and a branch to change it on."""

    def __init__(self, repo, capsys):
        self.repo = repo
        self._capsys = capsys
        self.json_file = repo.root.parent / "report.json"
        repo.git("remote", "add", "origin", "git@git.example.invalid:acme/shop.git")
        self.base = self.commit(files=shop.FILES)
        repo.git("switch", "-q", "-c", "topic")

    def commit(self, *edits, files=None):
        shop.edit(self.repo.root, *edits)
        self.repo.write(files or {})
        shop.extract(self.repo.root)
        return self.repo.commit()

    def run(self, *options, base="main"):
        code = main(["report", str(self.repo.root), "--base", base, "--json", str(self.json_file), *map(str, options)])
        return code, *self._capsys.readouterr()

    def impact(self, base):
        assert main(["impact", "--repo", str(self.repo.root), "--base", base, "--json"]) == 0
        return json.loads(self._capsys.readouterr().out)

    def report(self, *options, base="main"):
        code, self.markdown, errors = self.run(*options, base=base)
        assert code == 0, errors
        self.data = json.loads(self.json_file.read_bytes())
        return Page(self.markdown)


@pytest.fixture
def branch(repo, capsys):
    return Branch(repo, capsys)
