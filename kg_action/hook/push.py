"""Which commits a push is about to publish."""

from collections.abc import Iterable, Mapping

from kg_action.errors import UserError

# A tag marks history that can no longer be fixed, and notes hold no sources.
_NOT_BRANCHES = ("refs/tags/", "refs/notes/")


def pushed_tips(environment: Mapping[str, str], stdin: Iterable[str]) -> dict[str, str]:
    """Give each pushed tip the commit that it replaces on the remote, where that is known."""
    lines = list(filter(str.strip, stdin))
    if not lines and "PRE_COMMIT" in environment:
        # The framework has consumed git's input. It leaves TO_REF out when the whole history is new.
        if environment.get("PRE_COMMIT_REMOTE_BRANCH", "").startswith(_NOT_BRANCHES):
            return {}
        tip = environment.get("PRE_COMMIT_TO_REF") or environment.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD"
        return {tip: environment.get("PRE_COMMIT_FROM_REF", "")}
    tips = {}
    for line in lines:
        fields = line.rsplit(maxsplit=3)
        if len(fields) != 4:
            raise UserError(
                f"not a line of git's pre-push input: {line.strip()}",
                "to judge a commit by hand, run `kg-action check --rev HEAD`",
            )
        _, local_sha, remote_ref, remote_sha = fields
        is_deletion = not local_sha.strip("0")
        if not is_deletion and not remote_ref.startswith(_NOT_BRANCHES):
            tips[local_sha] = remote_sha if remote_sha.strip("0") else ""
    return tips
