"""Time the book's proof cells under today's kernel, and under that of an earlier commit.

Both kernels run that commit's chapters, so the work is the same. A chapter that today's kernel
refuses is named and left out. Usage: python -m benchmarks.kernel [COMMIT]
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import jupytext

from benchmarks.timing import describe_machine, markdown_table

ROOT = Path(__file__).parents[1]
RUN = """
import json, sys, time
import lib.proof, cvxpy, matplotlib.pyplot, myst_nb, scipy.optimize
cells, names, start = json.load(sys.stdin), {}, time.process_time()
for cell in cells:
    exec(cell, names)
print("", time.process_time() - start)
"""


def seconds(tree: Path, cells: list[str]) -> float | None:
    """Processor time in a new process, less that of loading libraries. None if a cell fails."""
    command = [sys.executable, "-c", RUN]
    run = subprocess.run(command, input=json.dumps(cells), cwd=tree, capture_output=True, text=True)
    return None if run.returncode else float(run.stdout.split()[-1])


def main(commit: str = "d3e7279") -> None:
    with tempfile.TemporaryDirectory() as folder:
        old, new, archive = (Path(folder, name) for name in ("old", "new", "old.zip"))
        subprocess.run(["git", "archive", "-o", archive, commit], cwd=ROOT, check=True)
        shutil.unpack_archive(archive, old)
        shutil.copytree(old / "lib", new / "lib", ignore=shutil.ignore_patterns("proof"))
        shutil.copytree(ROOT / "lib" / "proof", new / "lib" / "proof")
        times: dict[str, tuple[float, float]] = {}
        for chapter in sorted(old.glob("chapters/*/*.md")):
            cells = jupytext.read(chapter).cells
            proofs = [cell.source for cell in cells if "proof" in cell.metadata.get("tags", [])]
            before, after = seconds(old, proofs), seconds(new, proofs)
            if before is None or after is None:
                print(f"Left out: {chapter.stem}")
            elif proofs:
                times[chapter.stem] = before, after
    times["all"] = sum(x for x, _ in times.values()), sum(y for _, y in times.values())
    rows = [(name, f"{x:.1f}", f"{y:.1f}", f"{x / y:.1f}×") for name, (x, y) in times.items()]
    print(describe_machine("sympy", "scipy"))
    print(markdown_table(["Chapter", f"{commit}, s", "Today, s", "Speed-up"], rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
