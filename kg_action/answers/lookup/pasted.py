"""Read a symbol as the JVM and its tools print it: a stack frame, a binary name, or a descriptor."""

import re
from typing import NamedTuple

# A frame may start with a class loader and a module, and loggers add the jar after it.
_FRAME = re.compile(
    r"(?:at\s+)?(?:[^\s/(]*/){0,2}(?P<cls>[^\s/(]+)\.(?P<method>[^\s.(]+)"
    r"\((?:(?P<file>[^\s():]+\.java)(?::(?P<line>\d{1,9}))?|Native Method|Unknown Source|<generated>)\).*"
)
_DESCRIPTOR = re.compile(
    r"(?P<member>[^(]+?):?\((?P<parameters>(?:\[*+(?:[BCDFIJSZ]|L[^;()]++;))*+)\)\[*+(?:[BCDFIJSVZ]|L[^;]++;?)"
)
_SIGNATURE = re.compile(r"<(?P<cls>[\w.$]+): [\w.$\[\]]+ (?P<member>[\w$<>]+(?:\([^()]*\))?)>")  # Soot prints these.
_PARAMETER = re.compile(r"(\[*)(?:([BCDFIJSZ])|L([^;]+);)")
_PRIMITIVES = dict(zip("BCDFIJSZ", ("byte", "char", "double", "float", "int", "long", "short", "boolean"), strict=True))
_LAMBDA = re.compile(r"lambda\$(.+?)(?:\$[0-9a-f]+)+")
_PROXY_SUFFIX = re.compile(r"\$\$.*|\$(?:HibernateProxy|MockitoMock)\$.*")  # A proxy is named after the class it wraps.
_ANONYMOUS = re.compile(r"(?P<outer>[^#(]+?)\$(?P<number>\d{1,6})(?:[.#](?P<member>.+))?")


class Frame(NamedTuple):
    cls: str  # This is the binary name.
    method: str  # For a lambda this is the method around it.
    path: str | None  # This is the end of the file's path, if the frame has a line in it.
    line: int

    @property
    def symbol(self) -> str:
        return f"{self.cls}#{self.method}"


class Anonymous(NamedTuple):
    outer: str
    number: int
    member: str | None


def parse_frame(symbol: str) -> Frame | None:
    match = _FRAME.fullmatch(symbol)
    if match is None:
        return None
    cls, method = _PROXY_SUFFIX.sub("", match["cls"]), _source_name(match["method"])
    folder = cls.rpartition(".")[0].replace(".", "/")
    path = f"{folder}/{match['file']}".lstrip("/") if match["line"] else None
    return Frame(cls, method, path, int(match["line"] or 0))


def parse_anonymous(symbol: str) -> Anonymous | None:
    match = _ANONYMOUS.fullmatch(symbol)
    return Anonymous(match["outer"], int(match["number"]), match["member"]) if match else None


def in_source_form(symbol: str) -> str:
    """Respell `shop/Cart.add:(I[Lshop/Item;)V` or `Lshop/Cart;` as a programmer would. Leave anything else alone."""
    if match := _SIGNATURE.fullmatch(symbol):
        return f"{match['cls']}#{match['member']}"
    if match := _DESCRIPTOR.fullmatch(symbol):
        types = (
            (_PRIMITIVES.get(primitive) or re.split(r"[/$]", cls)[-1]) + "[]" * len(brackets)
            for brackets, primitive, cls in _PARAMETER.findall(match["parameters"])
        )
        member = re.sub(r"\AL([^;]+);(?:->)?\.?", r"\1.", match["member"]).replace('"', "")
        return f"{member.replace('/', '.')}({','.join(types)})"
    if re.fullmatch(r"[\w$]+(?:/[\w$]+)+(?:[.#][\w$<>]+)?", symbol):
        return symbol.removeprefix("L" if re.match("L[a-z]+/", symbol) else "").removesuffix(".class").replace("/", ".")
    lambda_name = _LAMBDA.search(symbol)
    return symbol[: lambda_name.start()] + _source_name(symbol[lambda_name.start() :]) if lambda_name else symbol


def _source_name(method: str) -> str:
    match = _LAMBDA.fullmatch(method)
    return {"new": "<init>", "static": "<clinit>"}.get(match[1], match[1]) if match else method
