"""Does cost grow faster than the project, in any one dimension? Compares the processor time at two sizes, in one run.

    python benchmarks/growth.py [--size 500] [--times 4] [--repeats 5] [SHAPE ...]

If the larger project is four times the smaller, a ratio of 4 is linear and one of 16 is quadratic. The questions are
`impact`, `tests` and `explore` of one method, and `impact --base` after an edit to it. They include linking.
"""

import argparse
import gc
import tempfile
import time
from pathlib import Path
from statistics import median

from shapes import SHAPES, Files

from kg_action.analysis.view import View, view_of
from kg_action.answers.ask import ask
from kg_action.answers.questions.branch_impact import answer_branch_impact
from kg_action.answers.request import Request
from kg_action.answers.text.pages import render_page
from kg_action.extract.builder import Builder
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", default=list(SHAPES))
    parser.add_argument("--size", type=int, default=500)
    parser.add_argument("--times", type=int, default=4, help="how many times larger the second project is")
    parser.add_argument("--repeats", type=int, default=5, help="turns for each median")
    arguments = parser.parse_args()
    gc.disable()  # The commands and the server do their work without it.
    seconds(SHAPES["methods"](1))  # The first build pays for imports.
    print(f"{'':36}{'build s':>9}{'ratio':>7}{'questions s':>13}{'ratio':>7}")
    for name in arguments.shapes:
        projects = [SHAPES[name](size) for size in (arguments.size, arguments.times * arguments.size)]
        turns = [list(map(seconds, projects)) for _ in range(arguments.repeats)]
        small, large = (list(map(median, zip(*runs, strict=True))) for runs in zip(*turns, strict=True))
        print(
            f"{name:36}{large[0]:9.2f}{large[0] / small[0]:7.1f}{large[1]:13.2f}{large[1] / small[1]:7.1f}", flush=True
        )


def seconds(files: Files) -> tuple[float, float]:
    gc.collect()
    with tempfile.TemporaryDirectory() as folder:
        builder = Builder(None, workers=1)
        base, building = built(Path(folder), files, builder)
        head, _ = built(Path(folder), {"Hub.java": files["Hub.java"].replace("return 1", "return 2")}, builder)
        started = time.process_time()
        for query in ("impact", "tests", "explore"):
            render_page(ask(head, Request(query, "Hub.go")))
        render_page(answer_branch_impact(base=base, head=head, request=Request("impact", base="base")))
        return building, time.process_time() - started


def built(folder: Path, files: Files, builder: Builder) -> tuple[View, float]:
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    snapshot = WorkTree(find_project(folder))
    started = time.process_time()
    view = view_of(snapshot, builder.build(snapshot))
    return view, time.process_time() - started


if __name__ == "__main__":
    main()
