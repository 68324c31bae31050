"""Turn the bytes of one Java file into a typed syntax tree. `reader.read_source` is the way in.

Invariant: a file's tree depends on that file alone.
"""
