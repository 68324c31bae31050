"""The text of the files that a graph was built from. Nothing but a snapshot's own files can be read through it."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from kg_action.java.syntax.decoding import decode_source
from kg_action.snapshot.base import Snapshot
from kg_action.store.code_text import tokens_by_line

_WORD = re.compile(rb"[\w$\x80-\xff]+")
_FEW_PAIRS = 8
_CODE = (".java", ".kt", ".groovy", ".scala")
_RESOURCE = re.compile(
    r"\.(?:xml|properties|ya?ml|gradle|kts|aj|clj|jspx?|tag|tld|xhtml|fxml|ftlh?|vm|mustache|drl|bpmn|conf)\Z"
    r"|(?:^|/)META-INF/|/(?:resources|webapp)/.*\.(?:html|json)\Z"
)


class Sources:
    def __init__(self, snapshot: Snapshot, previous: "Sources | None" = None) -> None:
        """Files that `previous` has read, and that are the same here, are not read again."""
        self.snapshot = snapshot
        known = previous._contents if previous else {}
        self._contents: dict[str, bytes] = {blob: known[blob] for blob in snapshot.sources.values() if blob in known}
        self._kept: dict[str, set[bytes]] | None = None

    def keep_other_files(self) -> None:
        """This is for many questions in one run. A server must not, since nothing tells it when such a file changes."""
        self._kept = self._kept or {}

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
        return sorted(path for path in self.snapshot.paths if path.endswith(_CODE) and path not in read)

    @cached_property
    def resources(self) -> list[str]:
        """List the files in which frameworks look for the names of classes and members."""
        return sorted(filter(_RESOURCE.search, self.snapshot.paths))

    def holding(self, paths: Sequence[str], pairs: Collection[tuple[str, str]]) -> list[str]:
        """Return the files that hold both words of one of the pairs."""
        wanted = [(_encoded(one), _encoded(other)) for one, other in pairs]
        words = {} if self._kept is None else self._kept
        missing = [path for path in paths if path not in words]
        # Splitting a file into words pays only where a plain search finds something, or there is much to look for.
        splits_all = self._kept is not None or len(wanted) > _FEW_PAIRS
        for path, read in zip(missing, self.snapshot.read_others(missing) if missing else (), strict=True):
            content = read.replace(b"\0", b"") if isinstance(read, bytes) else b""  # UTF-16 then reads as ASCII.
            if splits_all or any(other in content and one in content for one, other in wanted):
                words[path] = set(_WORD.findall(content))
        return [
            path
            for path in paths
            if (held := words.get(path)) and any(one in held and other in held for one, other in wanted)
        ]

    def strings_equal_to(self, text: str, paths: Sequence[str]) -> list[tuple[str, int]]:
        literal = f'"{text}"'
        holding = (
            path for path, content in zip(paths, self.contents(paths), strict=True) if _encoded(literal) in content
        )
        return [(path, line) for path in holding for line, each in enumerate(self.lines(path), 1) if literal in each]

    def strings_naming(self, name: str) -> list[str]:
        """Return the places of the Java strings that hold a name as code does, and not as a word of a sentence."""
        paths = list(self.snapshot.sources)
        encoded, places = _encoded(name), []
        as_code = re.compile(
            rf'[".#:]{re.escape(name)}(?:"|(?=[.#(]\w))|(?<![\w$]){re.escape(name)}\(|[@#]{re.escape(name)}\b'
        )
        for path, content in zip(paths, self.contents(paths), strict=True):
            if encoded in content and as_code.search(self.text(path)):
                lines = enumerate(tokens_by_line(self.text(path)), 1)
                places += [
                    f"{path}:{line}"
                    for line, tokens in lines
                    if any(each[0] == '"' and as_code.search(each) for each in tokens)
                ]
        return places


def _encoded(word: str) -> bytes:
    return word.encode("utf-8", "replace")
