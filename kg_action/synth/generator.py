"""Plan the repository: a core module, then feature packages whose services call earlier ones.

The same arguments give the same files, and each file costs the same however many there are.
"""

import itertools
import math
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from kg_action.synth import templates
from kg_action.synth.noise import add_noise
from kg_action.synth.rendering import JavaFile, render

_CORE_TYPES = {role: f"com.example.core.{role}" for role in templates.CORE}
HUB_ID = templates.HUB.replace("$AuditLog", _CORE_TYPES["AuditLog"])

_AREAS = ("billing", "catalog", "identity", "logistics", "payments", "pricing", "search", "support")
_QUALIFIERS = ("Annual", "Bulk", "Draft", "Express", "Foreign", "Guest", "Local", "Partner", "Retail", "Trial")
_NOUNS = ("Account", "Basket", "Claim", "Coupon", "Invoice", "Order", "Parcel", "Quote", "Refund", "Ticket")
_VERBS = ("approve", "archive", "cancel", "estimate", "publish", "reconcile", "renew", "settle", "submit", "validate")
_NEARBY_SERVICES = 20


class _Plan(NamedTuple):
    role: str
    template: str
    types: dict[str, str]
    source_root: str


class _Service(NamedTuple):
    qualified_name: str
    methods: list[str]


def generate(files: int, *, seed: int = 0, noise: bool = False) -> Iterator[JavaFile]:
    # Noise draws from its own generator, so that it leaves the seeded calls as they are.
    noise_random = Random(f"noise {seed}")
    for role, template, types, source_root in itertools.islice(_plans(files, Random(f"calls {seed}")), files):
        text = add_noise(template, role, noise_random) if noise else template
        yield render(text, role=role, types=types, source_root=source_root)


def _plans(files: int, random: Random) -> Iterator[_Plan]:
    for role, template in templates.CORE.items():
        yield _Plan(role, template, _CORE_TYPES, "core/src/main/java")
    features_per_module = max(1, math.isqrt(files // 3))
    entities = [qualifier + noun for qualifier in _QUALIFIERS for noun in _NOUNS]
    random.shuffle(entities)
    services: list[_Service] = []
    for index in itertools.count():
        module = _numbered(list(_AREAS), index // features_per_module)
        yield from _feature(module, _numbered(entities, index), services, random)


def _numbered(names: list[str], index: int) -> str:
    lap, position = divmod(index, len(names))
    return f"{names[position]}{lap + 1}" if lap else names[position]


def _feature(module: str, entity: str, services: list[_Service], random: Random) -> Iterator[_Plan]:
    """One package's files. Its service joins `services`."""
    names = {
        "Entity": entity,
        "Repository": f"{entity}Repository",
        "Journal": "Journal",
        "Service": f"{entity}Service",
        "MemoryRepository": f"InMemory{entity}Repository",
        "Controller": f"{entity}Controller",
        "Test": f"{entity}ServiceTest",
    }
    types = _CORE_TYPES | {role: f"com.example.{module}.{entity.lower()}.{name}" for role, name in names.items()}
    used = dict(zip(("Upstream", "Partner", "Shared"), _dependencies(services, random), strict=False))
    types |= {role: service.qualified_name for role, service in used.items()}
    methods = random.sample(_VERBS, random.randint(2, 6))
    services.append(_Service(types["Service"], methods))
    has_test = random.random() < 0.7

    for role, template in templates.FEATURE.items():
        if role == "Service":
            template = _fill_service(template, methods, used, random)
        template = template.replace("@repository", names["Repository"]).replace("@service", names["Service"])
        if role != "Test" or has_test:
            yield _Plan(role, template, types, f"{module}/src/{'test' if role == 'Test' else 'main'}/java")


def _dependencies(services: list[_Service], random: Random) -> list[_Service]:
    """Two neighbours and one early service, so that a few methods gather many callers, as in real code."""
    if not services:
        return []
    nearby = services[-_NEARBY_SERVICES:]
    popular = services[int(len(services) * random.random() ** 3)]
    chosen = (random.choice(nearby), random.choice(nearby), popular)
    return list({service.qualified_name: service for service in chosen}.values())


def _fill_service(template: str, methods: list[str], used: dict[str, _Service], random: Random) -> str:
    def steps(own_methods: list[str]) -> str:
        chosen = random.sample(templates.STEPS, random.randint(1, 5))
        for role, service in used.items():
            if random.random() < 0.3:
                name = random.choice(service.methods)
                chosen.append(f"total += {role.lower()}.{name}(id);  //> ${role}#{name}(String)")
        if own_methods:
            name = random.choice(own_methods)
            chosen.append(f"total += {name}(id);  //> $Service#{name}(String)")
        return "\n".join(" " * 8 + step for step in chosen)

    bodies = [
        templates.SERVICE_METHOD.replace("@name", name).replace("@steps", steps(methods[position + 1 :]))
        for position, name in enumerate(methods)
    ]
    fields = "".join(f"    private ${role} {role.lower()};\n" for role in used)
    return (
        template.replace("@fields\n", fields).replace("@steps", steps(methods)).replace("@methods", "\n".join(bodies))
    )
