"""What one commit's docs cite and its source declares. Universal Ctags reads the source, so skillweave has no say."""

from __future__ import annotations

import json
import re
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from clones import Clone

MAX_BYTES = 500_000
DOC = re.compile(r"\.(md|mdx|rst|adoc)$")
PROSE = re.compile(r"\.(md|mdx|mdc|rst|adoc|txt|ipynb)$")
CODE = re.compile(r"\.(py|ts|tsx|js|mjs|go|rs|java|kt|cs|rb|php|c|h|cpp)$")
FILE = re.compile(rf"[\w./-]+{CODE.pattern[:-1]}\b")
# These speak of another time, so no change makes them false.
RECORD = re.compile(
    r"change(log|s)|history|news|release|blog|post|migrat|upgrad|archive"
    r"|version|v\d|plan|rfc|adr|proposal|roadmap|legacy",
    re.IGNORECASE,
)
NOT_THE_PRODUCT = re.compile(
    r"(^|[/_.-])(tests?|spec|e2e|fixtures?|testdata|examples?|samples?|demos?|docs?|website"
    r"|playground|bench\w*|vendor)[/_.-]"
    r"|Tests?[./]"
)
TEST_DATA = re.compile(r"(^|/)_*(tests?|e2e|fixtures?|testdata|snapshots|vendor|node_modules)_*/")
SPAN_OR_FENCE = re.compile(r"^ *```(\w*)[^\n]*\n(.*?)^ *```|`([^`\n]+)`", re.MULTILINE | re.DOTALL)
ITEMS = {
    "function",
    "func",
    "method",
    "class",
    "struct",
    "interface",
    "enum",
    "alias",
    "constant",
    "const",
    "singletonMethod",
}
FIELDS = {"field", "member", "property", "variable"}


@dataclass(frozen=True)
class Code:
    """A code span or a fence of a doc."""

    doc: str
    text: str
    # None for a code span.
    language: str | None


@dataclass(frozen=True)
class Tag:
    name: str
    path: str
    # Counted from 0.
    line: int
    kind: str
    owner: str


class Tree:
    def __init__(self, clone: Clone, commit: str) -> None:
        self.texts = read_texts(clone, commit)
        self.docs = [
            path for path in self.texts if DOC.search(path) and not RECORD.search(path) and not TEST_DATA.search(path)
        ]
        self.product = [path for path in self.texts if CODE.search(path) and not NOT_THE_PRODUCT.search(path)]
        self.code = [
            Code(doc, match[3] or match[2], match[1])
            for doc in self.docs
            for match in SPAN_OR_FENCE.finditer(self.texts[doc])
        ]
        # The first doc that has each word in code. The name of a file stays true whatever becomes of what it declares.
        self.cited = {
            word: code.doc for code in reversed(self.code) for word in re.findall(r"\w+", FILE.sub("", code.text))
        }
        self.tags: dict[str, list[Tag]] = defaultdict(list)
        for tag in read_tags({path: self.texts[path] for path in self.product}):
            self.tags[tag.name].append(tag)

    def declared_once(self, kinds: set[str]) -> list[Tag]:
        """A doc that has such a name in code can hardly mean anything else by it."""
        only = (tags[0] for name, tags in sorted(self.tags.items()) if len(tags) == 1 and has_several_words(name))
        return [tag for tag in only if tag.kind in kinds]

    def replaced(self, old: str, new: str, texts: dict[str, str] | None = None) -> dict[str, str]:
        """The files that change when a word is replaced everywhere but in the docs, after `texts` is laid over them."""
        word, texts = re.compile(rf"(?<!\w){re.escape(old)}(?!\w)"), texts or {}
        holders = {path: text for path, text in (self.texts | texts).items() if old in text and not PROSE.search(path)}
        return texts | {path: word.sub(new, text) for path, text in holders.items()}


def has_several_words(name: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z]\w+", name) and re.search(r"[a-z][A-Z]|[A-Za-z]_[A-Za-z]", name))


def read_texts(clone: Clone, commit: str) -> dict[str, str]:
    entries = [
        entry.split("\t", 1) for entry in clone.git("ls-tree", "-rz", commit).split("\0") if entry.startswith("100")
    ]
    ids = "".join(f"{about.split()[2]}\n" for about, _ in entries).encode()
    output = subprocess.check_output(["git", "cat-file", "--batch"], cwd=clone.folder, input=ids)
    texts, at = {}, 0
    for _, path in entries:
        start = output.index(b"\n", at) + 1
        header, at = output[at:start].split(), start
        if header[1] == b"blob":
            at += int(header[2]) + 1
            if at - start <= MAX_BYTES and b"\0" not in output[start:at]:
                texts[path] = output[start : at - 1].decode(errors="surrogateescape")
    return texts


def read_tags(texts: dict[str, str]) -> list[Tag]:
    with tempfile.TemporaryDirectory() as folder:
        for path, text in texts.items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_bytes(text.encode(errors="surrogateescape"))
        command = [
            "ctags",
            "--recurse",
            "--quiet",
            "--output-format=json",
            "--fields=NFnKs",
            "--map-TypeScript=+.tsx",
            ".",
        ]
        output = subprocess.check_output(
            command, cwd=folder, stderr=subprocess.DEVNULL, encoding="utf-8", errors="replace"
        )
    tags = []
    for found in map(json.loads, output.splitlines()):
        is_python = found["path"].endswith(".py")
        scope = found.get("scopeKind", "")
        # What a function declares inside itself is not the project's to cite.
        if scope in ("function", "method", "func") or is_python and scope == "member":
            continue
        kind = "method" if is_python and found["kind"] == "member" else found["kind"]
        owner = "" if scope in ("package", "namespace", "module") else re.split(r"[.:\\]", found.get("scope", ""))[-1]
        tags.append(Tag(found["name"], found["path"].removeprefix("./"), found["line"] - 1, kind, owner))
    return tags
