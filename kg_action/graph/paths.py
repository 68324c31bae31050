"""What a source file's path says about it."""

import re
from functools import lru_cache

_TEST_SOURCE_SET = re.compile(r"(?:^|/)src/(?:it|jmh|test[^/]*|[^/]*(?:Test|-test)s?)/")
_MAIN_SOURCE_SET = re.compile(r"(?:^|/)src/main/")
_TEST_FOLDER_OR_NAME = re.compile(r"(?:^|/)(?:java)?tests?/|(?:Tests?|TestCase|[a-z]IT)\.java\Z")


@lru_cache(maxsize=2**16)
def is_test_path(path: str) -> bool:
    """Maven's and Gradle's source sets decide where there are any: `test` is also a package name."""
    if _TEST_SOURCE_SET.search(path):
        return True
    return not _MAIN_SOURCE_SET.search(path) and _TEST_FOLDER_OR_NAME.search(path) is not None


def module_of(path: str) -> str:
    """Return the folder that holds `src`, which is empty for the project's own."""
    folder, has_source_folder, _ = f"/{path}".partition("/src/")
    return folder[1:] if has_source_folder else ""
