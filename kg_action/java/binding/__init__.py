"""Decide what one name means where it stands, and record a reference for it. Only `describing` reads syntax.

calls            finds the class in which to look for a method (JLS 15.12.1)
fields           finds the variable or field that a name means (JLS 6.5.6, 15.11)
implicit_calls   records the calls that the compiler or Lombok adds
lombok_calls     binds calls through @Delegate and to an @ExtensionMethod
libraries        says what can still be known of a call into a library
invocation       selects a call's method, and gives the call's type (JLS 15.12.2, 15.12.3)
recording        makes the references, with one for each plausible copy of a class
describing       watches a walk, and describes annotations and values for frameworks
scope            holds the variables and classes around a name (JLS 6.3)
"""
