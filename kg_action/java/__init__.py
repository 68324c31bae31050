"""Read Java, and bind its names as javac does. "JLS" is the Java Language Specification.

Imports point down this list, and each package maps its own modules:

resolver    resolves one file, and is the way in
walk        visits every name of a class, in the scope where it stands
binding     decides what one name means, and records a reference for it
rules       relates types, infers type arguments, and chooses among overloads
model       holds types and symbols, in a table that records what it is asked
syntax      turns a file's bytes into a typed tree

Invariant: a file's result depends on the sources alone, never on what was resolved before it.
"""

# This rises whenever the same sources would give another graph. tests/graph/test_revision.py holds us to it.
EXTRACTOR_REVISION = 3

# The problem of a file that gives no nodes at all starts with these words.
NOT_READ = "not read: "
