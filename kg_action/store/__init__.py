"""Look-ups over one build: declarations, references, dispatch and text. Frameworks and queries both ask here."""
