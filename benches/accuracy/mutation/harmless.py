"""Changes that leave every doc true."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import partial

from .breaking import cited_items, everywhere
from .edit import Mutation, split_out
from .tree import ITEMS, PROSE, Tag, Tree


def rename_unmentioned(tree: Tree) -> Iterator[Mutation]:
    """No doc has the name, in any convention."""
    prose = re.sub(r"[_-]", "", "\n".join(text for path, text in tree.texts.items() if PROSE.search(path))).lower()
    words = set(re.findall(r"\w+", prose))
    unmentioned = (tag for tag in tree.declared_once(ITEMS) if tag.name.replace("_", "").lower() not in words)
    return (everywhere(tree, tag.name, "") for tag in unmentioned)


def move_behind_reexport(tree: Tree) -> Iterator[Mutation]:
    def files(tag: Tag) -> dict[str, str]:
        above, item, below = split_out(tree, tag)
        stem, _, extension = tag.path.rpartition(".")
        folder = stem if extension == "rs" and not re.search(r"/(lib|main|mod)$", stem) else posixpath.dirname(stem)
        imports = re.findall(
            r"^(?:package \w+|from \S+ import (?:\([^)]*\)|.*)|import .* from .*)$", above, re.MULTILINE
        )
        reexport = {
            "py": f"from .moved import {tag.name} as {tag.name}\n",
            "ts": f"export {{ {tag.name} }} from './moved'\n",
            "rs": f"mod moved;\npub use moved::{tag.name};\n",
            "go": "",
        }
        moved = "\n".join([*imports, "", item])
        return {tag.path: above + reexport[extension] + below, posixpath.join(folder, f"moved.{extension}"): moved}

    for tag in cited_items(tree):
        line = tree.texts[tag.path].splitlines()[tag.line]
        is_movable = re.match(r"(export (?!default)|pub |func [A-Z]|type [A-Z]|def |class )", line)
        # A doc may say which file it is in.
        is_placed = any(posixpath.basename(tag.path) in tree.texts[doc] for doc in tree.docs)
        if tag.path.endswith((".py", ".ts", ".rs", ".go")) and is_movable and not is_placed:
            yield Mutation(tag.name, tree.cited[tag.name], partial(files, tag))


def reformat(tree: Tree) -> Iterator[Mutation]:
    """Twice the indentation, a blank line after each line that opens a block, and Windows line endings."""

    def files(path: str) -> dict[str, str]:
        indented = re.sub(r"^[ \t]+", r"\g<0>\g<0>", tree.texts[path], flags=re.MULTILINE)
        return {path: re.sub(r"\r?\n", "\r\n", re.sub(r"([{:])\n", "\\1\n\n", indented))}

    homes = {tag.path: tag for tag in cited_items(tree)}
    return (Mutation(tag.name, tree.cited[tag.name], partial(files, path)) for path, tag in sorted(homes.items()))


KINDS = {
    "Rename what no doc names": rename_unmentioned,
    "Move a declaration behind a re-export": move_behind_reexport,
    "Reformat a file": reformat,
}
