"""Find a JDK that can run the oracle, and read a classpath as the `javac` launcher would."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from kg_action.errors import UserError

OLDEST_JDK = 17


class Jdk(NamedTuple):
    java: Path
    version: str


class NoJdk(UserError):
    pass


class Classpath(NamedTuple):
    entries: list[Path]
    absent: list[str]


def find_jdk(environment: Mapping[str, str]) -> Jdk:
    """The JDK at JAVA_HOME, or else on PATH."""
    home = environment.get("JAVA_HOME", "").strip('"')
    places = {"JAVA_HOME": str(Path(home, "bin")) if home else "", "PATH": environment.get("PATH", "")}
    findings = []
    for variable, folders in places.items():
        java = shutil.which("java", path=folders)
        version = _compiler_version(java) if java else None
        if java and version and int(version.partition(".")[0]) >= OLDEST_JDK:
            return Jdk(Path(java).absolute(), version)
        if java:
            findings.append(f"{java} is JDK {version}" if version else f"{java} has no usable compiler")
        else:
            findings.append(f"{variable} leads to no java" if folders else f"{variable} is not set")
    raise NoJdk(
        f"no JDK found to verify against: {'; '.join(findings)}",
        f"install JDK {OLDEST_JDK} or newer and set JAVA_HOME; only `verify` needs one",
    )


def parse_classpath(text: str) -> Classpath:
    """The compiler's API, unlike its launcher, does not expand `lib/*`."""
    classpath = Classpath([], [])
    for entry in filter(None, text.strip().split(os.pathsep)):
        path = Path(entry).absolute()
        if path.name == "*":
            found = sorted(path.parent.glob("*.[jJ][aA][rR]"))
        else:
            found = [path] if os.path.exists(path) else []
        classpath.entries.extend(found)
        if not found:
            classpath.absent.append(entry)
    return classpath


def _compiler_version(java: str) -> str | None:
    try:
        done = subprocess.run([java, "--list-modules"], capture_output=True, timeout=60, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return None
    listed = re.search(rb"^jdk\.compiler@(\d[\d.]*)", done.stdout, re.MULTILINE)
    return listed[1].decode() if listed else None
