"""A base that names a branch leaves out the work of colleagues, and never the user's own that is not merged."""

import json

import pytest

from kg_action.errors import UserError
from kg_action.snapshot.fork_point import find_fork_point
from kg_action.snapshot.project import find_project


class History:
    """This has the line old - new - mine - head. A colleague made the first two, and `work` is checked out."""

    def __init__(self, repo):
        self.repo = repo
        self.old, self.new = self.by_colleague("Old"), self.by_colleague("New")
        repo.git("switch", "-qc", "work")
        self.mine, self.head = self.by_user("Mine"), self.by_user("Head")

    def by_user(self, name):
        self.repo.write({f"{name}.java": f"class {name} {{}}"})
        return self.repo.commit()

    def by_colleague(self, name):
        self.repo.write({f"{name}.java": f"class {name} {{}}"})
        self.repo.git("add", "-A")
        self.repo.git("-c", "user.name=Colleague", "-c", "user.email=c@example.invalid", "commit", "-qm", name)
        return self.repo.git("rev-parse", "HEAD")

    def place(self, branches, **upstreams):
        self.repo.git("update-ref", "-d", "refs/heads/main")
        for name, commit in branches.items():
            remote = name.rpartition("/")[0]
            if remote:
                self.repo.git("config", f"remote.{remote}.fetch", f"+refs/heads/*:refs/remotes/{remote}/*")
            self.repo.git("update-ref", f"refs/{'remotes' if remote else 'heads'}/{name}", getattr(self, commit))
        for branch, upstream in upstreams.items():
            self.repo.git("branch", "-q", f"--set-upstream-to={upstream}", branch)

    def fork(self, revision="main"):
        return find_fork_point(find_project(self.repo.root).repository, revision)[:2]


@pytest.fixture
def history(repo):
    return History(repo)


@pytest.mark.parametrize(
    ("branches", "upstreams", "name"),
    [
        ({"main": "new", "origin/main": "new"}, {"main": "origin/main"}, "main"),
        ({"main": "old", "origin/main": "new"}, {}, "origin/main"),
        ({"origin/main": "new"}, {}, "origin/main"),
        ({"main": "mine", "origin/main": "new"}, {"main": "origin/main"}, "origin/main"),
        ({"main": "new", "origin/main": "old"}, {"main": "origin/main"}, "main"),
        ({"main": "old", "team/trunk": "new"}, {"main": "team/trunk"}, "team/trunk"),
        ({"main": "new", "team/trunk": "old"}, {"main": "team/trunk"}, "main"),
        ({"main": "old", "origin/main": "old", "upstream/main": "new"}, {"main": "origin/main"}, "upstream/main"),
        ({"main": "old", "origin/main": "mine", "team/main": "new"}, {"main": "team/main"}, "team/main"),
        ({"origin/main": "new", "deploy/main": "head"}, {}, "origin/main"),
        ({"a/main": "old", "b/main": "new", "c/main": "head"}, {}, "b/main"),
    ],
)
def test_the_fork_point_is_the_last_commit_of_colleagues(history, branches, upstreams, name):
    history.place(branches, **upstreams)
    assert history.fork() == (history.new, name)


@pytest.mark.parametrize(
    ("branches", "upstreams"),
    [({"team/main": "mine"}, {}), ({"origin/main": "old", "team/main": "mine"}, {"work": "team/main"})],
)
def test_the_users_merged_work_is_left_out(history, branches, upstreams):
    history.place({"main": "old"} | branches, **upstreams)
    assert history.fork() == (history.mine, "team/main")


def test_on_the_branch_itself_unpushed_commits_count(history, repo):
    history.place({"main": "head", "origin/main": "new"}, main="origin/main")
    repo.git("switch", "-q", "main")
    assert history.fork() == (history.new, "origin/main")

    repo.git("switch", "-q", "--detach", history.new)
    history.later = history.by_colleague("Later")
    history.place({"main": "head", "origin/main": "later"})
    repo.git("switch", "-q", "main")
    assert history.fork() == (history.new, "origin/main")
    repo.git("merge", "-q", "--no-edit", "origin/main")
    assert history.fork() == (history.later, "origin/main")


def test_the_comparison_starts_between_two_branches_where_the_users_commits_do(history):
    history.place({"main": "mine", "origin/main": "old"})
    commit, name = history.fork()
    assert commit == history.new and commit.startswith(name)


def test_a_topic_branch_is_no_copy_of_the_branch_that_it_follows(history):
    history.place({"topic": "mine", "origin/main": "new"}, topic="origin/main")
    assert history.fork("topic") == (history.mine, "topic")


def test_other_revisions_mean_what_they_do_to_git(history, repo):
    history.place({"main": "old", "origin/main": "new", "origin/v1": "new", "v1": "old"})
    repo.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main")
    repo.git("tag", "v1", history.old)
    for revision in ("v1", history.old[:10], "heads/main", "refs/heads/main", "main~0", "HEAD~3"):
        assert history.fork(revision) == (history.old, revision)
    assert history.fork("HEAD") == (history.head, "HEAD")
    for revision in ("mai", "ma*", "--all"):
        with pytest.raises(UserError):
            history.fork(revision)


def test_each_command_compares_with_the_remote_branch_and_names_it(history, repo, tmp_path):
    history.place({"main": "old", "origin/main": "new"})
    impact = repo.kg("impact", "--base", "main").stdout
    assert "origin/main" in impact and "Mine.java" in impact and "New.java" not in impact
    assert "origin/main" in repo.kg("tests", "--base", "main").stdout
    assert "origin/main" in repo.kg("report", "--base", "main", "--json", tmp_path / "report.json").stderr
    assert json.loads((tmp_path / "report.json").read_text())["base"]["sha"] == history.new
