"""The pull request report: compare two snapshots, and render what differs as Markdown."""
