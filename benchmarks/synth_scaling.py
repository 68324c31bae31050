"""Is `synth` linear? Compares the processor time and bytes per file at 2,000 and 20,000 files, in one run."""

import tempfile
import time
from pathlib import Path

from kg_action.synth.repository import write_repository


def cost_per_file(files):
    with tempfile.TemporaryDirectory() as folder:
        started = time.process_time()
        write_repository(Path(folder), files, noise=True)
        seconds = time.process_time() - started
        size = sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())
    print(f"{files:,} files: {seconds:.2f} s, {size / 1e6:.1f} MB")
    return seconds / files, size / files


if __name__ == "__main__":
    (small_time, small_size), (large_time, large_size) = cost_per_file(2_000), cost_per_file(20_000)
    print(f"per file, large over small: time {large_time / small_time:.2f}x, bytes {large_size / small_size:.2f}x")
