"""Select the tests that can run some code, by the reading of the graph that must miss nothing."""
