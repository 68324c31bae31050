"""A class finds the member classes that it inherits, however many they are, and keeps no copy of them."""

import random
import tracemalloc

import pytest

from benchmarks.shapes import SHAPES
from tests.java.graphs import build, facts


@pytest.mark.parametrize(("shape", "size"), [("nested subclasses", 350), ("nested classes of two interfaces", 150)])
def test_memory_grows_no_faster_than_the_source(shape, size):
    def peak(classes):
        files = SHAPES[shape](classes)
        tracemalloc.start()
        try:
            build(files, workers=1)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    _, small, large = map(peak, (1, size, 3 * size))
    assert large < 3.5 * small


@pytest.mark.parametrize("seed", range(3))
def test_a_name_means_the_nearest_class_that_is_inherited(seed):
    chance, names = random.Random(seed), [f"N{number}" for number in range(120)]
    files, members, expected = {}, [], set()
    for number in range(14):
        package, is_interface = chance.choice("pq"), number < 4
        here = f"{package}.C{number}"
        superclass = chance.sample(members[4:][-3:], 1) if number > 4 else []
        interfaces = [] if is_interface else chance.sample(members[:4], chance.randrange(3))
        accesses = ["public"] if is_interface else ["public", "protected", "", "private"]
        own = {name: chance.choice(accesses) for name in chance.sample(names, chance.choice([0, 3, 30, 70]))}
        visible = {name: (access, here) for name, access in own.items()}
        for _, inherited in superclass + interfaces:
            for name, (access, owner) in inherited.items():
                if access in ("public", "protected") or (not access and owner[0] == package):
                    visible.setdefault(name, (access, owner))
        members.append((here, visible))
        header = f"package {package}; public {'interface' if is_interface else 'class'} C{number}"
        for word, parents in (("extends", superclass), ("implements", interfaces)):
            header += f" {word} {', '.join(name for name, _ in parents)}" if parents else ""
        nested = "".join(f"{access} static class {name} {{}}" for name, access in own.items())
        uses = "".join(f"new {name}();" for name in names)
        files[f"{package}/C{number}.java"] = f"{header} {{ {nested} static void use() {{ {uses} }} }}"
        expected |= {f"{here}#use() -> {owner}.{name}#<init>()" for name, (_, owner) in visible.items()}
    assert {fact for fact in facts(files) if "#use() ->" in fact} == expected


def test_one_of_many_static_imports_brings_many_inherited_classes():
    nested = "".join(f"public static class N{number} {{}}" for number in range(50))
    imports = "".join(f"import lib{number}.*;" for number in range(20))
    uses = "".join(f"new N{number}();" for number in range(50))
    files = {
        "p/Api.java": f"package p; public class Api {{ {nested} }}",
        "p/Sub.java": "package p; public class Sub extends Api {}",
        "Main.java": f"{imports} import static p.Sub.*; class Main {{ void use() {{ {uses} }} }}",
    }
    assert {f"Main#use() -> p.Api.N{number}#<init>()" for number in range(50)} <= facts(files)
