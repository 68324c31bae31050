# A file filter would skip commits that only delete or rename, so these always run. They read git, not file names.
# Without `verbose`, pre-commit hides the warning of a hook that passes, such as one about a source that was not read.
- id: kg-check
  name: check the Java call graph
  description: Blocks a commit whose graph.json is stale, and prints the command that fixes it.
  entry: kg-action hook check
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: kg-update
  name: update the Java call graph
  description: Rewrites a stale graph.json, then blocks the commit so that you can stage it.
  entry: kg-action hook update
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: kg-stage
  name: update and stage the Java call graph
  description: Rewrites a stale graph.json, and puts it in the commit.
  entry: kg-action hook stage
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: kg-rules
  name: check the Java architecture rules
  description: Blocks a commit that adds a violation of the [[rules]] in .kg-action.toml.
  entry: kg-action hook rules
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: kg-pre-push
  name: check the Java call graph being pushed
  description: Blocks a push whose graph.json went stale in a rebase, merge or cherry-pick.
  entry: kg-action hook pre-push
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-push]
  minimum_pre_commit_version: "3.2.0"
