"""Projects that grow in one dimension only. Each has a method `Hub.go`, and a file `Hub.java` in which to edit it."""

from collections.abc import Callable

Files = dict[str, str]


def each(count: int, text: str, separator: str = "\n") -> str:
    """Repeat a text, with $N standing for its number and $P for the number before."""
    return separator.join(numbered(text, number) for number in range(1, count + 1))


def numbered(text: str, number: int) -> str:
    return text.replace("$N", str(number)).replace("$P", str(number - 1))


def files(count: int, path: str, text: str) -> Files:
    return {numbered(path, number): numbered(text, number) for number in range(1, count + 1)}


def hub(members: str = "", header: str = "") -> Files:
    return {"Hub.java": f"{header}\nclass Hub {{\nstatic int go() {{ return 1; }}\n{members}\n}}"}


def body(statements: str) -> Files:
    return hub(f"void run(Object value) {{\n{statements}\n}}")


def chain(count: int, first: str, link: str) -> Files:
    return hub() | {"C0.java": first} | files(count, "C$N.java", link)


def tested(count: int, code: str, test: str, *packages: str) -> Files:
    """Give each class a test that starts the application. The packages are Spring's."""
    imports = "".join(f"import org.springframework.{package}.*;" for package in ("boot.test.context", *packages))
    return (
        hub()
        | files(count, "src/main/java/C$N.java", imports + code)
        | files(
            count, "src/test/java/C$NTest.java", f"{imports} @SpringBootTest class C$NTest {{ @org.junit.Test {test} }}"
        )
    )


