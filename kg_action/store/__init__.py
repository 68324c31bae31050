"""Look things up in the records of one build. Every look-up notes its keys, so that an edit can say what it outdates.

store           finds declarations and references, and is the way in
hierarchy       relates types and methods to those above and below them
dispatch        says which calls may run a method
files           holds the unpacked parts of one record
flows           says where each value of one file goes next
postings        lists the files that mention a key
reads           notes the keys that some work has read
saved           keeps what was worked out from a build, and says what has changed since
layouts         gives the project's modules
resources       lists the files that may name classes, and says when one has changed
text_search     finds the files that hold some words
graph_records   makes records of a graph file
sources         reads the text of files, to show it or to search what is not Java
"""
