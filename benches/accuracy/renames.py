#!/usr/bin/env python3
"""Undoes the edits that maintainers made to their docs, and compares what `--fix` writes. See docs/testing.md."""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from clones import Clone, Record, add_options, is_error, open_clones, report_failures
from first_run import BATCHES, sample, to_label
from tables import add_labels, fraction, print_table, read_labels

LABELS = BATCHES / "renames.jsonl"
DOCS = ("*.md", "*.mdx", "*.rst", "*.adoc")
COMMITS = 600
# One large move would otherwise outweigh all the rest.
SAMPLED_PER_COMMIT = 4
HEADING = re.compile(r"^(?:#+|=+) .*|^.*\n[-=~^]{3,}$", re.MULTILINE)


def text_at(clone: Clone, commit: str, path: str) -> str | None:
    done = subprocess.run(["git", "show", f"{commit}:{path}"], cwd=clone.folder, capture_output=True, check=False)
    return None if done.returncode else done.stdout.decode(errors="surrogateescape")


def without_doc_edits(clone: Clone, commit: str) -> str:
    """The commit with each edited doc as it was before. An edit to headings stays, since links must follow it."""
    edited = clone.git(
        "diff", "--name-only", "--no-renames", "--diff-filter=M", "-z", f"{commit}^", commit, "--", *DOCS
    )
    versions = {path: [text_at(clone, it, path) for it in (f"{commit}^", commit)] for path in edited.split("\0")[:-1]}
    undone = {
        path: old
        for path, (old, new) in versions.items()
        if old and new and HEADING.findall(old) == HEADING.findall(new)
    }
    return clone.commit(commit, undone)


def agrees(clone: Clone, commit: str, finding: Record) -> bool:
    """Whether the maintainers wrote the same in that doc, in that commit."""
    old, new = (text_at(clone, it, finding["path"]) or "" for it in (f"{commit}^", commit))
    whole = re.compile(rf"(?<![\w/-]){re.escape(finding['suggestion'])}(?![\w-])")
    return len(whole.findall(new)) > len(whole.findall(old))


def replay(clone: Clone) -> list[Record]:
    records = []
    for commit in clone.last_commits("HEAD", COMMITS, *DOCS):
        found = clone.verify("--base", f"{commit}^", "--head", without_doc_edits(clone, commit))
        broken = [it for it in found if it["fixable"] or is_error(it) and it["cause"]]
        for finding in sample(clone.repo, broken, SAMPLED_PER_COMMIT):
            is_same = bool(finding["suggestion"]) and agrees(clone, commit, finding)
            said = {"fixable": finding["fixable"], "same": is_same, "label": "stale" if is_same else None}
            records.append(to_label(clone, commit, finding) | said)
    return records


def record(options: argparse.Namespace) -> int:
    if any(it["batch"] == options.batch for it in read_labels(LABELS)):
        sys.exit(f"batch {options.batch} is recorded already")
    pins = read_labels(BATCHES / "replay.jsonl")
    clones = open_clones(options, [pin["repo"] for pin in pins if pin["batch"] == options.batch])
    with ThreadPoolExecutor(options.jobs) as pool:
        for records in pool.map(replay, clones.values()):
            add_labels(LABELS, ({"batch": options.batch, **it} for it in records))
    print(f"in {LABELS}, set the `label` of each rewrite that has none to `stale` if it is right, or else to `fine`")
    return report_failures(clones.values())


def score(options: argparse.Namespace) -> int:
    records = [it for it in read_labels(LABELS) if it["batch"] in options.batches]
    if not records or any(it["fixable"] and it["label"] is None for it in records):
        sys.exit("these batches are not recorded and labelled")

    def row(title: str, broken: list[Record]) -> list[str]:
        rewrites = [it for it in broken if it["fixable"]]
        same, right = fraction([it["same"] for it in rewrites]), fraction([it["label"] == "stale" for it in rewrites])
        return [title, fraction([it["fixable"] for it in broken]), same, right]

    rules = sorted({it["kind"] for it in records})
    rows = [row(f"`{rule}`", [it for it in records if it["kind"] == rule]) for rule in rules]
    print_table([["Rule", "Rewritten", "As the maintainers did", "Right"], *rows, row("All", records)])
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    recording = commands.add_parser("record", help="replay the repositories of a batch, and add their rewrites")
    recording.add_argument("batch", type=int)
    add_options(recording)
    recording.set_defaults(run=record)
    scoring = commands.add_parser("score", help="print the figures of these batches, as they were recorded")
    scoring.add_argument("batches", nargs="+", type=int, metavar="BATCH")
    scoring.set_defaults(run=score)
    options = parser.parse_args()
    return options.run(options)


if __name__ == "__main__":
    sys.exit(main())
