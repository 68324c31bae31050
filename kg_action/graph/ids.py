"""Take ids apart. docs/graph-format.md has the grammar.

shop.Cart.Line                            a type
shop.Cart@web/src/shop/Cart.java          one of two types with that qualified name
shop.Cart#total(List,int...)              a method
shop.Cart#total                           a field, which only the index knows
shop.Cart#<init>(int)                     a constructor
shop.Cart#TAX=  #static{}  #{}            a field's initializer, the static blocks, the instance blocks
shop.Cart#total()/Helper                  a local class
shop.Cart#total()/new-Runnable~2#run()    a method of the second anonymous Runnable in total()
shop.Orders#save(?)                       inherited from a library: a target of calls, but no declared node
"""

from kg_action.graph.flags import ANONYMOUS, LOCAL
from kg_action.graph.model import CONSTRUCTOR, FIELD, INITIALIZER, METHOD, Node

CONSTRUCTOR_NAME = "<init>"
STATIC_BLOCK = "static{}"
INSTANCE_BLOCK = "{}"
ANONYMOUS_PREFIX = "new-"
LIBRARY_PARAMETERS = "(?)"


def type_node(type_id: str, kind: str, file: str, line: int = 0, owner: str = "") -> Node:
    """Make a node for a type of which little more than its id is known, as in a graph file."""
    name, around = type_name(type_id), enclosing_member(type_id)
    flags = (LOCAL if around else 0) | (ANONYMOUS if name.startswith("new ") else 0)
    return Node(type_id, kind, name, file, line, 0, 0, flags, owner or around or "")


def member_node(member_id: str, file: str, line: int = 0) -> Node:
    owner, _, key = member_id.rpartition("#")
    flags, parameters = LOCAL if "#" in owner else 0, tuple(parameter_types(member_id))
    return Node(member_id, member_kind(key), member_name(member_id), file, line, 0, 0, flags, owner, parameters)


def is_member(node_id: str) -> bool:
    _, mark, tail = node_id.rpartition("#")
    return bool(mark) and "/" not in tail


def is_in_member(node_id: str) -> bool:
    """Say whether an id is a member's, or that of anything inside one."""
    return "#" in node_id


def is_within(node_id: str, whole: Node) -> bool:
    """Say whether an id is the declaration's, or that of a member or a local class in it. Member types are not."""
    own = initializer_of(whole.id) if whole.kind == FIELD else whole.id
    return node_id == own or node_id.startswith(own + ("#" if whole.is_type else "/"))


def field_of_initializer(initializer_id: str) -> str:
    """Return the id of the field that an initializer gives its value. A block has none."""
    return initializer_id[:-1] if initializer_id.endswith("=") else ""


def initializer_of(field_id: str) -> str:
    return f"{field_id}="


def is_place(node_id: str) -> bool:
    """Say whether an id names a file, or a place in one that is not Java."""
    return node_id.startswith("file:")


def is_copy(node_id: str) -> bool:
    """Say whether several files declare a class of this name."""
    return "@" in node_id


def without_file(node_id: str) -> str:
    """Give the id that a copy has while no other file declares its class."""
    head, mark, tail = node_id.partition("#")
    return head.partition("@")[0] + mark + tail


def is_library_member(node_id: str) -> bool:
    return node_id.endswith(LIBRARY_PARAMETERS)


def owner_of(member_id: str) -> str:
    return member_id.rpartition("#")[0]


def member_key(member_id: str) -> str:
    return member_id.rpartition("#")[2]


def enclosing_member(type_id: str) -> str | None:
    """The member in whose body a local or anonymous class stands."""
    return type_id.rpartition("/")[0] if "#" in type_id else None


def outermost_member(node_id: str) -> str:
    """The member of a named type that a member is, or in which anything else stands."""
    cls, mark, tail = node_id.partition("#")
    return cls + mark + tail.partition("/")[0]


def declaring_type(node_id: str) -> str:
    """The type of which a member or a member type is a part. For any other type, this is the id of no type."""
    if is_member(node_id):
        return owner_of(node_id)
    name, at, location = node_id.partition("@") if "#" not in node_id else (node_id, "", "")
    return name.rpartition(".")[0] + at + location


def named_type(node_id: str) -> str:
    """The id of a type or, for anything inside a member, that of the named type around it."""
    return node_id.partition("#")[0]


def qualified_name(node_id: str) -> str:
    """The name of the type, or for anything inside a member, of the named type around it."""
    return node_id.partition("#")[0].partition("@")[0]


def package_of(node_id: str) -> str:
    """An id does not say where its package ends, so this goes by the first name that starts with a capital."""
    parts = qualified_name(node_id).split(".")
    first_type = next((place for place, part in enumerate(parts) if part[:1].isupper()), len(parts) - 1)
    return ".".join(parts[:first_type])


def member_kind(key: str) -> str:
    if key.startswith(CONSTRUCTOR_NAME):
        return CONSTRUCTOR
    return METHOD if "(" in key else INITIALIZER if key.endswith(("=", "}")) else FIELD


def type_name(type_id: str) -> str:
    name = type_id.rpartition("/")[2] if "#" in type_id else qualified_name(type_id)
    return name.rpartition(".")[2].partition("~")[0].replace(ANONYMOUS_PREFIX, "new ")


def member_name(member_id: str) -> str:
    owner, _, key = member_id.rpartition("#")
    name = key.partition("(")[0].partition("=")[0]
    return type_name(owner) if name == CONSTRUCTOR_NAME else name


def parameter_types(member_id: str) -> list[str]:
    listed = member_key(member_id).partition("(")[2].partition(")")[0]
    return listed.split(",") if listed else []
