"""Link the records of a build into one graph of integers, by one set of rules.

linker          keeps the graph up to date, and is the way in
facts           names what can happen in a run, and the ways in which one fact leads to another
rules/          give each file's rows: for its references, its declarations, and what frameworks do with those
workers         applies the rules to many files, in several processes
rows            gathers the rows of one file
graph           holds all rows, indexed both ways
replacing       puts new rows of some files in the place of their old ones
solver          works out in which test classes' runs each fact holds
withdrawing     finds what is in doubt once rows are removed

Invariant: a graph that was brought up to date gives the same answers as one that was linked from nothing.
"""
