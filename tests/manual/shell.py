"""Runs a page's commands in one shell, and tells their outputs apart."""

from __future__ import annotations

import os
import re
import signal
import subprocess

from machine import Machine
from pages import Command, Page, PageError

# The limit only turns a hang into a failure.
_LIMIT_SECONDS = 240
_END = "\0end of output\0"
# The shell leads a process group of its own, so its last act ends what the page left running.
_START = r"""
trap 'kill -KILL 0' EXIT
ulimit -c 0
_end_of_output() { local status=$?; printf '\0end of output\0'; return $status; }
"""


def _as_at_a_prompt(output: str) -> str:
    """Bash puts a line number in a script's messages, and a pid in its notice of a signal."""
    output = re.sub(r"(?m)^bash: line \d+: +\d+ (\w+(?: \w+)*).*", r"\1", output)
    return re.sub(r"(?m)^bash: line \d+: ", "bash: ", output)


def run_commands(machine: Machine, page: Page, commands: list[Command]) -> list[list[str]]:
    """The lines that each command wrote, to its standard output and error together."""
    checkout = machine.checkout(page.name)
    script = _START + "".join(f"{command.text}\n_end_of_output\n" for command in commands)
    with subprocess.Popen(
        ["bash", "-c", script],
        cwd=checkout,
        env=machine.environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as shell:
        try:
            written, failure = shell.communicate(timeout=_LIMIT_SECONDS)[0], "ended the shell"
        except subprocess.TimeoutExpired as expired:
            os.killpg(shell.pid, signal.SIGKILL)
            written, failure = expired.output or b"", "did not end"
    *outputs, rest = machine.as_shown(written.decode(errors="replace"), checkout).split(_END)
    if len(outputs) < len(commands):
        command = commands[len(outputs)]
        raise PageError(f"{page.name}:{command.line}: `{command.text}` {failure}\n{rest}")
    return [[line.rstrip() for line in _as_at_a_prompt(out).split("\n")] for out in outputs]
