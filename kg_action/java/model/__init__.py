"""Types, symbols, and the symbol table. A declaration's names are resolved when something first asks for them.

table           answers every question about members, and records it as a dependency of the file that asks
dependencies    turns those records into keys, and a file's declarations into fingerprints
members         works out what a class inherits (JLS 8.2 to 8.4)
declarers       finds the ancestors that declare a member of some name
overload_sets   finds the few of many overloads that could take some arguments
declared        holds the classes, methods and fields that have a declaration (JLS 8, 9)
type_scopes     gives a written type its meaning (JLS 6.5.5)
file_names      finds a class through a file's package and imports (JLS 6.4, 7.5)
class_table     finds a class by its qualified name, and makes intersections
copies          chooses among the files that declare one qualified name
jdk             reads the JDK's signatures
unknowns        defines what we know of a value that comes from a library
types           defines types, and the part of a class that they need (JLS 4)
member_classes  holds a class's member classes by name, sharing those that it inherits (JLS 8.5)
traversal       orders classes after their supertypes
lazy            computes an attribute on first use
"""