SHAPES: dict[str, Callable[[int], Files]] = {
    "files": lambda n: tested(n, "class C$N { void m() { Hub.go(); } }", "void t() { new C$N().m(); }"),
    "routes": lambda n: tested(
        n,
        '@RestController class C$N { @GetMapping("/r$N/{id}") void on() { Hub.go(); } }',
        'void t(MockMvc mvc) { mvc.perform(MockMvcRequestBuilders.get("/r$N/7")); }',
        "web.bind.annotation",
        "test.web.servlet",
        "test.web.servlet.request",
    ),
    "listeners": lambda n: tested(
        n,
        "class E$N {} @Component class C$N { @EventListener void on(E$N event) { Hub.go(); } }",
        "void t(ApplicationEventPublisher events) { events.publishEvent(new E$N()); }",
        "stereotype",
        "context",
        "context.event",
    ),
    "changed methods": lambda n: (
        hub(each(n, "static int m$N() { return 1 + go(); }"))
        | files(n, "src/test/java/C$NTest.java", "class C$NTest { @org.junit.Test void t() { Hub.m$N(); } }")
    ),
    "methods": lambda n: hub(each(n, "void m$N() { go(); m1(); }")),
    "methods on one line": lambda n: hub(each(n, "void m$N() { go(); }", " ")),
    "fields": lambda n: hub(each(n, "int f$N = go() + f1;")),
    "nested classes": lambda n: hub(each(n, "static class N$N { int f() { return go(); } }")),
    "nested subclasses": lambda n: hub(each(n, "static class N$N extends Hub { N$N f() { go(); return null; } }")),
    "private nested subclasses with members": lambda n: hub(
        each(n, "private static class N$N extends Hub { class M$N {} N$N f(M$N m, N1 first) { return null; } }")
    ),
    "nested classes of two interfaces": lambda n: (
        hub(each(n, "static class S$N implements A, B { class M {} void f(A$N a, B$N b, M m) { go(); } }"))
        | {f"{name}.java": f"interface {name} {{ {each(n, f'class {name}$N {{}}')} }}" for name in "AB"}
    ),
    "subclasses in other packages": lambda n: (
        hub()
        | {"p/Api.java": f"package p; public class Api {{ {each(n, 'protected class N$N {} class Hidden$N {}')} }}"}
        | files(n, "p$N/S.java", "package p$N; class S extends p.Api { N$N found; Hidden$N missed; }")
    ),
    "a line of subclasses with member classes": lambda n: chain(
        n,
        "class C0 { class M0 {} }",
        "class C$N extends C$P { class M$N {} private class P$N {} M0 first; M$P last; P$P missed; }",
    ),
    "local classes": lambda n: body(each(n, "class L$N { String f() { go(); return null; } } new L$N().f();")),
    "anonymous classes": lambda n: body(each(n, "new Runnable() { public void run() { go(); } };")),
    "variables and blocks": lambda n: body(each(n, "int v$N = go(); { int inner = v$N; }")),
    "enum constants": lambda n: hub(f"enum E {{ {each(n, 'C$N(go()),')}; E(int v) {{}} }}"),
    "constructors": lambda n: hub(
        each(n, "static class T$N {} Hub(T$N t) { go(); } Hub m$N(T$N t) { return new Hub(t); }")
    ),
    "overloads": lambda n: hub(
        each(n, "static class T$N { void accept(Hub v) { v.visit(this); } } void visit(T$N t) { go(); }")
    ),
    "overloads called with subclasses": lambda n: hub(
        each(n, "static class T$N {} static class S$N extends T$N {} void visit(int d, T$N t) { visit(d, new S$N()); }")
    ),
    "overloads overridden": lambda n: (
        hub(f"interface V {{ {each(n, 'void visit(T$N t);')} }}")
        | {"W.java": f"class W implements Hub.V {{ {each(n, 'public void visit(T$N t) { Hub.go(); }')} }}"}
        | files(n, "T$N.java", "class T$N { void accept(W v) { v.visit(this); } }")
    ),
    "overloads on a library's types": lambda n: hub(
        each(n, "void visit(lib.T$N t) { visit(t); visit(lib.Lib.any()); }")
    ),
    "lombok fields": lambda n: hub(
        f"@Data @Builder static class D {{ {each(n, 'int f$N = go();')} }}", "import lombok.*;"
    ),
    "interfaces of one class": lambda n: (
        hub(f"class All implements {each(n, 'I$N', ',')} {{ public void m() {{ go(); }} }}")
        | files(n, "I$N.java", "interface I$N { void m(); }")
    ),
    "subclasses of one class": lambda n: chain(
        n, "class C0 { void m() {} }", "class C$N extends C0 { void m() { Hub.go(); m(); } }"
    ),
    "subclasses called as their parent": lambda n: chain(
        n, "class C0 { void m() {} }", "class C$N extends C0 { void m() { Hub.go(); } void use(C0 c) { c.m(); } }"
    ),
    "one method called on many interfaces": lambda n: chain(
        n,
        "interface C0 { void m(); }",
        "interface I$N extends C0 {} class C$N implements I$N { public void m() { Hub.go(); ((I$N) null).m(); } }",
    ),
    "wildcard imports": lambda n: (
        hub(each(n, "void m$N() { T$N.f(); Missing$N.f(); }"), each(n, "import p$N.*;"))
        | files(n, "p$N/T$N.java", "package p$N; public class T$N { public static void f() {} }")
    ),
    "static wildcard imports": lambda n: (
        hub(each(n, "int m$N() { f$N(); return V$N; }"), each(n, "import static p.T$N.*;"))
        | files(n, "p/T$N.java", "package p; public class T$N { public static int V$N; public static void f$N() {} }")
    ),
    "static wildcard imports of subclasses": lambda n: (
        hub("N1 first;", each(n, "import static p.Api.N$N.*;"))
        | {"p/Api.java": f"package p; public class Api {{ {each(n, 'public static class N$N extends Api {}')} }}"}
    ),
    "modules that repeat a name": lambda n: (
        hub()
        | files(n, "m$N/src/main/java/p/App.java", "package p; class App { static void run() {} }")
        | files(n, "m$N/src/test/java/p/AppTest.java", "package p; class AppTest { void t() { App.run(); } }")
        | files(n, "other/U$N.java", "package p; class U$N { void t() { App.run(); } }")
    ),
    "syntax errors": lambda n: hub(each(n, "void m$N() { int x = go() go(); }")),
    "a line of calls": lambda n: chain(
        n, "class C0 { static void m() { Hub.go(); } }", "class C$N { static void m() { C$P.m(); } }"
    ),
    "inheritance": lambda n: chain(
        n, "class C0 { void root() { Hub.go(); } }", "class C$N extends C$P { void m$N() { root(); } }"
    ),
    "inheritance with overrides": lambda n: chain(
        n, "class C0<T> { void m(T t) { Hub.go(); } }", "class C$N<T> extends C$P<T> { void m(T t) { super.m(t); } }"
    ),
    "inheritance with fields": lambda n: chain(
        n, "class C0 { int root = Hub.go(); }", "class C$N extends C$P { int f$N = root + f$N; }"
    ),
    "inheritance from a library": lambda n: chain(
        n,
        "class C0 extends lib.Base<C0> { int root = Hub.go(); }",
        "class C$N extends C$P { public void m$N() { hidden().more(); } }",
    ),
    "inheritance of interfaces": lambda n: chain(
        n,
        "interface C0 { default void root() { Hub.go(); } }",
        "interface C$N extends C$P { default void m$N() { root(); } }",
    ),
}
