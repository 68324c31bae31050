"""Work out paths, changes, tests and doubts. Data goes in and data comes out."""
