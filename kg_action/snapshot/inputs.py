"""Say which files decide the graph or the answers. The snapshots, the size limits and the server all ask here."""

from kg_action.settings import SETTINGS_FILE

LOMBOK_CONFIG = "lombok.config"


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
    """Answers read Spring's beans and MyBatis's mappers from these. The graph does not depend on them."""
    return path.endswith(".xml")
