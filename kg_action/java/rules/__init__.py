"""Java's rules about types and methods. They know nothing of syntax, scopes or references.

overrides     says which methods a class overrides (JLS 8.4.8.1)
overloads     chooses among overloads (JLS 15.12.2)
guesses       narrows the overloads that a library's types leave open, by convention and not by rule
specificity   compares two applicable methods (JLS 15.12.2.5)
access        leaves out the methods that a caller may not see (JLS 6.6)
functions     gives the function type of a functional interface (JLS 9.9)
signatures    gives a method's types at one call (JLS 15.12.2.6)
inference     works out type arguments that nobody wrote (JLS 18)
joins         gives the type that several values share (JLS 4.10.4, 5.6)
subtyping     relates two types (JLS 4.10, 5)
"""
