"""The one set of rules. Each gives rows for one file, and reads all else through the store, which notes its keys.

units          applies them all, and is the way in
references     says what each name in the file leads to
declarations   says what else makes a declaration run, an object exist or a class be initialized
conventions    says what frameworks and test runners do with the file's declarations

The rest give rows for safety alone. By them, code that we cannot see may run whatever is handed to it.

unseen         says where the file runs such code
handing        says which classes it hands to that
strings        says which classes and members its strings name, as `names` finds them
resources      says the same of a file that is not Java
discovery      says how else such code may come to know of a class
creation       says what it may make once it knows of one
exposure       says what it may do with a class and its objects
whole          gives the rows that belong to no file
"""
