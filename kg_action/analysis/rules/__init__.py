"""Find what breaks the project's `[[rules]]`, and which of that a change added."""
