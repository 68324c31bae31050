"""Read the files that describe a project."""
