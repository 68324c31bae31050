"""Turn names and prose into terms. The index and the question both do it here, so that they agree."""

import re
import sqlite3
import threading
import unicodedata
from functools import cache, lru_cache
from itertools import pairwise

# Chinese, Japanese and Thai put no spaces between words, and Korean joins its endings on.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
RUN = re.compile(rf"[{_UNSPACED}]+|[^\W{_UNSPACED}]+")  # A name, a word, or a stretch of such a script.
_IS_UNSPACED = re.compile(rf"[{_UNSPACED}]").match
_PLAIN = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
# This splits a name's shape, in which each character is `A`, `a` or `0`. The first choice keeps `URLs` whole.
_WORD_SHAPE = re.compile(r"A{2,}s(?![as])|A+(?![as])|A?[as]+|0+")
_LONGEST_WORD = 40
_REMEMBERED = 1 << 17

FILLER = frozenset(
    """a about also am an and any are as at be been being but by can could did do does doing for from given had has
    have how i if in into is it its itself me my of on onto or our ours shall should so some such than that the their
    them then there these they this those to us was we were what whatever when where whether which while who whom whose
    why will with would you your""".split()  # noqa: SIM905
)
_IRREGULAR = dict(
    pair.split(":")
    for pair in """sent:send built:build made:make paid:pay found:find written:write wrote:write taken:take
    chosen:choose ran:run thrown:throw held:hold kept:keep sold:sell bought:buy shown:show hidden:hide
    withdrawn:withdraw withdrawal:withdraw
    children:child people:person indices:index statuses:status aliases:alias creation:create deletion:delete
    retrieval:retrieve subscription:subscribe description:describe verification:verify modification:modify
    notification:notify conversion:convert resolution:resolve registration:register comparison:compare
    failure:fail expiry:expire expiration:expire accrual:accrue repayment:repay closure:close""".split()  # noqa: SIM905
)


def words_of(run: str) -> list[str]:
    """Split `parseHTTPUrl2` or `MAX_SIZE` into words in lower case."""
    if run.isalpha() and run.islower():
        return [run]
    shape = "".join(map(_shape_of, run))
    return [run[slice(*match.span())].casefold() for match in _WORD_SHAPE.finditer(shape)]


@lru_cache(maxsize=_REMEMBERED)
def terms_of(run: str) -> tuple[str, ...]:
    """Give each word's stem. Where spaces do not show the words, each character and each pair stands for one."""
    if _IS_UNSPACED(run):
        return (*run, *map("".join, pairwise(run)))
    return tuple([stem(word) for word in words_of(run) if word not in FILLER and len(word) <= _LONGEST_WORD])


@lru_cache(maxsize=_REMEMBERED)
def terms_and_pairs_of(run: str) -> tuple[str, ...]:
    """Neighbours in a name are also joined, so that `userName` is found by "username", and best by "user name"."""
    terms = terms_of(run)
    return terms if _IS_UNSPACED(run) else (*terms, *map("".join, pairwise(terms)))


def is_unspaced(run: str) -> bool:
    return _IS_UNSPACED(run) is not None


def runs_in(text: str) -> list[str]:
    return RUN.findall(text if text.isascii() else unicodedata.normalize("NFKC", text))


def plain(text: str) -> str:
    """Leave only the words, each between spaces, so that two texts compare whatever their case and punctuation."""
    return f" {' '.join(_PLAIN.findall(unicodedata.normalize('NFKC', text).casefold()))} "


@lru_cache(maxsize=_REMEMBERED)
def stem(word: str) -> str:
    """Ask FTS5's Porter tokenizer, which also drops accents. It shows its work only through a table."""
    database = _stemmer().database
    regular = _IRREGULAR.get(word) or _IRREGULAR.get(word.removesuffix("s"), word)
    database.execute("INSERT INTO word (rowid, text) VALUES (1, ?)", (regular,))
    stems = [term for (term,) in database.execute("SELECT term FROM stems")]
    database.rollback()
    return stems[0] if len(stems) == 1 else word


class _Stemmer(threading.local):
    def __init__(self) -> None:
        self.database = sqlite3.connect(":memory:")
        self.database.executescript(
            "CREATE VIRTUAL TABLE word USING fts5(text, content='', columnsize=0, tokenize='porter unicode61');"
            "CREATE VIRTUAL TABLE stems USING fts5vocab(word, row);"
        )


_stemmer = cache(_Stemmer)


@cache
def _shape_of(character: str) -> str:
    if character in "_s":
        return character
    return "A" if character.isupper() else "0" if character.isdigit() else "a"
