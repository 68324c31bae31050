"""The modifiers of a declaration, as bits. scripts/JdkIndex.java writes the same numbers."""

PUBLIC = 1
PROTECTED = 2
PRIVATE = 4
STATIC = 8
FINAL = 16
ABSTRACT = 32
VARARGS = 64
IMPLICIT = 128  # The compiler or Lombok makes the declaration, and nobody wrote it.
TRANSIENT = 256
DELEGATE = 512  # Lombok's @Delegate passes calls on to this field, or to this method's result.
CONSTANT = 1024  # The compiler copies the field's value, so reading it initializes no class.
LOCAL = 2048  # The declaration stands inside a member, as a local class and its members do.
ANONYMOUS = 4096

ACCESS = PUBLIC | PROTECTED | PRIVATE
