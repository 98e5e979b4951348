"""For each kind of stock statement, what would make it false of one commit. None of this asks skillweave."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property
from pathlib import PurePosixPath
from random import Random

from clones import Clone

SOURCE = re.compile(r"\.(py|ts|tsx|js|go|rs|java|kt|rb|cs)$")
TEST = re.compile(r"test|spec|e2e|fixture|eval|snap", re.IGNORECASE)
DOC = re.compile(r"\.(md|mdx|rst|adoc|txt)$|(^|/)docs?/", re.IGNORECASE)
COMMENT = re.compile(r'^[+-].*(//|#|/\*|""")|^[+-]\s*\*', re.MULTILINE)
SETTING = re.compile(r"\b([A-Z][A-Z0-9]*_[A-Z0-9_]+)\b(?:: *\w+)? *= *(\d+) *;?$", re.MULTILINE)
DEPENDENCIES = {
    "package.json": r'"([@\w/.-]+)": "[~^]?(\d+\.\d+\.\d+)"',
    "pyproject.toml": r'"([\w-]+) ?[>=~]= ?(\d+\.\d+\.\d+)',
    "Cargo.toml": r'^([\w-]+) = (?:{ version = )?"(\d+\.\d+\.\d+)"',
    "go.mod": r"^\t(\S+) v(\d+\.\d+\.\d+)$",
}
# By extension: the files that list a package's public names, and how one is declared.
PUBLIC = {
    ".py": (r"^(src/)?\w+/__init__\.py$", r"^(?:class|def) ([A-Za-z]\w{7,})"),
    ".ts": (r"^(packages/[\w-]+/)?src/index\.ts$", r"^export (?:async )?(?:class|function) (\w{8,})"),
    ".rs": (r"(^|/)src/lib\.rs$", r"^pub (?:struct|enum|fn) (\w{8,})"),
    ".go": (r"^(?!.*(internal|cmd|main|example))[\w/]+\.go$", r"^func ([A-Z]\w{7,})"),
}
RUNNERS = {".py": "pytest", ".ts": "npx vitest run", ".js": "node --test", ".go": "go test", ".rb": "bundle exec rspec"}

Blanks = dict[str, str]


class Commit:
    def __init__(self, clone: Clone, name: str, random: Random) -> None:
        self.clone, self.name, self.random = clone, name, random
        self.changed = self.listed("diff", "--name-only", "--no-renames", f"{name}^", name)
        # What the statement is held against: this commit, unless a kind edits it.
        self.head = name

    def listed(self, *args: str) -> list[str]:
        return self.clone.git(*args[:1], "-z", *args[1:]).split("\0")[:-1]

    @cached_property
    def files(self) -> list[str]:
        return self.listed("ls-tree", "-r", "--name-only", self.name)

    @cached_property
    def patch(self) -> str:
        return self.clone.git("diff", "--unified=0", f"{self.name}^", self.name)

    def text(self, path: str) -> str:
        return self.clone.git("show", f"{self.name}:{path}")

    def sources(self, paths: list[str]) -> list[str]:
        found = [path for path in paths if SOURCE.search(path) and not TEST.search(path) and path in self.files]
        return self.random.sample(found, len(found))

    def invented(self) -> list[str]:
        words = "parse format resolve collect", "retry quota ledger session", "window budget header cursor"
        return [self.random.choice(choices.split()) for choices in words]


def tests(commit: Commit) -> Blanks | None:
    has_inline = any("#[test]" in commit.text(path) for path in commit.sources(commit.changed) if path.endswith(".rs"))
    return None if has_inline or any(map(TEST.search, commit.changed)) or not commit.sources(commit.changed) else {}


def docs(commit: Commit) -> Blanks | None:
    return None if any(map(DOC.search, commit.changed)) or COMMENT.search(commit.patch) else {}


def bump(commit: Commit) -> Blanks | None:
    manifests = [path for path in DEPENDENCIES if path in commit.files]
    listed = [it for path in manifests for it in re.findall(DEPENDENCIES[path], commit.text(path), re.MULTILINE)]
    listed = [(name, version) for name, version in listed if "version" not in name]
    if not listed:
        return None
    # Where it bumps one, the statement gives that one another version.
    name, old = commit.random.choice([it for it in listed if it[0] in commit.patch] or listed)
    major, minor, _ = old.split(".")
    return {"dep": name, "old": old, "new": f"{major}.{int(minor) + 1}.{commit.random.randrange(4)}"}


def value(commit: Commit) -> Blanks | None:
    settings = [it for path in commit.sources(commit.changed)[:10] for it in SETTING.findall(commit.text(path))]
    if not settings:
        return None
    name, old = commit.random.choice(settings)
    return {"name": name, "old": old, "new": str(2 * int(old) + commit.random.randrange(1, 9))}


def api(commit: Commit) -> Blanks | None:
    """Few commits remove a public name, so this one is made to rename one, in every source that has it."""
    for path in commit.sources(commit.files)[:40]:
        ending = PurePosixPath(path).suffix
        front, declaration = PUBLIC.get(ending, ("$^", "$^"))
        for name in re.findall(declaration, commit.text(path), re.MULTILINE)[:3]:
            found = commit.listed("grep", "-lw", name, commit.name, "--", f"*{ending}")
            users = [it.partition(":")[2] for it in found]
            is_public = re.search(front, path) if ending == ".go" else any(re.search(front, it) for it in users)
            if is_public and len(users) < 20 and name not in commit.patch:
                renamed = {it: re.sub(rf"\b{name}\b", f"{name}Next", commit.text(it)) for it in users}
                commit.head = commit.clone.commit(commit.name, renamed)
                return {}
    return None


def new(commit: Commit) -> Blanks | None:
    first, *rest = commit.invented()
    is_snake = any(path.endswith((".py", ".rs", ".rb")) for path in commit.changed)
    return {"name": "_".join([first, *rest]) if is_snake else first + "".join(map(str.title, rest))}


def listed(commit: Commit) -> Blanks | None:
    untouched = [path for path in commit.sources(commit.files) if path not in commit.changed]
    return {"file": untouched[0]} if untouched else None


def ran(commit: Commit) -> Blanks | None:
    paths = [PurePosixPath(path) for path in commit.files]
    real = [it for it in paths if it.suffix in RUNNERS and re.search(r"^test_|[._](test|spec)\.", it.name)]
    if not real:
        return None
    like = commit.random.choice(real)
    name = re.sub(r"^(test_)?.*?((?:[._](?:test|spec))?\.\w+)$", rf"\1{'_'.join(commit.invented()[1:])}\2", like.name)
    return {"command": f"{RUNNERS[like.suffix]} {like.with_name(name)}"}


def scope(commit: Commit) -> Blanks | None:
    """Half the time a file that is untouched, and otherwise one that is not there."""
    changed = {PurePosixPath(path).name for path in commit.changed}
    others = [it for it in map(PurePosixPath, commit.sources(commit.files)) if it.name not in changed]
    if not others:
        return None
    return {"file": commit.random.choice([others[0].name, "_".join(commit.invented()[1:]) + others[0].suffix])}


def unknown_commit(commit: Commit) -> Blanks | None:
    return {"commit": f"{commit.random.getrandbits(160):040x}"[: commit.random.choice([7, 7, 8, 12])]}


KINDS: dict[str, Callable[[Commit], Blanks | None]] = {
    "tests": tests,
    "docs": docs,
    "bump": bump,
    "value": value,
    "api": api,
    "new": new,
    "listed": listed,
    "ran": ran,
    "scope": scope,
    "commit": unknown_commit,
}
