"""Compares the output that a page shows with the output that its command gave.

A line `...` stands for any lines, and `...` within a line for any text of that line. Blank lines at
the end of an output and spaces at the end of a line do not count.
"""

from __future__ import annotations

import difflib
import doctest
import re
from functools import cache

# What differs from one run or one machine to the next, and the mark that replaces it on both sides.
_VARYING = [
    (r"\b(pid|pids|process|LWP)([ =])\d+(, \d+)*", r"\1\2PID"),
    (r"\+0x[0-9a-f]+", "+OFFSET"),
    (r"\b0x[0-9a-f]{6,}", "ADDRESS"),
    (r"\b\d+(\.\d+)? ?(s|ms|us|µs)\b", "TIME"),
    # pytest pads a title to the terminal's width, so a longer time takes from the padding.
    (r"={3,}", "==="),
]


@cache
def _steady(line: str) -> str:
    for pattern, mark in _VARYING:
        line = re.sub(pattern, mark, line)
    return line.rstrip() + "\n"


def _is_gap(shown: str) -> bool:
    return shown.strip() == "..."


def _line_matches(shown: str, actual: str) -> bool:
    return doctest.OutputChecker().check_output(_steady(shown), _steady(actual), doctest.ELLIPSIS)


def _without_blank_end(lines: list[str]) -> list[str]:
    end = len(lines)
    while end and not lines[end - 1].strip():
        end -= 1
    return lines[:end]


def matches(shown: list[str], actual: list[str]) -> bool:
    actual = _without_blank_end(actual)
    ends = {0}  # each number of actual lines that the shown lines so far can stand for
    for line in _without_blank_end(shown):
        if not _is_gap(line):
            ends = {n + 1 for n in ends if n < len(actual) and _line_matches(line, actual[n])}
        elif ends:
            ends = set(range(min(ends), len(actual) + 1))
    return len(actual) in ends


def _common_lines(shown: list[str], actual: list[str]) -> list[tuple[int, int]]:
    """The indices of the longest run of lines that match, in order.

    difflib cannot find it, since a line with `...` matches many lines that differ from each other.
    """
    best: list[list[tuple[int, int]]] = [[] for _ in range(len(actual) + 1)]
    for i, line in enumerate(shown):
        if _is_gap(line):
            continue
        before = best.copy()
        for j, other in enumerate(actual):
            paired = before[j] + [(i, j)] if _line_matches(line, other) else []
            best[j + 1] = max(best[j], before[j + 1], paired, key=len)
    return best[-1]


def _replaced(shown: list[str], actual: list[str]) -> list[str]:
    """For a stretch with no common line. As many lines as before stay on each side of a `...`."""
    gaps = [i for i, line in enumerate(shown) if _is_gap(line)]
    if not gaps:
        return actual
    # A line between two gaps is there to be read, so its new wording takes its place.
    for i in range(gaps[0], gaps[-1]):
        for similar in difflib.get_close_matches(shown[i], actual, n=1):
            j = actual.index(similar)
            before, after = (shown[:i], actual[:j]), (shown[i + 1 :], actual[j + 1 :])
            return [*_replaced(*before), similar, *_replaced(*after)]
    head, tail = gaps[0], len(shown) - gaps[-1] - 1
    if head + tail > len(actual):
        return actual
    return [*actual[:head], shown[head], *actual[len(actual) - tail :]]


def corrected(shown: list[str], actual: list[str]) -> list[str]:
    """The actual output, with the page's own lines and its `...` wherever they still fit."""
    content, actual = _without_blank_end(shown), _without_blank_end(actual)
    lines: list[str] = []
    next_shown = next_actual = 0
    for i, j in _common_lines(content, actual):
        lines += [*_replaced(content[next_shown:i], actual[next_actual:j]), content[i]]
        next_shown, next_actual = i + 1, j + 1
    return lines + _replaced(content[next_shown:], actual[next_actual:]) + shown[len(content) :]
