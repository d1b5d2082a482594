"""Checks the manual: runs the commands of its `console` blocks, and follows its links.

A page's commands run in order, in one shell, in a scratch folder that stands for a built checkout.
machine.py says what they find there, and outputs.py how their output is compared.
"""

from __future__ import annotations

import argparse
import difflib
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from links import link_problems
from machine import SOURCE, Machine
from outputs import corrected, matches
from pages import Command, Page, PageError
from shell import run_commands


def pages_matching(root: Path, pattern: str) -> list[Page]:
    return [Page(root, str(path.relative_to(root))) for path in sorted(root.glob(pattern))]


def manual(root: Path) -> list[Page]:
    return [Page(root, "README.md"), *pages_matching(root, "docs/**/*.md")]


def outdated_commands(machine: Machine, page: Page) -> list[tuple[Command, list[str]]]:
    """Each command whose output differs, with the lines that the page should show."""
    commands = page.commands()
    outputs = run_commands(machine, page, commands) if commands else []
    return [
        (command, corrected(command.output, actual))
        for command, actual in zip(commands, outputs)
        if not matches(command.output, actual)
    ]


def describe(page: Page, command: Command, lines: list[str]) -> str:
    diff = difflib.unified_diff(command.output, lines, "the page", "this run", lineterm="")
    return "\n".join([f"{page.name}:{command.line}: other output from `{command.text}`", *diff])


def rewrite(page: Page, outdated: list[tuple[Command, list[str]]]) -> None:
    if Page(page.path.parent, page.path.name).lines != page.lines:
        raise PageError(f"{page.name}:1: the page was edited during the run, and is not rewritten")
    for command, lines in reversed(outdated):
        start = command.output_start
        indented = [(command.indent + line).rstrip() for line in lines]
        page.lines[start : start + len(command.output)] = indented
    page.path.write_text("\n".join(page.lines), encoding="utf-8")
    print(f"{page.name}: rewrote the output of {len(outdated)} of its commands")


def output_problems(machine: Machine, page: Page, update: bool) -> list[str]:
    try:
        outdated = outdated_commands(machine, page)
        if outdated and update:
            rewrite(page, outdated)
            return []
        return [describe(page, command, lines) for command, lines in outdated]
    except PageError as error:
        return [str(error)]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--root", type=Path, default=SOURCE, help="the folder with README.md")
    actions = parser.add_subparsers(dest="action", required=True)
    actions.add_parser("links", help="follow every link")
    for name, does in (("run", "compare the outputs"), ("update", "rewrite those that differ")):
        action = actions.add_parser(name, help=does)
        action.add_argument("product", type=Path, help="the folder with the built command")
        action.add_argument("scratch", type=Path, help="a folder to make and work in")
        action.add_argument("pages", nargs="*", help="paths or globs; by default the whole manual")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    root = arguments.root.resolve()
    if arguments.action == "links":
        problems = list(link_problems(root, manual(root)))
    else:
        chosen = {pattern: pages_matching(root, pattern) for pattern in arguments.pages}
        problems = [f"{pattern}: no such page" for pattern in chosen if not chosen[pattern]]
        pages = {page.name: page for found in chosen.values() or [manual(root)] for page in found}
        machine = Machine(arguments.scratch.resolve(), arguments.product.resolve())
        update = arguments.action == "update"
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            for found in pool.map(lambda p: output_problems(machine, p, update), pages.values()):
                problems += found
    for problem in problems:
        print(problem)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
