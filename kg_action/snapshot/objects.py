"""Read blobs from git's object store, in batches."""

import os
from collections.abc import Iterator, Mapping, Sequence

from kg_action.snapshot.git import NETWORK_SECONDS, GitError
from kg_action.snapshot.project import Repository

_BYTES_PER_BATCH = 16 * 2**20


def fetch_absent(repository: Repository, configuration: Mapping[str, str], blobs: Sequence[str]) -> None:
    """Get what a partial clone lacks in one request. Left alone, git would open a connection for each file."""
    remotes = _promisor_remotes(configuration)
    is_forbidden = {**os.environ, **repository.variables}.get("GIT_NO_LAZY_FETCH", "0") not in ("", "0", "false")
    if not remotes or is_forbidden:
        return
    options = ("--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--recurse-submodules=no", "--filter=blob:none")
    for remote in remotes:
        absent = absent_blobs(repository, blobs)
        if not absent:
            return
        fetch = ("-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--stdin", *options, "--", remote)
        try:
            repository.git(*fetch, stdin=_lines(sorted(absent)), seconds=NETWORK_SECONDS)
        except GitError as error:
            if remote == remotes[-1]:
                raise GitError(
                    f"this partial clone lacks {len(absent):,} of the graph's files, and {error.message}",
                    f"run again once `{remote}` can be reached",
                ) from error


def blob_sizes(repository: Repository, blobs: Sequence[str]) -> list[int]:
    listed = repository.git("cat-file", "--batch-check=%(objectsize)", "--buffer", stdin=_lines(blobs)).splitlines()
    return [_size(blob, line) for blob, line in zip(blobs, listed, strict=True)]


def absent_blobs(repository: Repository, blobs: Sequence[str]) -> set[str]:
    """Only with --missing does git leave an absent object alone, and not fetch it."""
    listing = ("rev-list", "--objects", "--missing=print", "--ignore-missing", "--stdin")
    return set(blobs).difference(repository.git(*listing, stdin=_lines(blobs)).decode().split())


def read_blobs(repository: Repository, blobs: Sequence[str], sizes: Sequence[int]) -> Iterator[bytes]:
    batch: list[str] = []
    held = 0
    for blob, size in zip(blobs, sizes, strict=True):
        batch.append(blob)
        held += size
        if held >= _BYTES_PER_BATCH:
            yield from _read_batch(repository, batch)
            batch, held = [], 0
    if batch:
        yield from _read_batch(repository, batch)


def _read_batch(repository: Repository, blobs: list[str]) -> Iterator[bytes]:
    output = repository.git("cat-file", "--batch=%(objectsize)", "--buffer", stdin=_lines(blobs))
    position = 0
    for blob in blobs:
        end = output.index(b"\n", position)
        position = end + _size(blob, output[position:end]) + 2
        yield output[end + 1 : position - 1]


def _size(blob: str, line: bytes) -> int:
    if not line.isdigit():
        raise GitError(f"git has no object {blob}", "run `git fetch`, or `git fsck` to see the damage")
    return int(line)


def _promisor_remotes(configuration: Mapping[str, str]) -> list[str]:
    marked = (key for key, value in configuration.items() if key.endswith(".promisor") and value != "false")
    names = [key.removeprefix("remote.").removesuffix(".promisor") for key in marked]
    return list(filter(None, dict.fromkeys([*names, configuration.get("extensions.partialclone", "")])))


def _lines(blobs: Sequence[str]) -> bytes:
    return "\n".join([*blobs, ""]).encode()
