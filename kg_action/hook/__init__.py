"""The gate at a terminal: `check`, and the git hooks. Start-up time counts here, so imports stay light."""
