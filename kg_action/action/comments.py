"""Keep one comment per pull request and key, found by its author and a hidden marker."""

from urllib.parse import quote

from github.IssueComment import IssueComment

from kg_action.action.api import Api


def marker(key: str) -> str:
    # Hyphens are encoded too: two of them could end the HTML comment.
    return f"<!-- kg-action: {quote(key, errors='backslashreplace').replace('-', '%2D')} -->"


class StickyComment:
    def __init__(self, api: Api, number: int, key: str) -> None:
        self._api = api
        self._issue = api.repository.get_issue(number)
        self._marker = marker(key)
        self._posts_sent = 0

    def publish(self, markdown: str, *, create: bool) -> str:
        """Say what was done. Without `create`, only an earlier comment is corrected. Raises ApiFailure."""
        author = self._api.retrying(self._api.login)
        return self._api.retrying(lambda: self._write(author, f"{self._marker}\n{markdown}".strip(), create))

    def _write(self, author: str, body: str, create: bool) -> str:
        # Every attempt looks first: a POST that seemed to fail may have been stored.
        ours = self._find(author)
        if not ours:
            if not create:
                return "not needed, since no Java source or graph changed"
            self._posts_sent += 1
            created = self._issue.create_comment(body)
            # An earlier POST that timed out may have been stored only after that look.
            ours = (self._find(author) if self._posts_sent > 1 else []) or [created]
        kept, *duplicates = ours
        outdated = kept.body != body
        if outdated:
            self._api.change_comment("PATCH", kept.id, {"body": body})
        for duplicate in duplicates:
            self._api.change_comment("DELETE", duplicate.id)
        return "created" if self._posts_sent else "updated" if outdated else "already up to date"

    def _find(self, author: str) -> list[IssueComment]:
        # A page can repeat a comment when the list shifts meanwhile, and the repeat must not pass for a duplicate.
        found = {
            comment.id: comment
            for comment in self._issue.get_comments()
            if (comment.body or "").startswith(self._marker) and comment.user and comment.user.login == author
        }
        return list(found.values())
