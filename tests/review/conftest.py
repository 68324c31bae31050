import json

import pytest

from kg_action.cli.main import main
from tests.frameworks.asking import rows
from tests.report.shop import edit


class Review:
    """What `impact --base` says of the edits to some committed files."""

    def __init__(self, repo, capsys):
        self.repo = repo
        self._capsys = capsys

    def of(self, before, *edits, files=None, removed=()):
        self.repo.write(before)
        self.repo.commit()
        edit(self.repo.root, *edits)
        self.repo.write(files or {})
        for path in removed:
            (self.repo.root / path).unlink()
        assert main(["impact", "--base", "HEAD", "--json", "--repo", str(self.repo.root)]) == 0
        self.answer = json.loads(self._capsys.readouterr().out)
        return self

    @property
    def broken(self):
        return [(row["file"].rpartition("/")[2], row["lines"][0]) for row in rows(self.answer, "broken")]

    @property
    def reasons(self):
        return " ".join(row["note"] for row in rows(self.answer, "broken"))

    def contracts(self, area):
        own = (row for row in rows(self.answer, "contracts") if row["note"].startswith(f"{area} "))
        return [f"{row.get('trigger') or row['id']}{row['note'].removeprefix(area)}" for row in own]


@pytest.fixture
def review(repo, capsys):
    return Review(repo, capsys)
