"""The command line that every check of headers has."""

import argparse
import sys
from collections.abc import Callable, Iterable

from declarations import Failure


def parser_for(description: str | None) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )


def run(
    parser: argparse.ArgumentParser, check: Callable[[argparse.Namespace], Iterable[str]]
) -> int:
    """Prints the faults. Returns 1 if there are any, and 2 if nothing could be checked."""
    try:
        faults = list(check(parser.parse_args()))
    except (Failure, OSError) as failure:
        print(f"{parser.prog}: {failure}", file=sys.stderr)
        return 2
    for fault in faults:
        print(fault)
    return 1 if faults else 0
