name: kg-action
description: Keep a Java call graph fresh, and show on each pull request what changed in it and what it saves in tokens.
branding:
  icon: share-2
  color: blue

inputs:
  path:
    description: The project's folder, relative to the workspace.
    default: "."
  graph:
    description: The graph's file, relative to `path`. By default `graph` in .kg-action.toml, or else graph.json.
    default: ""
  token:
    description: Fetches the base commit and writes the comment.
    default: ${{ github.token }}
  mode:
    description: "`check` fails on a stale graph or a new violation of a rule, `warn` only warns, and `update` rewrites the graph for a later step."
    default: check
  questions:
    description: How many of the most-called methods the benchmark asks about, from 1 to 100.
    default: "8"
  symbols:
    description: Methods to ask about instead, separated by commas or line breaks.
    default: ""
  budget:
    description: The percentage by which a change may raise the tokens of the graph's answers. Past it, `check` mode fails.
    default: ""
  comment:
    description: "`always`, `never`, or `on-change`: when Java sources, the graph, the rules or what others depend on changed, or an earlier comment needs correcting."
    default: on-change
  comment-key:
    description: Gives each job of a matrix its own comment. By default `path`.
    default: ""
  template:
    description: A Jinja template that replaces or extends the built-in one, relative to the workspace.
    default: ""
  map:
    description: An HTML file to write the project's map to, relative to the workspace, for a later step to upload.
    default: ""
  cache:
    description: A folder that keeps work between runs, for actions/cache to save and restore.
    default: ""
  artifact:
    description: In a `workflow_run` job, the downloaded report.json to post as the comment. Nothing is analysed then.
    default: ""

outputs:
  fresh:
    description: "`true` if the committed graph matches the sources, else `false`. In `update` mode, before the rewrite."
  graph-tokens:
    description: Tokens that the graph's answers cost, over all questions.
  whole-file-tokens:
    description: Tokens that reading every file that grep matches would cost.
  grep-line-tokens:
    description: Tokens that grep's matching lines would cost.
  whole-file-multiple:
    description: "`whole-file-tokens` divided by `graph-tokens`."
  grep-line-multiple:
    description: "`grep-line-tokens` divided by `graph-tokens`."
  within-budget:
    description: "`true` or `false`. Empty without a `budget`, or without a base to compare with."
  violations:
    description: How many violations of the rules the change adds. Empty without a base to compare with.
  maven-tests:
    description: Arguments with which Maven runs the tests that the change can affect, quoted for `xargs`.
  gradle-tests:
    description: The same for Gradle, with the tasks.
  graph:
    description: The path of the graph, relative to the workspace.
  graph-parts:
    description: The folder of the graph's parts, relative to the workspace. Empty for a graph in one file.
  map:
    description: The path of the map, relative to the workspace. Empty without the input `map`.
  report:
    description: The path of the report as Markdown, relative to the workspace.
  report-json:
    description: The path of the report as JSON, relative to the workspace.

runs:
  using: docker
  # The release workflow puts the published image here, so a released version pulls instead of building.
  image: Dockerfile
