"""The one set of rules. Each gives rows for one file, and reads all else through the store, which notes its keys.

units          applies them all, and is the way in
references     says what each name in the file leads to
declarations   says what else makes a declaration run, an object exist or a class be initialized
conventions    says what frameworks and test runners do with the file's declarations
"""
