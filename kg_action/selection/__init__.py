"""Select the tests that can run a symbol, by rapid type analysis for each test class.

causes     says what makes a member run, or an object exist, one step away
coarse     says the same more cheaply, for a large project
solver     works out which test classes reach each of those
selector   follows the ways from a symbol back to its tests, nearest first
plan       spells a selection as arguments for Maven and Gradle
"""
