"""Find `templates/` and `hooks/`: inside the package when installed, beside it in a checkout."""

from pathlib import Path


def resource_folder(name: str) -> Path:
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name
