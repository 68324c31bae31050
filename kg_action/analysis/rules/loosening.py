"""Find the rules that a change to the settings removed, or made cover less."""

from collections.abc import Iterator, Sequence

from kg_action.analysis.architecture.codebase import Codebase
from kg_action.analysis.rules.model import Easing, Loosening
from kg_action.analysis.rules.patterns import Name, Scope, pattern_of
from kg_action.analysis.rules.version import Version
from kg_action.rule_settings import Rule, RuleKind

_EVERYTHING, _TESTS = "the whole project", "tests"


def loosenings(*, base: Version, head: Version) -> Iterator[Loosening]:
    """Rules may be renamed, split and joined, so each of the base's is compared with all of the head's."""
    hidden = _newly_hidden(base, head)
    for rule in base.settings.rules:
        heirs = [each for each in head.settings.rules if each.kind is rule.kind]
        dropped = [] if rule in heirs else _dropped(rule, heirs, head.code)
        if dropped and not any(_is_heir(each, rule) for each in heirs if each not in base.settings.rules):
            yield Loosening(rule, Easing.REMOVED)
        elif dropped := dropped + _files_of(rule, hidden, head):
            yield Loosening(rule, Easing.LOOSENED, dropped)


def _dropped(rule: Rule, heirs: Sequence[Rule], code: Codebase) -> list[str]:
    dropped: list[str] = []
    for name in rule.names:
        # The packages below a package are not those below its parent.
        is_exact = rule.kind is RuleKind.NO_CYCLES
        having = [each for each in heirs if _covers(each.names, name, is_exact=is_exact)]
        dropped += [name] * (not having)
        for source in (rule.sources or [""]) if having else ():
            shortfalls = [_shortfall(each, rule) for each in having if _keeps_apart(each, source, name, code)]
            least = min(shortfalls, key=len, default=[source or _EVERYTHING])
            dropped += least
    return list(dict.fromkeys(dropped))


def _shortfall(heir: Rule, rule: Rule) -> list[str]:
    excepted = [each for each in heir.exceptions if not _covers(rule.exceptions, each)]
    return excepted + [_TESTS] * (rule.has_tests and not heir.has_tests)


def _keeps_apart(heir: Rule, source: str, name: str, code: Codebase) -> bool:
    """What is forbidden may use itself, so a wider name that also holds the users forbids less."""
    if heir.sources and not _covers(heir.sources, source):
        return False
    if heir.kind is not RuleKind.FORBID or name in heir.names or (heir.sources and not _covers(heir.sources, name)):
        return True
    wider = [each for each in heir.names if _covers([each], name)]

    def holds_users(wide: str) -> bool:
        if source:
            return _covers([wide], source) or _covers([source], wide)
        return bool(Name(wide, code).packages) and not _covers([wide], name, is_exact=True)

    return not all(map(holds_users, wider))


def _covers(names: Sequence[str], name: str, *, is_exact: bool = False) -> bool:
    if not name:
        return False
    narrow = pattern_of(name)
    # Any number of packages may stand for `**`.
    examples = [".".join(narrow.names).replace("**.", filler) for filler in ("", "*.*.*.")]
    return any(
        all(wide.extent(each) == each if is_exact else wide.extent(each) for each in examples)
        and wide.parameters in (None, narrow.parameters)
        and (wide.is_floating or not narrow.is_floating)
        for wide in map(pattern_of, names)
    )


def _is_heir(new: Rule, old: Rule) -> bool:
    shares_names = any(_covers(one.names, each) for one, other in ((new, old), (old, new)) for each in other.names)
    return shares_names or new.name == old.name != "" or new.sources == old.sources != ()


def _newly_hidden(base: Version, head: Version) -> list[str]:
    """An `exclude` takes files from under every rule."""
    if (base.settings.include, base.settings.exclude) == (head.settings.include, head.settings.exclude):
        return []
    return sorted(set(base.settings.select_sources(head.snapshot.paths)) - head.snapshot.sources.keys())


def _files_of(rule: Rule, paths: Sequence[str], head: Version) -> list[str]:
    """No record says what a hidden file declares, so its path stands for its package."""
    scope = Scope(rule, rule.sources if rule.kind is RuleKind.FORBID else rule.names, head.code)

    def is_covered(path: str) -> bool:
        names = path.removesuffix(".java").split("/")
        return any(scope.holds(".".join(names[start:]), path) for start in range(len(names)))

    return [path for path in paths if (rule.has_tests or not head.code.is_test(path)) and is_covered(path)]
