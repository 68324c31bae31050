"""Bind calls as javac does, following the Java Language Specification (JLS) chapter by chapter.

types, symbols        JLS 4, 8, 9    what a type and a declaration are
index, jdk, names     JLS 6, 7       where a type's name leads
members, overrides    JLS 8.2, 8.4.8 what a class inherits and overrides
subtyping, bounds     JLS 4.10, 5    how types relate
inference             JLS 18         type arguments that nobody wrote
overloads             JLS 15.12.2    which method a call means
classes, statements, expressions, calls, creation, lambdas, method_references    JLS 8, 14, 15    the walk
libraries             what can still be said when a type is not ours and not the JDK's
dependencies          which edits elsewhere could change a file's result

Invariant: a file's result depends on the sources alone, never on what was resolved before it.
"""
