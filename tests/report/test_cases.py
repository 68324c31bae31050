"""Each script in `cases` sets a repository up as a user would. Its second line names the fault that it rules out."""

from pathlib import Path

import pytest

from tests.gate.support import SCRIPT
from tests.support import posix_only, run


@posix_only
@pytest.mark.parametrize("case", sorted(Path(__file__).with_name("cases").iterdir()), ids=lambda case: case.name)
def test_case(case, tmp_path):
    result = run(["sh", case, SCRIPT], tmp_path)
    assert result.code == 0, result
