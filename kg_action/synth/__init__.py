"""A seeded, compilable Java repository whose call edges are known without a compiler."""
