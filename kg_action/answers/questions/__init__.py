"""Each module answers one kind of question, as data."""
