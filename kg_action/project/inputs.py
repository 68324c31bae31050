"""Say which paths decide the layout."""

from collections.abc import Iterable

LANGUAGES = ("java", "kotlin", "groovy", "scala")
RESOURCES = "resources"


def is_build_file(path: str) -> bool:
    """Any script counts, since the settings may rename a build file and one script may apply another."""
    return path == "pom.xml" or path.endswith(("/pom.xml", ".gradle", ".gradle.kts"))


def is_build_code(path: str) -> bool:
    """Gradle itself runs what is in `buildSrc`, and no other module has that on its class path."""
    return "/buildSrc/" in f"/{path}"


def source_roots(paths: Iterable[str]) -> list[str]:
    """Return the folders such as `core/src/test/java`. Beside the build files, a layout depends on these alone."""
    roots = set()
    for folder in {path.rpartition("/")[0] for path in paths}:
        parts = folder.split("/")
        for end in range(2, len(parts)):
            if parts[end - 2] == "src" and (parts[end] in LANGUAGES or parts[end] == RESOURCES):
                roots.add("/".join(parts[: end + 1]))
                break
    return sorted(roots)
