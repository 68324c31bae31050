"""Find what Spring Batch runs for each job: tasklets, and the readers, processors and writers of steps."""

from collections.abc import Iterator
from typing import NamedTuple

from kg_action.frameworks.container.builders import (
    Builders,
    Chain,
    calls_in,
    files_naming,
    is_on,
    name_of,
)
from kg_action.frameworks.container.handlers import Handler, Handlers
from kg_action.frameworks.container.injection import returned_by
from kg_action.frameworks.findings import EntryPoint, Family, Finding
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import Evaluation, Site, Term, constant_name
from kg_action.frameworks.values.texts import UNKNOWN, shown
from kg_action.graph import ids
from kg_action.graph.model import INFERRED
from kg_action.settings import SCHEDULE
from kg_action.store.hierarchy import simple_name, split_type


def is_part_of_job(entry: EntryPoint) -> bool:
    """Each step of a job has its own entry points, under the job's name."""
    return entry.kind == SCHEDULE and entry.trigger.startswith("Batch job ") and shown(UNKNOWN) not in entry.trigger


def _in_batch(*names: str) -> tuple[str, ...]:
    return tuple(f"org.springframework.batch.{name}" for name in names)


def _for_items(*names: str) -> tuple[str, ...]:
    """Version 6 moved these."""
    return _in_batch(*(f"{root}item.{name}" for name in names for root in ("", "infrastructure.")))


class _Role(NamedTuple):
    types: tuple[str, ...]
    methods: tuple[str, ...]


# Each role goes by the name of the builder's method that takes it.
_ROLES = {
    "tasklet": _Role(_in_batch("core.step.tasklet.Tasklet", "core.step.tasklet.StoppableTasklet"), ("execute",)),
    "reader": _Role(
        _for_items(
            *("ItemReader", "ItemStreamReader", "database.AbstractPagingItemReader"),
            *("support.AbstractItemStreamItemReader", "support.AbstractItemCountingItemStreamItemReader"),
        ),
        ("read", "doRead", "doReadPage"),
    ),
    "processor": _Role(_for_items("ItemProcessor"), ("process",)),
    "writer": _Role(
        _for_items("ItemWriter", "ItemStreamWriter", "support.AbstractItemStreamItemWriter"), ("write", "doWrite")
    ),
    "partitioner": _Role(_in_batch("core.partition.support.Partitioner", "core.partition.Partitioner"), ("partition",)),
    "decider": _Role(_in_batch("core.job.flow.JobExecutionDecider"), ("decide",)),
}
_JOB_BUILDERS = _in_batch("core.job.builder.JobBuilder", "core.configuration.annotation.JobBuilderFactory")
_STEP_BUILDERS = _in_batch(
    *("core.step.builder.StepBuilder", "core.configuration.annotation.StepBuilderFactory"),
    *(f"core.step.builder.{kind}StepBuilder" for kind in ("Simple", "Tasklet", "FaultTolerant", "ChunkOriented")),
    *(f"integration.partition.RemotePartitioning{kind}StepBuilderFactory" for kind in ("Manager", "Worker")),
    *(f"integration.chunk.RemoteChunking{kind}" for kind in ("ManagerStepBuilderFactory", "WorkerBuilder")),
)
_BUILT = _in_batch("core.Job", "core.job.Job", "core.Step", "core.step.Step")
_TAKING_STEPS = ("start", "next", "flow", "from", "to", "add", "step", "job", "stopAndRestart")
# A composite reader, processor or writer is given its parts by these, or by its constructor.
_WRAPPING = (ids.CONSTRUCTOR_NAME, "delegate", "delegates", "setDelegate", "setDelegates", "of", "asList", "add")
_MOST_LEVELS = 12

_Part = tuple[Handler, str, str]  # These are a handler, its role and the name of its step.


def _find(code: Code) -> Iterator[Finding]:
    search, placed = _Search(code), set[tuple[str, int]]()
    paths = files_naming(code, (*_JOB_BUILDERS, *_STEP_BUILDERS))
    # A file may get its builders from another, and then names only what they build.
    paths = sorted({*paths, *files_naming(code, _BUILT)}) if paths else []
    ends = list(calls_in(code, paths, ("build",)))
    for builders, noun in ((_JOB_BUILDERS, "job"), (_STEP_BUILDERS, "step")):
        built = [each for end in ends for each in search.built_by(end, builders)]
        for name, (handler, role, step) in [each for each in built if each[1][0][:2] not in placed]:
            placed.add(handler[:2])
            note = f"{role} of step {step}" if noun == "job" and step not in ("", shown(UNKNOWN)) else role
            yield from handler.findings(SCHEDULE, f"Batch {noun} {name}", note)
    for role, (types, methods) in _ROLES.items():
        for handler in (each for each in Handlers(code).implementing(types, methods) if each[:2] not in placed):
            yield from handler._replace(provenance=INFERRED).findings(SCHEDULE, f"Batch {role}", "of no known step")


