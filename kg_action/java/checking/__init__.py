"""Find what the compiler would refuse. The resolver takes code to compile, and this watches where that cannot be so.

Invariant: code that compiles has no sure flaw. Whatever a library, a generator or an unknown type could explain passes.
Type arguments are compared only where they are final classes, and their number is not checked.

checker       watches a walk
conversions   says whether a value may fit a type (JLS 5)
calls         checks a call against the method that was chosen for it (JLS 15.12.3)
bodies        checks a method's body against its head (JLS 8.4.7, 11.2)
classes       checks a class against its supertypes (JLS 8.1.1.1, 8.4.8.3)
"""
