"""Find who reads each configuration key, and which files set it. No value leaves `files`, other than as a hash."""
