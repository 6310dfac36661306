"""``proofbook release``, ``proofbook check`` and ``proofbook grade``."""

import argparse
import io
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lib.cli.arguments import Commands, book_root, positive


def register(commands: Commands) -> None:
    release = commands.add_parser("release", help="write an assignment's student notebooks")
    _add_shared(release)
    release.add_argument(
        "--check", action="store_true", help="first confirm that the solutions earn full marks"
    )
    release.set_defaults(run=_release, extra="teach")

    check = commands.add_parser("check", help="show a student what their notebook earns")
    check.add_argument("notebook", type=Path, metavar="NOTEBOOK")
    check.set_defaults(run=_check, extra="teach")

    grade = commands.add_parser(
        "grade",
        help="mark submissions, and write grades.csv and feedback",
        description="To resume, to regrade or to add late work, run it again with the same --out.",
    )
    _add_shared(grade)
    grade.add_argument(
        "submissions",
        type=Path,
        metavar="SUBMISSIONS",
        help="a folder of STUDENT.ipynb files or of students' folders, or a Canvas or Moodle zip",
    )
    grade.add_argument(
        "--timeout", type=positive, default=30, metavar="SECONDS", help="for a cell; default: 30"
    )
    grade.add_argument(
        "--memory", type=positive, default=2000, metavar="MB", help="for a notebook; default: 2000"
    )
    grade.add_argument(
        "--jobs", type=positive, default=0, metavar="N", help="notebooks to run at once"
    )
    grade.add_argument(
        "--accept",
        action="append",
        default=[],
        metavar="STUDENT",
        help="mark this student with the numbers in their notebook, whoever those were drawn for",
    )
    grade.add_argument(
        "--column", default="", metavar="TITLE", help="the assignment in Canvas's gradebook"
    )
    grade.add_argument(
        "--no-isolation",
        action="store_true",
        help="run submissions with all your rights, where bubblewrap cannot be had",
    )
    grade.set_defaults(run=_grade, extra="teach")


def _add_shared(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name", metavar="NAME", help="one of the book's assignments, or the path of a master"
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    parser.add_argument(
        "--masters", type=Path, metavar="DIR", help="look for NAME.md here, and not in the book"
    )
    parser.add_argument("--roster", type=Path, metavar="FILE", help="the class, as CSV or .xlsx")
    parser.add_argument("--encoding", metavar="NAME", help="the roster's, if it is not UTF-8")
    seed = parser.add_mutually_exclusive_group()
    seed.add_argument("--seed", metavar="TEXT", help="the secret behind each student's numbers")
    seed.add_argument(
        "--seed-file",
        type=Path,
        metavar="FILE",
        help="a file that holds it; default: one that release makes in your settings folder",
    )


def _release(options: argparse.Namespace) -> None:
    with _plain_errors():
        from lib.coursework.releasing import Seed, read_roster, release

        roster = read_roster(options.roster, options.encoding) if options.roster else []
        seed = Seed(options.seed, options.seed_file)
        release(_master(options), options.out, roster, seed, options.check)


def _check(options: argparse.Namespace) -> None:
    with _plain_errors():
        from lib.coursework.rehearsal import rehearse

        if not rehearse(options.notebook):
            sys.exit(1)


def _grade(options: argparse.Namespace) -> None:
    with _plain_errors():
        from lib.coursework.grading import Limits, Seed, grade, read_roster

        roster = read_roster(options.roster, options.encoding) if options.roster else []
        seed = Seed(options.seed, options.seed_file)
        limits = Limits(options.timeout, options.memory, isolated=not options.no_isolation)
        places = _master(options), options.submissions, options.out
        grade(
            *places,
            roster,
            seed,
            limits,
            options.jobs,
            accept=options.accept,
            column=options.column,
        )


def _master(options: argparse.Namespace) -> Path:
    given = Path(options.name)
    if given.suffix == ".md" and not options.masters and (given.exists() or given.parent.parts):
        return given
    folder = options.masters or book_root() / "assignments"
    masters = {path.stem: path for path in sorted(folder.glob("*.md"))}
    if (name := options.name.removesuffix(".md")) not in masters:
        known = ", ".join(masters) or "none"
        sys.exit(f"proofbook: {folder} has no assignment {name!r}. It has: {known}.")
    return masters[name]


@contextmanager
def _plain_errors() -> Iterator[None]:
    from lib.coursework import CourseworkError

    if isinstance(sys.stdout, io.TextIOWrapper):  # A name may not fit the terminal's encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except CourseworkError as error:
        sys.exit(f"proofbook: {error}")
    except KeyboardInterrupt:
        print("Interrupted. Run the same command again to resume.", file=sys.stderr)
        raise
    finally:
        signal.signal(signal.SIGTERM, usual)
