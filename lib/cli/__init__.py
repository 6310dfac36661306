"""The ``proofbook`` command. Each subcommand imports what it needs only when it runs."""

import argparse
import sys
from collections.abc import Sequence

from lib.cli import audit, book, coursework, data, train

__all__ = ["main"]


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    options = _parser().parse_args(arguments)
    try:
        from lib.publishing import BuildError
    except ModuleNotFoundError as error:
        return _fail(f"{error.name} is missing: install the extra 'book'.")
    try:
        options.run(options)
    except ModuleNotFoundError as error:
        return _fail(f"{error.name} is missing: install the extra '{options.extra}'.")
    except (BuildError, OSError) as error:
        return _fail(str(error))
    except KeyboardInterrupt:
        return 130
    return 0


def _fail(message: str) -> int:
    print(f"proofbook: {message}", file=sys.stderr)
    return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="proofbook",
        description="Build and read Executable Proofs. Run it in the book, or set PROOFBOOK_ROOT.",
    )
    parser.set_defaults(extra="book")  # A command that needs another extra names it.
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    for group in (book, audit, coursework, data, train):
        group.register(commands)
    return parser
