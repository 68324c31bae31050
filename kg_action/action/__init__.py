"""The GitHub Action: read the runner's environment, judge and report, and comment on the pull request."""
