"""Judge each of a checkout's latest commits by the rules of a settings file, as the hook would have.

python benchmarks/rules_replay.py CHECKOUT RULES.toml [--commits 100]

Each violation is printed with its line of source, and with whether the commit's diff adds that line, for a reader to
judge. The last line also counts the commits after which more `forbid` violations stand although none was called new.
"""

import argparse
from collections import Counter
from pathlib import Path

from history import git_text, java_commits

from kg_action.analysis.rules.judge import judge_all, judge_new
from kg_action.analysis.rules.version import Version
from kg_action.analysis.rules.wording import further_lines, sentence
from kg_action.extract.builder import Builder
from kg_action.rule_settings import RuleKind
from kg_action.settings import parse_settings
from kg_action.snapshot.project import find_project
from kg_action.snapshot.stored import Commit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("rules", type=Path)
    parser.add_argument("--commits", type=int, default=100)
    arguments = parser.parse_args()
    project, builder, totals = find_project(arguments.checkout), Builder(None), Counter[str]()
    settings = parse_settings(arguments.rules.read_bytes(), project.root)

    def commit_at(revision: str) -> Commit:
        commit = Commit(project, revision)
        commit.settings = settings
        return commit

    def standing(version: Version) -> int:
        return sum(each.rule.kind is RuleKind.FORBID for each in judge_all(version).certain)

    before = None
    for sha in java_commits(arguments.checkout, arguments.commits):
        head = Version(commit := commit_at(sha), builder.build(commit))
        base = head.base_at(commit_at(f"{sha}^"), builder)
        judgement = judge_new(head, [base])
        before, after = standing(base) if before is None else before, standing(head)
        totals.update({"commits": 1, "failed": bool(judgement.certain), "violations": len(judgement.certain)})
        totals.update({"warnings": len(judgement.violations) - len(judgement.certain)})
        if after > before and not judgement.certain:
            totals["passed with more standing"] += 1
            print(f"{sha[:9]} passes, with {after - before} more standing")
        before = after
        for each in judgement.violations:
            text = head.lines(each.path)[each.line - 1].strip()
            diff = git_text(arguments.checkout, "diff", "--unified=0", f"{sha}^", sha, "--", each.path).splitlines()
            is_added = any(line[:1] == "+" and line[1:].strip() == text for line in diff)
            print(f"{sha[:9]} {each.path.rpartition('/')[2]}:{each.line} {sentence(each)}")
            print(*[f"{'added' if is_added else 'UNCHANGED'}: {text}", *further_lines(each)], sep="\n    ", flush=True)
    print(", ".join(f"{number:,} {name}" for name, number in totals.items()))


if __name__ == "__main__":
    main()
