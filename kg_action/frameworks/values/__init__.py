"""What the rules of every framework read: annotations, classes, and the values that code passes."""
