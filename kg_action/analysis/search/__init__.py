"""Find declarations by plain words. Each module uses only those above it.

words       text -> terms, which are the stems of its words
synonyms    the words that stand for one another
question    typed words -> the terms to look for, with their synonyms
passages    a source file -> the comments, strings and code of each declaration
entries     those -> an entry for each declaration, which gives each of its terms a level
database    the entries in SQLite, with an FTS5 index of their terms
exactness   a question and an entry -> whether its very name or message was typed
ranking     a question and the database -> the best entries
quotes      a question and an entry -> the words that show why it fits
index       the database of a view, kept up to date
"""
