"""Say when a resource or a build file is read, and which classes and members it then names.

The names are not looked up. The rows then outlive most edits, and still name a class that was removed.
"""

import re

from kg_action.frameworks import libraries
from kg_action.link import facts
from kg_action.link.facts import CONTAINER, CREATABLE, FOR_SAFETY, SEES, UNSEEN, WORD
from kg_action.link.rows import Rows
from kg_action.link.rules.names import dotted_names, is_class_name, words_in
from kg_action.project.inputs import is_build_file
from kg_action.project.lookup import ANYWHERE, Modules
from kg_action.store.store import Store

_IN_SOURCES = re.compile("/src/(?:main|test)/")
_SERVICES = "META-INF/services/"
# Loggers are named for packages too, so a package is one to scan only where the text says something like that.
_SCANNED = re.compile(
    r"(?:[Ss]can|[Pp]ackage|[Nn]amespace|[Cc]ontextPath)[\w-]{0,20}+([^<{]{1,20}+[\w.,;* \r\n-]{0,300}+)"
)
_LISTED_TEST = re.compile(r"<(?:class|package)\s[^<>]*")
_NAMING_LOGGER = re.compile(r"ogger\s++name=\"[^\"]*+|log4j\.(?:logger|category)\.[\w.]++|logging\.level\.[\w.]++")
_WORDS = re.compile(r"[a-z][\w.]*\w")
_MAIN_CLASS = re.compile(
    r"(?i:main-?class(?:name)?|start-class|implementationClass|\bmain)\W{1,8}+(?:set\W{1,4}+)?[\w.$]++"
)
_BEFORE_TESTS = re.compile(r"\b(?:compile|process|test)\w{0,20}+\.dependsOn")


def add_resource(rows: Rows, store: Store, path: str, content: bytes) -> None:
    text = content.replace(b"\0", b"").decode("utf-8", "replace")  # Without its zeros, UTF-16 reads as ASCII.
    text = "".join(part.partition("<!--")[0] for part in text.split("-->")) if path.endswith(".xml") else text
    if is_build_file(path) and not store.modules.source_set_of(path):
        _add_build_file(rows, store.modules, path, text)
        return
    read, name = f"read {path}", path.rpartition("/")[2]
    rows.add(WORD + name, read, FOR_SAFETY, condition=UNSEEN)
    if reader := _reader_of(store, path):
        rows.add(reader, read, FOR_SAFETY, condition=facts.seen(store.modules, path))
    text = _NAMING_LOGGER.sub("", _LISTED_TEST.sub("", text) if name.startswith("testng") else text)
    packages = (word for found in _SCANNED.findall(text) for word in _WORDS.findall(found))
    names = (*filter(is_class_name, dotted_names(text)), *packages)
    effects = (*(CREATABLE + each for each in names), *(WORD + each for each in words_in(text)))
    effects += (facts.LISTING,) * (":include-filter" in text)
    rows.rows += [(read, effect, "", FOR_SAFETY, 0, name) for effect in dict.fromkeys(effects)]


def _reader_of(store: Store, path: str) -> str:
    """Name the fact by which a file is read although no string names it."""
    name, always = path.rpartition("/")[2], f"{SEES}{ANYWHERE}"
    if not (store.modules.source_set_of(path) or _IN_SOURCES.search(f"/{path}") or _SERVICES in path):
        return ""
    if _SERVICES in path:
        if store.declares(service := name.replace("$", ".")):
            return CREATABLE + service
        # The JDK and the runners look for their services in every run.
        is_always = name.startswith("org.junit") or not libraries.conduct_of(service)
        return facts.LOGGING if name.startswith(libraries.LOGGING) else always if is_always else UNSEEN
    readers = (
        (libraries.FOR_RUNNERS, always),
        (libraries.FOR_LOGGERS, facts.LOGGING),
        (libraries.FOR_CONTAINERS, CONTAINER),
        (libraries.FOR_PERSISTENCE, facts.PERSISTING),
        (("module-info.java",), UNSEEN),
    )
    return next((reader for starts, reader in readers if name.startswith(starts)), facts.CONFIGURING)


def _add_build_file(rows: Rows, modules: Modules, path: str, text: str) -> None:
    """A build may give a class to every run of its tests, as a listener or in a system property.

    It also names the class that starts the application, but runs that only where it says so.
    """
    module = modules.module_of(path)
    is_inherited = not module.source_sets or modules.has_modules_below(module)
    sees = f"{SEES}{ANYWHERE}" if is_inherited else f"{facts.SEES_FROM}{modules.test_scope_of(module)}"
    is_run = ("exec-maven-plugin" in text and "<phase>" in text) or ("JavaExec" in text and _BEFORE_TESTS.search(text))
    for name in filter(is_class_name, dotted_names(text if is_run else _MAIN_CLASS.sub("", text))):
        for effect in (CREATABLE + name, *[f"{name}#main(String[])", f"{name}#main(String...)"] * bool(is_run)):
            rows.add(sees, effect, FOR_SAFETY, label="the build")
