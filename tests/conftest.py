import os

import pytest

from tests.support import Repo

NO_NETWORK = '[protocol "https"]\nallow = never\n[protocol "ssh"]\nallow = never\n'
# The tests' JVMs live for seconds, and would spend half of their time optimizing.
SHORT_LIVED_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


@pytest.fixture(autouse=True, scope="session")
def isolated_environment(tmp_path_factory):
    """Keep the developer's git settings, and a surrounding hook or workflow, out of the tests."""
    config = tmp_path_factory.mktemp("git") / ".gitconfig"  # pre-commit drops the variable, and finds it at home.
    config.write_text("[user]\nname = Test\nemail = test@example.invalid\n[gc]\nauto = 0\n" + NO_NETWORK)
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GIT_", "GITHUB_", "INPUT_", "PRE_COMMIT", "PREK_", "LEFTHOOK", "KG_ACTION_")):
                patch.delenv(name)
        for name in ("HOME", "USERPROFILE"):  # Hook managers keep their caches there.
            patch.setenv(name, str(config.parent))
        patch.setenv("GIT_CONFIG_GLOBAL", str(config))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("JAVA_TOOL_OPTIONS", SHORT_LIVED_JVM)
        yield


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would skip for lack of a tool")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
        report.longrepr = f"skips are not allowed in this run: {report.longrepr}"
    return report
