"""Finds links that lead nowhere, and pages that no link leads to."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from pages import Page


def link_problems(root: Path, pages: list[Page]) -> Iterator[str]:
    """`pages` is the whole manual, and starts with the page that a reader opens first."""
    anchors = {page.path: page.anchors() for page in pages}
    leads_to: dict[Path, set[Path]] = {page.path: set() for page in pages}
    for page in pages:
        for link in page.links():
            url = urlsplit(link.target)
            if url.scheme or url.netloc:
                continue
            target = page.path.parent / unquote(url.path) if url.path else page.path
            target = Path(os.path.normpath(target))
            if target / "README.md" in anchors:
                target /= "README.md"  # which GitHub shows for the folder
            if not target.exists() or not target.is_relative_to(root):
                yield f"{page.name}:{link.line}: no such file: {link.target}"
            elif target in anchors:
                leads_to[page.path].add(target)
                if url.fragment and unquote(url.fragment) not in anchors[target]:
                    yield f"{page.name}:{link.line}: no such heading: {link.target}"

    reached = [pages[0].path]
    for path in reached:
        reached += leads_to[path].difference(reached)
    for page in pages:
        if page.path not in reached:
            yield f"{page.name}:1: no chain of links leads here from {pages[0].name}"
