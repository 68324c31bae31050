"""Learn a project's modules from Maven's and Gradle's files, without running them. docs/modules.md says what is read.

inputs           says which paths decide the layout
layout           defines the layout, which is plain data
lookup           answers questions about a path from a layout
reading          makes the layout, and alone imports the readers below
drafts           holds the build files, and what has been learned of each module so far
filters          says whether a plugin or a task takes a test class
maven            reads POMs, through xml_files
maven_filters    reads the includes and excludes of Surefire and Failsafe
gradle           applies each script to the projects that it configures
gradle_settings  finds a build's projects
gradle_facts     finds what one script says
gradle_syntax    splits a Groovy or Kotlin script into statements

Invariant: a module that may depend on more than was understood is marked unknown.
"""
