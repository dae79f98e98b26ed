"""The demo's time and memory with each embedded model, on one thread.

To add a row for another release, set BASELINE_PYTHON to the Python of an environment that has it installed.
"""

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from .measuring import ROOT, Row, fresh, timed, times

SCRIPT = """
import json, resource, sys, switch_tasks
run = switch_tasks.run(sys.argv[1], out=sys.argv[2], model=sys.argv[3])
used = resource.getrusage(resource.RUSAGE_SELF)
verdicts = [item["verdict"] for result in run.results() for item in result.outcome["items"].values()]
print(json.dumps([used.ru_utime + used.ru_stime, used.ru_maxrss / 1024, verdicts]))
"""


def rows() -> Iterator[Row]:
    contenders = {model: (sys.executable, model, {}) for model in ("local/fast", "local")}
    if python := os.environ.get("BASELINE_PYTHON"):
        without = {"the baseline, without bfloat16": (python, "local", {"SWITCH_TASKS_FLOAT32": "1"})}
        has_bfloat16 = "avx512_bf16" in Path("/proc/cpuinfo").read_text()
        contenders = without | ({"the baseline": (python, "local", {})} if has_bfloat16 else {}) | contenders
    first = None
    for name, (python, model, env) in contenders.items():
        command = [python, "-c", SCRIPT, ROOT / "cases" / "judge", fresh(), model]
        seconds, megabytes, verdicts = json.loads(timed(command, env | {"OMP_NUM_THREADS": "1"}).output)
        first = first or (seconds, verdicts)
        same = sum(ours == theirs for ours, theirs in zip(verdicts, first[1], strict=True))
        yield {
            "Model": name,
            "CPU seconds": round(seconds, 1),
            "Over the first": times(seconds / first[0]),
            "Peak memory, MB": round(megabytes),
            "Same verdicts": f"{same} of {len(verdicts)}",
        }
