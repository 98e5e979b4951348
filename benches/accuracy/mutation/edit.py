"""One change, and the edits that several kinds of change share."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from .tree import Tag, Tree


@dataclass(frozen=True)
class Mutation:
    # The text that a finding must overlap, and a doc that has it.
    cited: str
    doc: str
    # Gives the new text of each file, or None to delete it. Only the mutations that are drawn are made.
    files: Callable[[], Mapping[str, str | None]]


def renamed(name: str) -> str:
    """Another name in the same convention."""
    if name.isupper():
        return f"{name}_NEXT"
    return name + next((f"{separator}next" for separator in "_-" if separator in name), "Next")


def split_out(tree: Tree, tag: Tag) -> tuple[str, str, str]:
    """The text above a declaration, the declaration with its decorators, and the text below."""
    lines = tree.texts[tag.path].splitlines(keepends=True)

    def depth(line: str) -> int:
        return len(line) - len(line.lstrip())

    start, end = tag.line, tag.line + 1
    while start > 0 and re.match(r"\s*(@|#\[|///)", lines[start - 1]):
        start -= 1
    is_in_string = False
    for at in range(tag.line + 1, len(lines)):
        closes = depth(lines[at]) == depth(lines[tag.line]) and re.match(r"\s*([)\]{}>]|end\b|where\b)", lines[at])
        if is_in_string or closes or depth(lines[at]) > depth(lines[tag.line]):
            end = at + 1 if lines[at].strip() else end
        elif lines[at].strip():
            break
        is_in_string ^= lines[at].count('"""') % 2 == 1
    return "".join(lines[:start]), "".join(lines[start:end]), "".join(lines[end:])
