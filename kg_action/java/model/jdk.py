"""Read the JDK's signatures. They ship with the package, so that no result depends on the user's JDK."""

import zipfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import msgspec

from kg_action.java.syntax.tree import ClassDeclaration

_MODULES = "modules"


def find_class(package: str, name: str) -> ClassDeclaration | None:
    line = _entry(package).get(name) if package in packages() else None
    return msgspec.json.decode(line, type=ClassDeclaration) if line else None


def names_in(package: str) -> Iterable[str]:
    return _entry(package) if package in packages() else ()


def is_jdk_module(name: str) -> bool:
    return name in _entry(_MODULES)


def packages_of_module(module: str) -> list[str]:
    return _entry(_MODULES).get(module, "").split()


@cache
def packages() -> frozenset[str]:
    return frozenset(_archive().namelist()) - {_MODULES}


@cache
def _entry(name: str) -> dict[str, str]:
    return dict(line.split("\t") for line in _archive().read(name).decode().splitlines())


@cache
def _archive() -> zipfile.ZipFile:
    """Open the archive that scripts/JdkIndex.java writes."""
    return zipfile.ZipFile(Path(__file__).with_name("jdk.zip"))
