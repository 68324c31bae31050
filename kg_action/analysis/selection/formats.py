"""List the ways in which a plan is printed."""

from kg_action.analysis.selection.gradle_arguments import for_gradle
from kg_action.analysis.selection.maven_arguments import for_maven
from kg_action.analysis.selection.plan import as_classes

FORMATS = {"classes": as_classes, "maven": for_maven, "gradle": for_gradle}
