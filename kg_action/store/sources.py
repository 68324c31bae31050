"""The text of the files that a graph was built from. Nothing but a snapshot's own files can be read through it."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, partial

from kg_action.java.syntax.decoding import decode_source
from kg_action.project.inputs import is_build_file
from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.inputs import is_code
from kg_action.store.text_search import CodeSearch, TextSearch

_RESOURCE = re.compile(
    r"\.(?:xml|properties|ya?ml|gradle|kts|aj|clj|jspx?|tag|tld|xhtml|fxml|ftlh?|vm|mustache|drl|bpmn|conf)\Z"
    r"|(?:^|/)META-INF/|/(?:resources|webapp)/.*\.(?:html|json)\Z"
)
_SCRIPT = re.compile(
    r"(?i)\.(?:[cm]?js|py|rb|sh|bat|cmd|ps1|bsh|mvel|sql|feature|robot|jmx|toml|ini|cfg|pro|c|cc|cpp|g4|jj"
    r"|tpl|hbs|peb|jte|stg?|jrxml|xslt?|tagx|dmn|cmmn)\Z"
    r"|(?:^|/)(?:Dockerfile|Makefile|Procfile|Jenkinsfile|module-info\.java|src/.*\.json\Z)"
)


class Sources:
    def __init__(self, snapshot: Snapshot, previous: "Sources | None" = None) -> None:
        """Files that `previous` has read, and that are the same here, are not read again."""
        self.snapshot = snapshot
        known = previous._contents if previous else {}
        self._contents: dict[str, bytes] = {blob: known[blob] for blob in snapshot.sources.values() if blob in known}

    def content(self, path: str) -> bytes:
        blob = self.snapshot.sources[path]
        if blob not in self._contents:
            self.load([path])
        return self._contents[blob]

    def contents(self, paths: Sequence[str]) -> list[bytes]:
        self.load(paths)
        blobs = self.snapshot.sources
        return [self._contents[blobs[path]] for path in paths]

    def text(self, path: str) -> str:
        return decode_source(self.content(path), self.snapshot.settings.encoding).text

    def lines(self, path: str) -> list[str]:
        """Line n of the graph is item n - 1."""
        return self.text(path).split("\n")

    def load(self, paths: Iterable[str]) -> None:
        """Read many files at once. The disk is several times quicker than git, where it holds the same bytes."""
        blobs = self.snapshot.sources
        differing = []
        for path in paths:
            if blobs[path] in self._contents:
                continue
            if (content := self.snapshot.copy_on_disk(path, blobs[path])) is not None:
                self._contents[blobs[path]] = content
            else:
                differing.append(path)
        for path, stored in zip(differing, self.snapshot.read_many(differing), strict=True):
            self._contents[blobs[path]] = stored if isinstance(stored, bytes) else b""

    @cached_property
    def other_code(self) -> list[str]:
        """List the files that could call Java code without the graph knowing."""
        read = set(self.snapshot.settings.select_sources(self.snapshot.paths))
        return sorted(path for path in self.snapshot.paths if is_code(path) and path not in read)

    @cached_property
    def resources(self) -> list[str]:
        """List the files in which frameworks look for the names of classes and members."""
        return sorted(filter(_RESOURCE.search, self.snapshot.paths))

    def forget_other_files(self) -> None:
        """A server calls this before each question, since nothing tells it when a file that is not code changes."""
        for name in ("in_resources", "in_resources_and_scripts", "skipped"):
            vars(self).pop(name, None)

    @cached_property
    def in_other_code(self) -> CodeSearch:
        return CodeSearch(self.other_code, partial(self._read_others, self.other_code))

    @cached_property
    def in_resources(self) -> TextSearch:
        return self.search_in(self.resources)

    @cached_property
    def in_resources_and_scripts(self) -> TextSearch:
        """Give a search through all that may name a class or a member to a library. Documentation does not."""
        return self.search_in(sorted({*self.resources, *filter(_SCRIPT.search, self.snapshot.paths)}))

    @cached_property
    def in_build_files(self) -> TextSearch:
        return self.search_in(sorted(filter(is_build_file, self.snapshot.paths)))

    @cached_property
    def skipped(self) -> list[str]:
        return self.snapshot.skipped

    def search_in(self, paths: Sequence[str]) -> TextSearch:
        return TextSearch(paths, partial(self._read_others, paths))

    def _read_others(self, paths: Sequence[str]) -> Iterable[bytes]:
        """Without its zeros, UTF-16 reads as ASCII."""
        contents = self.snapshot.read_others(paths)
        return (each.replace(b"\0", b"") if isinstance(each, bytes) else b"" for each in contents)
