"""Run the named benchmarks, or all of them, and list the worst ratios first.

The exit status is 1 if a floor is missed.
"""

import importlib
import sys
from pathlib import Path

import sskin


def line(result):
    target = f">= {result.at_least:g}" if result.at_least else ""
    target += f"<= {result.at_most:g}" if result.at_most else ""
    verdict = "" if result.met else "MISSED "
    detail = f" ({result.detail})" if result.detail else ""
    return f"{result.value:8.2f} {result.unit:2} {target:7} {verdict}{result.work}{detail}"


def badness(result):
    """Missed targets, then the ratios to peers, rising, then times and growths."""
    is_a_ratio = result.unit == "x" and result.at_most is None
    return result.met, not is_a_ratio, result.value


topics = sys.argv[1:] or [
    path.stem.removeprefix("bench_") for path in sorted(Path(__file__).parent.glob("bench_*.py"))
]
results = []
for topic in topics:
    print(f"timing {topic}", file=sys.stderr)
    results += importlib.import_module(f"bench_{topic}").results()

print(f"libsskin {sskin.__version__}, vector path {sskin.vector_path()}; above 1 it is the faster")
print(*map(line, sorted(results, key=badness)), sep="\n")
sys.exit(not all(result.met for result in results))
