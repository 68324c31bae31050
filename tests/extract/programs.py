"""Small random Java programs over a tiny vocabulary, so that almost any edit changes what some other file means.

They need not compile: an incremental build must equal a cold one for any text.
"""

from dataclasses import dataclass, field, replace

PACKAGES = ("a", "b")
CLASSES = ("Cart", "Item", "Till", "Part", "List")
METHODS = ("pay", "get", "each")
FIELDS = ("next", "Item")
ROOTS = ("core/src/main/java", "web/src/main/java", "web/src/test/java", "web/src/test/resources", "app/src/main/java")
# The project declares a class that the JDK's own signatures mention.
IN_THE_JDK = ("org.w3c.dom", "Element")

# These never change, and each asks so little that only the right dependency gets it resolved again.
BYSTANDERS = {
    "Dom.java": """class Dom {
        void take(Object o) {} void take(Runnable r) {} void f(org.w3c.dom.Document d) { take(d.getDocumentElement()); }
    }""",
    "DomCalls.java": "class DomCalls { void f(org.w3c.dom.Document d) { d.getDocumentElement().pay(); } }",
    "Modular.java": "import module shop; class Modular { Cart cart; Till till; }",
    **{
        f"On{name}.java": f"""import a.*; import b.*;
            class On{name} {{ void f(Object x) {{ if (x instanceof {name}(var u)) u.pay(); }} }}"""
        for name in CLASSES
    },
}


@dataclass(frozen=True)
class Source:
    package: str
    name: str
    kind: str = "class"
    imports: tuple[str, ...] = ()
    supertypes: str = ""
    members: tuple[str, ...] = ()
    comment: str = field(default="")

    def __str__(self):
        imports = "".join(f"import {each};\n" for each in self.imports)
        members = "".join(f"  {member}\n" for member in self.members)
        header = f"public {self.kind} {self.name}<T> {self.supertypes}"
        return f"package {self.package};\n{imports}{self.comment}{header} {{\n{members}}}\n"


def some_type(chance):
    name = chance.choice(CLASSES)
    other = chance.choice(CLASSES)
    plain = (name, name, f"{name}<{other}>", f"{name}<{other}>", f"{chance.choice(PACKAGES)}.{name}", f"{name}.{other}")
    return chance.choice((*plain, "T", "String", "Object", f"java.util.List<{name}>"))


def some_expression(chance, depth=0):
    heads = ("x", "x", "this", chance.choice(FIELDS), chance.choice(CLASSES), f"new {chance.choice(CLASSES)}<>()")
    heads += (f"(x instanceof {chance.choice(CLASSES)}(var u) ? u : null)",)
    text = chance.choice((*heads, f"{chance.choice(METHODS)}()", f"new {some_type(chance)}(x)"))
    for _ in range(chance.randrange(3 - depth)):
        arguments = ["", "", "1", "x", '""']
        if depth < 2:
            nested = some_expression(chance, depth + 1)
            arguments += [nested, f"y -> y.{chance.choice(METHODS)}()", f"{chance.choice(CLASSES)}::get"]
        text += f".{chance.choice(METHODS)}({chance.choice(arguments)})" if chance.random() < 0.8 else ".next"
    return text


def some_member(chance, owner):
    modifiers = chance.choice(("public", "public", "public", "public static", "private", ""))
    name = chance.choice(METHODS)
    parameter = chance.choice(("", "int n", f"{some_type(chance)} x", f"{some_type(chance)} x"))
    body = " ".join(f"v = {some_expression(chance)};" for _ in range(3))
    return chance.choice(
        [f"{modifiers} {some_type(chance)} {name}({parameter}) {{ {body} }}"] * 5
        + [
            f"public abstract {some_type(chance)} {name}({parameter});",
            f"{modifiers} {some_type(chance)} {chance.choice(FIELDS)} = {some_expression(chance)};",
            f"public {owner}({parameter}) {{ {body} }}",
            f"{modifiers} class {chance.choice(CLASSES)} {some_supertypes(chance)} {{ public T {name}() {{ }} }}",
            f"Object made = new {some_type(chance)}() {{ public Object {name}({parameter}) {{ {body} }} }};",
        ]
    )


def some_supertypes(chance):
    one, two = some_type(chance), some_type(chance)
    return chance.choice(
        ("", f"extends {one}", f"extends {one}", f"extends {one} implements {two}", "implements Runnable")
    )


def some_imports(chance):
    name = f"{chance.choice(PACKAGES)}.{chance.choice(CLASSES)}"
    choices = ("a.*", "b.*", "java.util.*", name, f"static {name}.*", f"static {name}.{chance.choice(METHODS)}")
    return tuple(chance.sample((*choices, "module shop"), chance.randrange(4)))


def some_module(chance):
    return f"module shop {{ exports {chance.choice(PACKAGES)}; }}"


def some_source(chance, package=None, name=None):
    package, name = package or chance.choice(PACKAGES), name or chance.choice(CLASSES)
    members = tuple(some_member(chance, name) for _ in range(chance.randrange(1, 6)))
    if chance.random() < 0.25:
        single = f"{some_type(chance)} {chance.choice(METHODS)}({some_type(chance)} x);"
        return Source(package, name, "interface", some_imports(chance), "", (single,))
    return Source(package, name, "class", some_imports(chance), some_supertypes(chance), members)


def some_path(chance, source):
    return f"{chance.choice(ROOTS)}/{source.package}/{source.name}.java"


def edited(chance, source):
    """One of: a comment, a new overload or member, one fewer, another body and return type, supertype, or imports."""
    members = list(source.members)
    position = chance.randrange(len(members) + 1)
    new = some_member(chance, source.name)
    return chance.choice(
        (
            replace(source, comment=source.comment + "// Note\n"),
            replace(source, members=(*members, new)),
            replace(source, members=(*members[:position], *members[position + 1 :])),
            replace(source, members=(*members[:position], new, *members[position + 1 :])),
            replace(source, supertypes=some_supertypes(chance) if source.kind == "class" else "extends Till<T>"),
            replace(source, imports=some_imports(chance)),
        )
    )
