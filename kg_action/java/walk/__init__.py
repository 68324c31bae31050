"""Visit every name of a class once, in the scope where it stands.

Java's grammar is recursive, so these modules import each other. That is the only import cycle in the resolver.

classes             walks declarations, and makes their nodes (JLS 8, 9)
inheritance         records what a class or a lambda extends, overrides and implements
statements          walks statements, and scopes their variables (JLS 14)
expressions         gives the value of any expression (JLS 15)
chains              follows names, fields, calls and array accesses (JLS 6.5.2, 15.10 to 15.12)
creation            walks `new`, `this(...)` and `super(...)` (JLS 15.9, 8.8.7)
operators           walks operators, and scopes the pattern variables of conditions (JLS 15.14 to 15.25)
lambdas             walks a lambda once its parameter types are known (JLS 15.27)
method_references   binds a method reference once its target is known (JLS 15.13)
patterns            declares the variables of a pattern (JLS 14.30)
written_types       records the names in types and annotations (JLS 6.5.5, 9.7)
"""
