"""A comment as GitHub's own Markdown library renders it."""

from html.parser import HTMLParser

import cmarkgfm
from cmarkgfm.cmark import Options


class Page(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.tags = set()
        self.links = []
        self.prose = ""  # Where GitHub looks for mentions and references.
        self.code = ""
        self.rows = []
        self.unfolded = []  # The lines that a reader sees at first.
        self._open = []
        self.feed(cmarkgfm.github_flavored_markdown_to_html(markdown, options=Options.CMARK_OPT_UNSAFE))

    def row(self, first_cell):
        return next(row for row in self.rows if row[0].startswith(first_cell))

    def line(self, holding):
        [found] = [line for line in self.unfolded if holding in line]
        return found

    def _is_folded(self):
        return "details" in self._open and "summary" not in self._open

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self._open.append(tag)
        if tag in ("h3", "p", "li", "tr", "pre", "summary") and not self._is_folded():
            self.unfolded.append("")
        if tag == "a":
            self.links.append(dict(attributes)["href"])
        elif tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th"):
            self.rows[-1].append("")

    def handle_endtag(self, tag):
        assert self._open.pop() == tag

    def handle_data(self, text):
        text = text.replace("\N{NO-BREAK SPACE}", " ")
        if self.unfolded and not self._is_folded():
            self.unfolded[-1] += text
        if "code" in self._open:
            self.code += text + "\n"
        else:
            self.prose += text
        if {"td", "th"} & set(self._open):
            self.rows[-1][-1] += text
