"""Source bytes -> plain data. A file's summary depends on that file alone."""
