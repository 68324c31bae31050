"""The call graph as data: its model, ids, file format and differences. Knows nothing of Java syntax or git."""