class _Search:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._builders = Builders(code)
        self._injection = self._builders.injection
        self._handlers = Handlers(code)

    def built_by(self, end: Site, builders: tuple[str, ...]) -> list[tuple[str, _Part]]:
        """Return the parts of the job or step that a call builds, each with the name of that."""

        def parts(evaluation: Evaluation, site: Site) -> list[tuple[str, _Part]]:
            chains = (each for each in self._builders.chains_to(evaluation, site) if is_on(self._code, each, builders))
            named = [(_name_of(evaluation, each), each) for each in chains]
            return [(name, part) for name, chain in named for part in self._parts(evaluation, chain, set())]

        return [each for _, found in self._code.origins(end, parts) for each in found]

    def _parts(self, outer: Evaluation, chain: Chain, seen: set[object]) -> Iterator[_Part]:
        step = _name_of(outer, chain) if is_on(self._code, chain, _STEP_BUILDERS) else ""
        for site in (each for each in chain if each.call.arguments and _key_of(each) not in seen):
            seen.add(_key_of(site))
            # Each call has its own count of steps, or a long job would lose its last ones.
            evaluation, name, arguments = self._code.evaluation(), site.call.name, site.arguments
            evaluation.open_members = outer.open_members
            steps = arguments if name in _TAKING_STEPS else []
            if name == "partitioner" and len(arguments) > 1:
                # The workers find their step by the name of its bean.
                by_name = self._injection.beans.makers_by_name
                makers = (by_name.get(each, ()) for each in evaluation.texts(arguments.pop(0)))
                steps = [term for found in makers for each in found for term in returned_by(self._code, each)]
            if (role := name.removeprefix("item").lower()) in _ROLES:
                yield from ((each, role, step) for each in self._handed(evaluation, arguments[0], _ROLES[role]))
            for term in steps:
                leaves = self._injection.leaves(evaluation, term)
                deciders = (self._handlers.of(evaluation, leaf, _ROLES["decider"].methods) for leaf in leaves)
                yield from ((each, "decider", "") for found in deciders for each in found)
                for inner in self._builders.chains_of(evaluation, term) if len(site.passed) < _MOST_LEVELS else ():
                    yield from self._parts(evaluation, inner, seen)

    def _handed(self, evaluation: Evaluation, term: Term, role: _Role, level: int = 0) -> Iterator[Handler]:
        """A library's reader or writer may wrap those of the project."""
        for leaf in self._injection.leaves(evaluation, term):
            yield from (handlers := self._handlers.of(evaluation, leaf, role.methods))
            site = evaluation.site_of(leaf)
            if handlers or not site or level > _MOST_LEVELS:
                continue
            calls = [each for chain in self._builders.chains_to(evaluation, site) for each in chain]
            calls += self._builders.calls_on_variable(leaf)
            yield from self._adapted(evaluation, {each.call.name: each.argument(0) for each in calls})
            for call in calls:
                # The constructor of any other class may take a lambda for another purpose.
                is_list = call.call.name != ids.CONSTRUCTOR_NAME or name_of(call).startswith(("Composite", "Array"))
                for inner in call.arguments if call.call.name in _WRAPPING else ():
                    if is_list or self._code.hierarchy.is_one_of(split_type(inner.type)[0], role.types):
                        yield from self._handed(evaluation, inner, role, level + 1)

    def _adapted(self, evaluation: Evaluation, given: dict[str, Term]) -> Iterator[Handler]:
        """An adapter calls a method of any object by its name."""
        if given.keys() >= {"setTargetObject", "setTargetMethod"}:
            for leaf in self._injection.leaves(evaluation, given["setTargetObject"]):
                yield from self._handlers.of(evaluation, leaf, evaluation.texts(given["setTargetMethod"]))


def _key_of(site: Site) -> object:
    """A helper's call counts once for each call of the helper, as long as it was given something."""
    giver = site.passed.get(site.call.source)
    return id(site.call), id(giver.call) if giver and giver.call.arguments else 0


def _name_of(evaluation: Evaluation, chain: Chain) -> str:
    """The first call takes the name. Many projects keep their names in an enum."""
    names: list[str] = []
    first = chain[0]
    if simple_name(first.argument(0).type) == "JobRepository":  # Since version 6, the bean's name then serves.
        return ids.member_name(first.call.source)
    for leaf in evaluation.leaves(first.argument(0)) if first.call.name in (ids.CONSTRUCTOR_NAME, "get") else ():
        site = evaluation.site_of(leaf)
        constants = _constants(evaluation, site.receiver) if site and site.call.name in ("name", "toString") else []
        names += constants or evaluation.texts(leaf)
    return shown(", ".join(dict.fromkeys(names)) or UNKNOWN)


def _constants(evaluation: Evaluation, term: Term) -> list[str]:
    """An enum constant is followed to the call that creates it, whose member is the constant's initializer."""
    sites = ((leaf, evaluation.site_of(leaf)) for leaf in evaluation.leaves(term))
    names = (
        ids.member_key(ids.field_of_initializer(site.call.source)) if site else constant_name(leaf.value)
        for leaf, site in sites
    )
    return list(filter(None, names))


BATCH = Family("batch", _find)
