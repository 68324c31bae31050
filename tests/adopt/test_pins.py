"""`init` pins only what exists."""

import pytest

from kg_action import __version__
from kg_action.adopt.origin import Origin, origin_of_checkout
from kg_action.adopt.release import parse_release
from kg_action.errors import UserError
from tests.support import Repo

RUNNING = Origin("0123456789abcdef" * 2 + "01234567", None, False)


def test_locations():
    assert parse_release("a/kg.x", RUNNING) == ("a/kg.x", "https://github.com/a/kg.x", RUNNING.commit)
    assert parse_release("https://git.example/a/b.git@v2", None) == ("a/b", "https://git.example/a/b", "v2")
    assert parse_release("a/b@0123456", RUNNING).ref == RUNNING.commit
    for location in ("kg-action", "a/b/c", "a/b@", "a/b@v1\nrun: x", ""):
        with pytest.raises(UserError, match="--action"):
            parse_release(location, RUNNING)


def test_a_release_tag_counts_only_on_the_very_commit(repo):
    repo.write({"code": "1"})
    released = repo.commit()
    repo.git("tag", f"v{__version__}")
    assert origin_of_checkout(repo.root) == (released, f"v{__version__}", False)
    later = repo.commit()
    repo.write({"code": "2"})
    assert origin_of_checkout(repo.root) == (later, None, True)


@pytest.mark.parametrize(
    ("location", "code", "said"),
    [
        ("OWNER/kg-action@v1", 0, "review the changes"),
        ("OWNER/kg-action@20260101", 0, "review the changes"),
        ("OWNER/kg-action@v2", 2, "has no tag or branch v2"),
        ("OWNER/kg-action@abc1234", 2, "short commit id"),
        ("ELSEWHERE/kg-action@abc1234", 2, "short commit id"),
        ("ELSEWHERE/kg-action@v1", 0, "make sure that"),
    ],
)
def test_a_chosen_pin_is_looked_up_where_that_is_possible(repo, tmp_path, location, code, said):
    published = Repo(tmp_path / "github/OWNER/kg-action")
    published.commit()
    for tag in ("v1", "20260101"):
        published.git("tag", tag)
    repo.git("config", f"url.{(tmp_path / 'github').as_uri()}/.insteadOf", "https://github.com/")
    result = repo.kg("init", "--action", location)
    assert (result.code, (repo.root / ".github").exists()) == (code, code == 0)
    assert said in result.stdout + result.stderr
    assert ("make sure that" in result.stdout) == location.endswith("ELSEWHERE/kg-action@v1")
