"""The JDK's signatures, shipped with the package so that no result depends on the user's JDK."""

import json
import zipfile
from functools import cache
from pathlib import Path

from kg_action.java.syntax.model import ClassDecl

_MODULES = "modules"


def find_class(package: str, name: str) -> ClassDecl | None:
    line = _entry(package).get(name) if package in packages() else None
    return ClassDecl(*json.loads(line)) if line else None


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
    """Written by scripts/JdkIndex.java."""
    return zipfile.ZipFile(Path(__file__).with_name("jdk.zip"))
