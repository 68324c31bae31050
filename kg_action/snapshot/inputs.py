"""Say which files decide the graph or the answers. The snapshots, the size limits and the server all ask here."""

from kg_action.settings import SETTINGS_FILE

LOMBOK_CONFIG = "lombok.config"
_NAMING = (
    ".xml",
    ".properties",
    ".yml",
    ".yaml",
    ".conf",
    ".ini",
    ".sql",
    ".vm",
    ".ftl",
    ".mustache",
    ".aj",
    ".gradle",
    ".kts",
)
_RESOURCE_FOLDERS = ("/resources/", "/webapp/", "/META-INF/")
_CONFIGURING_FOLDERS = frozenset(("resources", "config", "conf", "configuration"))
_OF_BUILDS = ("gradle.properties", "gradle-wrapper.", "maven-wrapper.")
_NAMING_NOTHING = (
    *(".png", ".jpg", ".jpeg", ".gif", ".ico", ".svg", ".webp", ".woff", ".woff2", ".ttf", ".eot", ".otf", ".pdf"),
    *(".zip", ".jar", ".gz", ".class", ".css", ".scss", ".less", ".map", ".min.js", ".mp3", ".mp4", ".xls", ".xlsx"),
    *(".xsd", ".dtd"),
)


def is_configuration(path: str) -> bool:
    return path == SETTINGS_FILE or is_lombok_config(path)


def is_lombok_config(path: str) -> bool:
    return path.endswith(LOMBOK_CONFIG) and path.rpartition("/")[2] == LOMBOK_CONFIG


def is_input(path: str) -> bool:
    return path.endswith(".java") or is_configuration(path)


def is_code(path: str) -> bool:
    """Answers search those of these that the graph does not hold, since they may call Java code."""
    return path.endswith((".java", ".kt", ".groovy", ".scala"))


def is_wiring(path: str) -> bool:
    """Answers read Spring's beans, MyBatis's mappers and servlets from these. The graph does not depend on them."""
    return path.endswith(".xml")


def may_set_keys(path: str) -> bool:
    """Answers read configuration keys from these. YAML elsewhere is mostly for other tools, and may be large."""
    if not path.endswith((".properties", ".yml", ".yaml")):
        return False
    *folders, name = path.split("/")
    if any(each.startswith(".") for each in folders) or name.startswith(_OF_BUILDS):
        return False
    is_named = name.endswith(".properties") or name.startswith(("application", "bootstrap"))
    return is_named or not _CONFIGURING_FOLDERS.isdisjoint(folders)


def is_resource(path: str) -> bool:
    """These may tell a library which classes to create, and which members to call."""
    if path.endswith(".java"):
        return path.endswith("module-info.java")
    if path.endswith(_NAMING):
        return True
    return not path.endswith(_NAMING_NOTHING) and any(map(f"/{path}".__contains__, _RESOURCE_FOLDERS))
