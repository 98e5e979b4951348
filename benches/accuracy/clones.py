"""The repositories that a benchmark runs on, and the binary that it runs."""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[2]
SCRATCH = PROJECT / "target" / "accuracy"

Record = dict[str, Any]


class Clone:
    """A scratch clone that shares the objects of the user's, since a run writes caches and traces."""

    def __init__(self, repo: str, source: Path, binary: Path) -> None:
        self.repo, self.source, self.binary = repo, source, binary
        self.folder = SCRATCH / repo.replace("/", "+")
        self.failures: list[str] = []
        self.results: dict[tuple[str, ...], list[Record]] = {}

    def git(self, *args: str) -> str:
        return subprocess.check_output(["git", *args], cwd=self.folder, text=True)

    def prepare(self) -> None:
        # Written last, so that a clone that was cut short is made again.
        marker = self.folder / ".git" / "made-from"
        if marker.exists() and marker.read_text() == str(self.source):
            return
        if self.folder.exists():
            shutil.rmtree(self.folder)
        self.folder.mkdir(parents=True)
        self.git("clone", "--quiet", "--no-checkout", "--shared", str(self.source), ".")
        # skillweave knows links to the repository itself by this address. Nothing is fetched.
        self.git("config", "remote.origin.url", f"https://github.com/{self.repo}.git")
        marker.write_text(str(self.source))

    def verify(self, *args: str, without: str = "") -> list[Record]:
        """The findings of a run. One that gives no verdict is noted and counts as finding nothing."""
        key = (without, *args)
        if key not in self.results:
            env = {name: value for name, value in os.environ.items() if name != "SKILLWEAVE_WITHOUT"}
            done = subprocess.run(
                [self.binary, "verify", "--format=json", *args],
                cwd=self.folder,
                env=env | ({"SKILLWEAVE_WITHOUT": without} if without else {}),
                input="",
                capture_output=True,
                encoding="utf-8",
                check=False,
            )
            has_verdict = done.returncode in (0, 1)
            if not has_verdict:
                cause = done.stderr.strip().partition("\n")[0]
                self.failures.append(f"{self.repo}: verify {' '.join(args)}: exit {done.returncode}: {cause}")
            self.results[key] = json.loads(done.stdout)["findings"] if has_verdict else []
        return self.results[key]

    def verify_commit(self, commit: str) -> list[Record]:
        return self.verify("--base", f"{commit}^", "--head", commit)

    def commit(self, parent: str, files: Mapping[str, str | None]) -> str:
        """A commit on no branch, in which a file without a text is deleted."""
        stream = f"commit refs/scratch\ncommitter M <m@example.com> 0 +0000\ndata 5\nEdit\n\nfrom {parent}\n".encode()
        for path, text in files.items():
            data = (text or "").encode(errors="surrogateescape")
            stream += (
                f"D {path}\n".encode()
                if text is None
                else f"M 644 inline {path}\ndata {len(data)}\n".encode() + data + b"\n"
            )
        subprocess.run(["git", "fast-import", "--quiet", "--force"], cwd=self.folder, input=stream, check=True)
        return self.git("rev-parse", "refs/scratch").strip()

    def last_commits(self, head: str, count: int, *paths: str) -> list[str]:
        return self.git(
            "rev-list", f"--max-count={count}", "--min-parents=1", "--no-merges", head, "--", *paths
        ).split()

    def audit(self, commit: str, docs: Iterable[str], without: str = "") -> list[Record]:
        return self.verify("--all", *sorted(set(docs)), "--head", commit, without=without)


def is_error(finding: Record) -> bool:
    return finding["severity"] == "error"


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--clones", type=Path, required=True, metavar="DIR", help="holds full clones named OWNER+NAME; only read")
    add("--bin", help="measure this program instead of building one")
    add("-j", "--jobs", type=int, default=os.cpu_count(), help="repositories to run at once")


def open_clones(options: argparse.Namespace, repos: Iterable[str]) -> dict[str, Clone]:
    folders = {repo: options.clones.resolve() / repo.replace("/", "+") for repo in repos}
    if absent := [folder.name for folder in folders.values() if not folder.is_dir()]:
        sys.exit(f"{options.clones} lacks clones named {', '.join(absent)}")
    binary = find_program(options.bin) if options.bin else build()
    clones = {repo: Clone(repo, repository_in(folder), binary) for repo, folder in folders.items()}
    for clone in clones.values():
        clone.prepare()
    return clones


def report_failures(clones: Iterable[Clone]) -> int:
    """Lists the runs that gave no verdict, and gives the exit code."""
    failures = [failure for clone in clones for failure in clone.failures]
    if failures:
        print(f"\nRuns that gave no verdict, and count as finding nothing: {len(failures)}")
        print(*failures, sep="\n", file=sys.stderr)
    return 1 if failures else 0


def repository_in(folder: Path) -> Path:
    is_repository = (folder / ".git").exists() or (folder / "objects").is_dir()
    return folder if is_repository else folder / "repo"


def find_program(name: str) -> Path:
    return Path(shutil.which(name) or sys.exit(f"{name} is not a program")).resolve()


def build() -> Path:
    command = ["cargo", "build", "--profile=measure", "--features=ablation", "--message-format=json-render-diagnostics"]
    done = subprocess.run(command, cwd=PROJECT, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        sys.exit("the build failed")
    messages = map(json.loads, done.stdout.splitlines())
    return next(Path(message["executable"]) for message in messages if message.get("executable"))
