"""Run the timing benchmarks, or those named, each in a fresh process; prints Markdown."""

import os
import subprocess
import sys
from pathlib import Path

import seqlvq

WITHOUT_AVX512 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+fma,+bmi,+bmi2"}
PARTS = {
    "distances": ("distances", {}),
    "haswell": ("distances", WITHOUT_AVX512),
    **{name: (name, {}) for name in ("training", "scale", "kernels", "command_line", "browser")},
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"There is no benchmark {unknown.pop()}; choose from {', '.join(PARTS)}.")
    if not seqlvq.data.has_chromosomes():
        sys.exit("The benchmarks need the real chromosomes: run `seqlvq fetch` first.")
    for name in sys.argv[1:] or PARTS:
        script, variables = PARTS[name]
        print(f"\n## {name}", flush=True)
        command = [sys.executable, Path(__file__).with_name(f"{script}.py")]
        subprocess.run(command, env=os.environ | variables, check=True)
