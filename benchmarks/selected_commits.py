"""Say what share of the test classes is selected for each of the last commits that change only Java files.

    python benchmarks/selected_commits.py CHECKOUT [--commits 30]

CHECKOUT is never written to. A commit counts as running everything if the arguments for its build name no class.
"""

import argparse
import statistics
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from history import git_text, scratch_clone

from kg_action.analysis.branch import Branch
from kg_action.analysis.selection.gradle_arguments import for_gradle
from kg_action.analysis.selection.maven_arguments import for_maven
from kg_action.analysis.selection.plan import as_classes
from kg_action.analysis.selection.selection import plan_for_everything
from kg_action.analysis.view import view_of
from kg_action.extract.builder import Builder
from kg_action.snapshot.project import find_project
from kg_action.snapshot.stored import Commit


def commits_of_java_alone(clone: Path) -> Iterator[str]:
    log = git_text(clone, "log", "--no-merges", "--no-renames", "--name-only", "--format=%x00%H", "-1000")
    for entry in log.split("\0")[1:]:
        commit, *paths = filter(None, entry.splitlines())
        if paths and all(path.endswith(".java") for path in paths):
            yield commit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--commits", type=int, default=30)
    arguments = parser.parse_args()
    shares, of_application, unfiltered, head = [], [], 0, None
    with scratch_clone(arguments.checkout, with_files=False) as clone:
        project = find_project(clone)
        builder = Builder(project.cache_folder)
        for commit in islice(commits_of_java_alone(clone), arguments.commits):
            new, old = Commit(project, commit), Commit(project, f"{commit}^")
            head = view_of(new, builder.build(new), head)
            branch = Branch(base=view_of(old, builder.build(old), head), head=head)
            plan, everything = branch.tests.selection.plan(), plan_for_everything(head)
            selected, whole = (len(as_classes(each).split()) for each in (plan, everything))
            spell = for_maven if "pom.xml" in new.paths else for_gradle
            unfiltered += (is_all := spell(plan) == spell(everything))
            shares.append(selected / whole)
            is_of_tests = all(head.is_test(change.node.file) for change in branch.changes)
            of_application += [] if is_of_tests else shares[-1:]
            reasons = [each.sentence for each in branch.tests.selection.widenings]
            print(
                f"{commit[:9]} {selected:>5} of {whole}", *["EVERYTHING"] * is_all, *["(tests)"] * is_of_tests, *reasons
            )
    print(f"{len(shares)} commits; {unfiltered} run everything; the median share is {statistics.median(shares):.1%}")
    print(f"{len(of_application)} change more than tests; their median is {statistics.median(of_application):.1%}")


if __name__ == "__main__":
    main()
