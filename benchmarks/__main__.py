"""Print one table. Each module here with a public name has `run()`, which yields rows."""

import multiprocessing
import pkgutil
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks._measure import print_rows

NAMES = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]) if module.name[0] != "_"]

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(NAMES):
        sys.exit(f"Unknown: {', '.join(unknown)}. Choose from: {', '.join(NAMES)}.")
    print(
        "| Benchmark | Work | cnnviz | Baseline | Baseline ÷ cnnviz | Target | Note |\n" + "|---" * 7 + "|", flush=True
    )
    for name in sys.argv[1:] or NAMES:
        # A process each, so that one benchmark's imports, threads and caches do not help the next.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            process.submit(print_rows, name).result()
