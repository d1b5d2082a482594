"""Reads a page of Markdown: its `console` blocks, its links, and the anchors of its headings."""

from __future__ import annotations

import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token


class PageError(Exception):
    """A page cannot be run as it is written. The text starts with the page and the line."""


@dataclass
class Command:
    text: str
    line: int  # of the `$`, from 1
    output_start: int  # the index of the first line of `output` among the page's lines
    indent: str  # of a block inside a list
    output: list[str] = field(default_factory=list)


@dataclass
class Link:
    target: str
    line: int


def _is_complete(command: str) -> bool:
    """Whether a shell would run this, and not ask for another line."""
    parsed = subprocess.run(["bash", "-n"], input=command, text=True, capture_output=True)
    return not command.endswith("\\") and not parsed.stderr


class Page:
    def __init__(self, root: Path, name: str) -> None:
        self.name = name
        self.path = root / name
        text = self.path.read_text(encoding="utf-8")
        self.lines = text.split("\n")
        self._tokens = MarkdownIt("commonmark").enable("table").parse(text)

    def commands(self) -> list[Command]:
        return [
            command
            for token in self._tokens
            if token.type == "fence" and token.info.strip() == "console"
            for command in self._commands_of(token)
        ]

    def _commands_of(self, block: Token) -> list[Command]:
        assert block.map
        fence = self.lines[block.map[0]]
        indent = fence[: fence.index(block.markup)]
        commands: list[Command] = []
        complete = True
        for number, line in enumerate(block.content.split("\n")[:-1], block.map[0] + 2):
            if not complete:
                commands[-1].text += "\n" + re.sub(r"^>( |$)", "", line)
                commands[-1].output_start = number
            elif line.startswith("$ "):
                commands.append(Command(line[2:], number, number, indent))
            elif commands:
                commands[-1].output.append(line)
                continue
            else:
                raise PageError(f"{self.name}:{number}: a console block must start with `$ `")
            complete = _is_complete(commands[-1].text)
        if not complete:
            raise PageError(f"{self.name}:{commands[-1].line}: the shell cannot parse this command")
        return commands

    def links(self) -> Iterator[Link]:
        line = 1
        for token in self._tokens:
            line = token.map[0] + 1 if token.map else line
            for part in token.children or [token]:
                if part.type in ("link_open", "image"):
                    yield Link(str(part.attrs.get("href", part.attrs.get("src"))), line)
                elif part.type in ("html_block", "html_inline"):
                    for target in re.findall(r'\b(?:href|src|srcset)="([^"]*)"', part.content):
                        yield Link(target, line)

    def anchors(self) -> set[str]:
        """As GitHub makes them. A repeated heading gets -1, -2 and so on."""
        counts: Counter[str] = Counter()
        for opening, heading in zip(self._tokens, self._tokens[1:]):
            if opening.type == "heading_open":
                parts = [p for p in heading.children or [] if p.type in ("text", "code_inline")]
                title = "".join(part.content for part in parts).lower()
                counts[re.sub(r"[^\w -]", "", title).replace(" ", "-")] += 1
        return {f"{name}-{n}" if n else name for name in counts for n in range(counts[name])}
