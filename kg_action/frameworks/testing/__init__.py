"""What test runners and test libraries run, create and stub."""
