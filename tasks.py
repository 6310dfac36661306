"""Set up the project in .venv, then build or test it. This needs only Python 3.11 or later.

python tasks.py build        execute every chapter and write the site to _build/html
python tasks.py test         lint, types, import layers and the tests
python tasks.py test --all   also the whole book, the browser, packaging and a sample of the audit
python tasks.py ARGS         run `proofbook ARGS`; try `python tasks.py build --help`
"""

import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
PINS = ROOT / "requirements.txt"
STAMP = VENV / "installed.json"
TORCH_CPU_INDEX = "https://download.pytorch.org/whl/cpu"


def call(*command: "str | Path", cwd: "Path | None" = ROOT, quiet: bool = False) -> int:
    """Run a command in the environment, and return its exit status."""
    path = os.pathsep.join([str(PROGRAMS), os.environ.get("PATH", "")])
    environment = {**os.environ, "PATH": path, "PYTHONUTF8": "1"}
    output = subprocess.DEVNULL if quiet else None
    return subprocess.call(command, cwd=cwd, env=environment, stdout=output, stderr=output)


def pip_install(*arguments: str, quiet: bool = False) -> bool:
    install = (PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
    return call(*install, "--constraint", PINS.name, *arguments, quiet=quiet) == 0


def recipe() -> str:
    """A hash of all that decides what is installed."""
    inputs = PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    return hashlib.sha256(inputs).hexdigest()


def read_stamp() -> "tuple[str, set[str]]":
    """The recipe and the extras of the last installation that finished."""
    try:
        stamp = json.loads(STAMP.read_bytes())
        return stamp["recipe"], set(stamp["extras"])
    except (OSError, ValueError, KeyError, TypeError):
        return "", set()


def create_environment() -> None:
    """Make .venv, unless it is there, works, and was made for this folder."""
    if PYTHON.exists() and call(PYTHON, "-m", "pip", "--version", quiet=True) == 0:
        activate = PROGRAMS / "activate"
        if activate.is_file() and os.fsencode(VENV) in activate.read_bytes():
            return
    if (VENV / "pyvenv.cfg").is_file():
        shutil.rmtree(VENV)
    elif VENV.exists() and (VENV.is_file() or any(VENV.iterdir())):
        sys.exit(f"{VENV} is in the way, and is not a virtual environment. Please move it.")
    try:
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Could not create {VENV}: {error}\nOn Debian or Ubuntu, install python3-venv.")


def install_torch() -> None:
    """On Linux, a plain install of torch brings gigabytes of CUDA that the book does not use."""
    if sys.platform != "linux" or pip_install("--no-deps", "--no-index", "torch", quiet=True):
        return
    if not pip_install("--no-deps", "--retries", "1", "--index-url", TORCH_CPU_INDEX, "torch"):
        print("The CPU build of torch is out of reach. Taking the larger default one.", flush=True)


def set_up(extras: "set[str]") -> None:
    """Install the package with ``extras`` at the pinned versions, unless that is already done."""
    made_from, installed = read_stamp()
    if made_from == recipe() and extras <= installed and PYTHON.exists():
        return
    wanted = sorted(extras | installed)
    print(f"Installing into {VENV} ({', '.join(wanted)}). This takes a few minutes.", flush=True)
    create_environment()
    STAMP.unlink(missing_ok=True)
    if "training" in wanted:
        install_torch()
    if not pip_install("--editable", f".[{','.join(wanted)}]"):
        sys.exit(
            "The installation failed: see pip's message above. Run the command again to resume."
        )
    STAMP.write_text(json.dumps({"recipe": recipe(), "extras": wanted}), encoding="utf-8")


def run_tests(everything: bool) -> int:
    """Run every stage, even after a failure, and name those that failed."""
    pytest = ["pytest", "--quiet", "--numprocesses", "auto", "--maxprocesses", "8"]
    npm = [PYTHON.name, "tools/npm.py", "--prefix", "book/web"]
    stages = [
        ["ruff", "check"],
        ["ruff", "format", "--check"],
        ["mypy"],
        ["lint-imports", "--no-logo"],
        [*npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund"],
        [*npm, "run", "lint"],
        pytest,
    ]
    if everything:
        stages += [["proofbook", "build"], [*pytest, "-m", "full"], ["proofbook", "audit"]]
    # The workers fill the cores already; threads within each would only fight over them.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    failed = []
    for program, *arguments in stages:
        stage = " ".join([program, *arguments])
        print(f"\n== {stage}", flush=True)
        if call(PROGRAMS / program, *arguments):
            failed.append(stage)
    print("".join(f"\nFAILED: {stage}" for stage in failed) or "\nEvery check passed.")
    return 1 if failed else 0


def main(arguments: "list[str]") -> int:
    if not arguments or arguments[0] in ("-h", "--help"):
        print(__doc__)
        return 0 if arguments else 2
    if sys.version_info < (3, 11):  # noqa: UP036 (this is the message for older versions)
        sys.exit(f"The book needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if arguments[0] == "test":
        if arguments[1:] not in ([], ["--all"]):
            sys.exit(
                f"usage: python tasks.py test [--all]\nFor single tests, run {PROGRAMS}/pytest."
            )
        set_up({"book", "dev", "pdf", "teach", "training"})
        return run_tests(everything="--all" in arguments)

    needs = {
        "pdf": arguments[0] == "pdf" or "--screenshots" in arguments,
        "teach": arguments[0] in ("lab", "release", "check", "grade"),
        "training": arguments[0] in ("audit", "build", "lab", "pdf", "preview", "train"),
    }
    set_up({"book", *(extra for extra, needed in needs.items() if needed)})
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for proofbook to handle.
    os.environ.setdefault("PROOFBOOK_ROOT", str(ROOT))
    return call(PROGRAMS / "proofbook", *arguments, cwd=None)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
