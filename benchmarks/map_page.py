"""Measure the page of `kg-action map --html`: its size, the time to write it, and the time to its first drawn frame.

    python benchmarks/map_page.py CHECKOUT [--openings 5]

The page is written twice, and the second run finds the graph in the cache. It is opened in headless Chromium.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests.map.browser import Browser

# The map is drawn before the page has loaded, and a frame has been shown when the one after it begins.
AFTER_A_FRAME = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done(performance.now()))))"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--openings", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        page = Path(folder, "map.html")
        first_time, first_bytes = write(arguments.checkout, page)
        second_time, second_bytes = write(arguments.checkout, page)
        sameness = "the same" if first_bytes == second_bytes else "DIFFERENT"
        print(f"size: {len(second_bytes) / 1e6:.2f} MB; the two runs wrote {sameness} bytes")
        print(f"written in {first_time:.1f} s, and again in {second_time:.1f} s")
        times = opening_times(page, Path(folder, "profile"), max(1, arguments.openings))
        print(f"first frame after {statistics.median(times):.2f} s (median; the slowest took {max(times):.2f} s)")
    return int(first_bytes != second_bytes)


def write(checkout: Path, page: Path) -> tuple[float, bytes]:
    start = time.perf_counter()
    command = [sys.executable, "-m", "kg_action", "map", "--repo", str(checkout), "--html", str(page)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start, page.read_bytes()


def opening_times(page: Path, profile: Path, openings: int) -> list[float]:
    browser, times = Browser("chromium", profile), []
    try:
        for _ in range(openings):
            browser.open(page)
            times.append(browser.evaluate(AFTER_A_FRAME) / 1000)
            if browser.complaints() or not browser.each(".box, [role=rowheader]"):
                raise SystemExit(f"the page drew no map: {browser.complaints()}")
    finally:
        browser.close()
    return times


if __name__ == "__main__":
    sys.exit(main())
