"""Find the entry points to which nothing in the project leads: schedules and lifecycle methods."""

from collections.abc import Iterator
from typing import NamedTuple

from kg_action.frameworks.container.beans import BEAN, Beans
from kg_action.frameworks.findings import EntryPoint, Family, Finding
from kg_action.frameworks.values.annotations import Use
from kg_action.frameworks.values.classes import in_jakarta
from kg_action.frameworks.values.code import Code
from kg_action.graph import ids
from kg_action.graph.flags import PRIVATE
from kg_action.graph.model import METHOD
from kg_action.settings import LIFECYCLE, MESSAGE, SCHEDULE

_KIND_OF_ANNOTATION = {
    "org.springframework.scheduling.annotation.Scheduled": SCHEDULE,
    "io.quarkus.scheduler.Scheduled": SCHEDULE,
    "io.micronaut.scheduling.annotation.Scheduled": SCHEDULE,
    "com.xxl.job.core.handler.annotation.XxlJob": SCHEDULE,
    **dict.fromkeys(in_jakarta("ejb.Schedule", "ejb.Timeout"), SCHEDULE),
    **dict.fromkeys((*BEAN, *in_jakarta("annotation.PostConstruct", "annotation.PreDestroy")), LIFECYCLE),
}


class _Callback(NamedTuple):
    kind: str
    types: tuple[str, ...]
    methods: dict[str, int]  # Each name has its number of parameters.


_CALLBACKS = (
    _Callback(LIFECYCLE, ("org.springframework.beans.factory.InitializingBean",), {"afterPropertiesSet": 0}),
    _Callback(LIFECYCLE, ("org.springframework.beans.factory.DisposableBean",), {"destroy": 0}),
    _Callback(
        LIFECYCLE, ("org.springframework.beans.factory.SmartInitializingSingleton",), {"afterSingletonsInstantiated": 0}
    ),
    _Callback(LIFECYCLE, ("org.springframework.boot.CommandLineRunner",), {"run": 1}),
    _Callback(LIFECYCLE, ("org.springframework.boot.ApplicationRunner",), {"run": 1}),
    _Callback(
        LIFECYCLE,
        ("org.springframework.context.Lifecycle", "org.springframework.context.SmartLifecycle"),
        {"start": 0, "stop": 0},
    ),
    _Callback(
        LIFECYCLE, in_jakarta("servlet.ServletContextListener"), {"contextInitialized": 1, "contextDestroyed": 1}
    ),
    _Callback(SCHEDULE, ("org.quartz.Job",), {"execute": 1}),
    _Callback(SCHEDULE, ("org.springframework.scheduling.quartz.QuartzJobBean",), {"executeInternal": 1}),
    _Callback(
        MESSAGE, (*in_jakarta("jms.MessageListener"), "org.springframework.amqp.core.MessageListener"), {"onMessage": 1}
    ),
    _Callback(MESSAGE, ("org.apache.rocketmq.spring.core.RocketMQListener",), {"onMessage": 1}),
)
_PARAMETERS_OF_MAIN = (("String[]",), ("String...",), ())


def _find(code: Code) -> Iterator[Finding]:
    annotations, beans = tuple(_KIND_OF_ANNOTATION), Beans(code)
    for method in code.annotated_methods(annotations):
        for use in code.annotations.nearest(code.declarations_of(method), annotations):
            yield beans.entry_point(method, _KIND_OF_ANNOTATION[use.name], trigger_of(code, use), use.name)
    for kind, types, methods in _CALLBACKS:
        for method in (each for name, arity in methods.items() for each in code.overrides(types, name, arity)):
            yield EntryPoint(method.id, kind, f"{ids.type_name(types[0])}.{method.name}")
    for method in code.store.named("main"):
        has_its_head = method.kind == METHOD and method.parameters in _PARAMETERS_OF_MAIN and not method.flags & PRIVATE
        if has_its_head and code.store.described(method.id).type == "void":
            yield EntryPoint(method.id, LIFECYCLE, "main")


def trigger_of(code: Code, use: Use) -> str:
    arguments = (
        code.spelt(term) if name == "value" else f"{name}={code.spelt(term)}" for name, term in use.elements.items()
    )
    return " ".join((use.label, *arguments))


JOBS = Family(
    "jobs", _find, tuple(_KIND_OF_ANNOTATION), ("main", *(name for each in _CALLBACKS for name in each.methods))
)
