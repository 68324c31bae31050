"""Say what a pull request changed, and what that reaches."""
