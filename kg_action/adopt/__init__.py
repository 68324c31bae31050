"""`init`: set a repository up. Every step plans an edit; nothing is written until all of them are known to be sound."""
